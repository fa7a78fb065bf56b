#pragma once

// Exported for the command, which is released with the library. No part of the interface.

#include <string>
#include <vector>

#include "fftsmith/plan.hpp"

namespace fftsmith::detail {

struct DumpFile {
  std::string name;
  std::string contents;
};

/// All that it takes to run a transform without the library.
struct Dump {
  std::vector<DumpFile> kernels{};
  std::vector<DumpFile> tables{};
  DumpFile manifest{};
};

/// With no device, for the profile in the options. Unless the prefix is empty, it and an underscore
/// begin the name of every file and of everything in the kernels.
FFTSMITH_EXPORT Dump dump(Borrowed<cl_device_id> device, const Transform& transform,
                          const Options& options, const std::string& prefix);

/// The same as a header for C and C++, of a dump with that prefix.
FFTSMITH_EXPORT std::string as_header(const Dump& dump, const std::string& prefix);

}  // namespace fftsmith::detail
