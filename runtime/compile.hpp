#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/opencl.hpp"

namespace fftsmith {

/// What the device's compiler is given beside this source.
std::string build_options(cl_device_id device, std::string_view source);

/// A built program and the name of its kernel.
struct Compiled {
  std::shared_ptr<OwnedProgram::element_type> program;
  std::string kernel;

  [[nodiscard]] OwnedKernel new_kernel() const;
  /// Empty if the driver has none to give.
  [[nodiscard]] std::vector<std::byte> binary(cl_device_id device) const;
};

/// Throws ErrorCode::build_failed with the compiler's log.
Compiled compile(cl_context context, cl_device_id device, const std::string& source,
                 const std::string& kernel);

/// None if the binary is empty, the driver refuses it, or it lacks the kernel.
std::optional<Compiled> restore(cl_context context, cl_device_id device,
                                const std::vector<std::byte>& binary, const std::string& source,
                                const std::string& kernel);

}  // namespace fftsmith
