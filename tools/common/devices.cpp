#include "tools/common/devices.hpp"

#include <fmt/format.h>

#include <stdexcept>

#include "tools/common/errors.hpp"
#include "tools/common/numbers.hpp"

namespace fftsmith::tools {

std::optional<DeviceInfo> device_to_plan_for(std::string_view choice, const Options& options) try {
  if (choice.empty() && !options.profile.empty()) return std::nullopt;
  return choose_device(choice);
} catch (const std::runtime_error& error) {
  if (!choice.empty()) throw;
  throw std::runtime_error(fmt::format("{}; --profile gpu plans without a device", error.what()));
}

cl::Buffer allocate(const cl::Context& context, std::size_t bytes) try {
  // Unless asked for host memory, pocl allocates at the first use, and aborts if it cannot.
  const cl::Device device = context.getInfo<CL_CONTEXT_DEVICES>().front();
  const bool on_host = (device.getInfo<CL_DEVICE_TYPE>() & CL_DEVICE_TYPE_CPU) != 0;
  return {context, cl_mem_flags{CL_MEM_READ_WRITE} | (on_host ? CL_MEM_ALLOC_HOST_PTR : 0), bytes};
} catch (const cl::Error& error) {
  throw std::runtime_error(
      fmt::format("cannot allocate {}: {}", format_bytes(bytes), explain(error)));
}

}  // namespace fftsmith::tools
