#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "generator/emit/launch.hpp"
#include "runtime/opencl.hpp"

namespace fftsmith {

/// What the device's compiler is given beside the text.
std::string build_options(cl_device_id device, const KernelCode& code);

/// A built program and the name of its kernel.
struct Compiled {
  std::shared_ptr<OwnedProgram::element_type> program;
  std::string kernel;

  [[nodiscard]] OwnedKernel new_kernel() const;
  /// Empty if the driver has none to give.
  [[nodiscard]] std::vector<std::byte> binary(cl_device_id device) const;
};

/// Throws ErrorCode::build_failed with the compiler's log.
Compiled compile(cl_context context, cl_device_id device, const KernelCode& code);

/// None if the binary is empty, the driver refuses it, or it lacks the kernel.
std::optional<Compiled> restore(cl_context context, cl_device_id device,
                                const std::vector<std::byte>& binary, const KernelCode& code);

}  // namespace fftsmith
