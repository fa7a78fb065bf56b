#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "runtime/compile.hpp"
#include "runtime/disk_cache.hpp"
#include "runtime/recent.hpp"

namespace fftsmith {

/// The programs of one device in one context. The plans for that pair own it together, so the
/// context is free once the last of them is gone. Any thread may use it.
class ProgramCache {
 public:
  static std::shared_ptr<ProgramCache> of(cl_context context, cl_device_id device);
  ProgramCache(cl_context context, cl_device_id device);

  /// The first to be had of: a program that this cache holds, a binary on disk, a binary in this
  /// process, and a fresh build. Threads that want one program share a build.
  Compiled program(const KernelCode& code, const DiskCache& disk);

 private:
  struct Slot {
    std::mutex mutex;
    std::optional<Compiled> compiled;
  };

  cl_context context_;
  cl_device_id device_;
  /// What a binary depends on besides its source and build options.
  std::string compiler_;
  bool keeps_binaries_;
  bool shares_binaries_;
  Recent<std::shared_ptr<Slot>> slots_;
};

}  // namespace fftsmith
