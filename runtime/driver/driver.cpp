#include "runtime/driver/driver.hpp"

#include "fftsmith/error.hpp"
#include "generator/emit/launch.hpp"

namespace fftsmith::driver {

std::string build_options(const DriverTraits& traits, const KernelCode& code) {
  // Warnings about a user's callback would go to the host program's terminal.
  std::string options = "-w";
  const auto add = [&](bool applies, std::string_view more) {
    if (applies && !more.empty()) options.append(" ").append(more);
  };
  add(true, traits.build_options);
  add(code.has_barrier && traits.returns_before_barriers, "-DFFTSMITH_IDLES");
  add(code.has_barrier, traits.barrier_options);
  add(traits.limits_registers, code.nvidia_options);
  return options;
}

Program Device::restore(const KernelCode& code, std::span<const std::byte> binary) const try {
  if (binary.empty()) return {};
  const Program program = load(code, binary);
  return new_kernel(program, code.name) ? program : nullptr;
} catch (const Error&) {
  return {};
}

}  // namespace fftsmith::driver
