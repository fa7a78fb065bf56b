#include "runtime/compile.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "fftsmith/error.hpp"
#include "runtime/device.hpp"

namespace fftsmith {

std::string build_options(cl_device_id device, const KernelCode& code) {
  const DriverTraits& driver = traits_of(device);
  // Warnings about a user's callback would go to the host program's terminal.
  std::string options = "-w";
  const auto add = [&](bool applies, std::string_view more) {
    if (applies && !more.empty()) options.append(" ").append(more);
  };
  add(true, driver.build_options);
  add(code.has_barrier, driver.barrier_options);
  add(driver.limits_registers, code.nvidia_options);
  return options;
}

Compiled compile(cl_context context, cl_device_id device, const KernelCode& code) {
  const char* text = code.text.c_str();
  auto program = create<OwnedProgram>("create a program", clCreateProgramWithSource, context, 1U,
                                      &text, nullptr);
  const cl_int status = clBuildProgram(program.get(), 1, &device,
                                       build_options(device, code).c_str(), nullptr, nullptr);
  if (status == CL_BUILD_PROGRAM_FAILURE) {
    const auto log = query<std::string>("read the build log", clGetProgramBuildInfo, program.get(),
                                        device, cl_program_build_info{CL_PROGRAM_BUILD_LOG});
    throw Error(ErrorCode::build_failed,
                fmt::format("the kernel {} does not compile:\n{}", code.name, log), status);
  }
  check(status, "build a program");
  return {std::move(program), code.name};
}

OwnedKernel Compiled::new_kernel() const {
  return create<OwnedKernel>("create a kernel", clCreateKernel, program.get(), kernel.c_str());
}

std::vector<std::byte> Compiled::binary(cl_device_id device) const try {
  const auto devices = query_list<cl_device_id>("query a program", clGetProgramInfo, program.get(),
                                                cl_program_info{CL_PROGRAM_DEVICES});
  const auto sizes = query_list<std::size_t>("query a program", clGetProgramInfo, program.get(),
                                             cl_program_info{CL_PROGRAM_BINARY_SIZES});
  // There is a place for each device of the context; on pocl, only for the one that was built for.
  const auto ours = static_cast<std::size_t>(
      sizes.size() == 1 ? 0 : std::ranges::find(devices, device) - devices.begin());
  if (ours >= sizes.size()) return {};

  std::vector<std::vector<std::byte>> binaries(sizes.size());
  std::vector<std::byte*> places;
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    binaries[i].resize(sizes[i]);
    places.push_back(binaries[i].data());
  }
  check(clGetProgramInfo(program.get(), CL_PROGRAM_BINARIES, places.size() * sizeof(std::byte*),
                         places.data(), nullptr),
        "read a program");
  return std::move(binaries[ours]);
} catch (const Error&) {
  return {};
}

std::optional<Compiled> restore(cl_context context, cl_device_id device,
                                const std::vector<std::byte>& binary, const KernelCode& code) try {
  if (binary.empty()) return {};
  const auto* bytes = reinterpret_cast<const unsigned char*>(binary.data());
  const std::size_t size = binary.size();
  auto program = create<OwnedProgram>("load a program", clCreateProgramWithBinary, context, 1U,
                                      &device, &size, &bytes, nullptr);
  check(clBuildProgram(program.get(), 1, &device, build_options(device, code).c_str(), nullptr,
                       nullptr),
        "load a program");
  const Compiled restored{std::move(program), code.name};
  return restored.new_kernel() ? std::optional(restored) : std::nullopt;
} catch (const Error&) {
  return {};
}

}  // namespace fftsmith
