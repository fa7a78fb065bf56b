#include "generator/program.hpp"
#include "runtime/driver/opencl/calls.hpp"

namespace fftsmith::driver::opencl {
namespace {

cl_program handle_of(const Program& program) { return static_cast<cl_program>(program.get()); }

/// Builds a program that has just been created, from text or from a binary.
Program build(const Device& device, const KernelCode& code, const std::string& options,
              cl_program created) {
  Program program(created, clReleaseProgram);
  cl_device_id id = device.get();
  const cl_int status = clBuildProgram(created, 1, &id, options.c_str(), nullptr, nullptr);
  if (status == CL_BUILD_PROGRAM_FAILURE) {
    const auto log = query<std::string>("read the build log", clGetProgramBuildInfo, created, id,
                                        cl_program_build_info{CL_PROGRAM_BUILD_LOG});
    throw Error(ErrorCode::build_failed,
                fmt::format("the kernel {} does not compile:\n{}", code.name, log), status);
  }
  check(status, "build a program");
  return program;
}

}  // namespace

Program Device::compile(const KernelCode& code, const std::string& options) const {
  const char* text = code.text.c_str();
  return build(
      *this, code, options,
      create("create a program", clCreateProgramWithSource, context.get(), 1U, &text, nullptr));
}

std::vector<std::byte> Device::binary_of(const Program& program) const try {
  const auto devices = query_list<cl_device_id>(
      "query a program", clGetProgramInfo, handle_of(program), cl_program_info{CL_PROGRAM_DEVICES});
  const auto sizes =
      query_list<std::size_t>("query a program", clGetProgramInfo, handle_of(program),
                              cl_program_info{CL_PROGRAM_BINARY_SIZES});
  // There is a place for each device of the context; on pocl, only for the one that was built for.
  const auto ours = static_cast<std::size_t>(
      sizes.size() == 1 ? 0 : std::ranges::find(devices, get()) - devices.begin());
  if (ours >= sizes.size()) return {};

  std::vector<std::vector<std::byte>> binaries(sizes.size());
  std::vector<std::byte*> places;
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    binaries[i].resize(sizes[i]);
    places.push_back(binaries[i].data());
  }
  check(clGetProgramInfo(handle_of(program), CL_PROGRAM_BINARIES,
                         places.size() * sizeof(std::byte*), places.data(), nullptr),
        "read a program");
  return std::move(binaries[ours]);
} catch (const Error&) {
  return {};
}

Program Device::load(const KernelCode& code, std::span<const std::byte> binary) const {
  const auto* bytes = reinterpret_cast<const unsigned char*>(binary.data());
  const std::size_t size = binary.size();
  cl_device_id id = get();
  return build(*this, code, build_options(code),
               create("load a program", clCreateProgramWithBinary, context.get(), 1U, &id, &size,
                      &bytes, nullptr));
}

std::unique_ptr<Kernel> Device::new_kernel(const Program& program, const std::string& name) const {
  auto kernel = std::make_unique<CompiledKernel>(
      create("create a kernel", clCreateKernel, handle_of(program), name.c_str()));
  const auto info = [&]<class Value>(Value /*type*/, cl_kernel_work_group_info what) {
    return query<Value>("query a kernel", clGetKernelWorkGroupInfo, kernel->handle.get(), get(),
                        what);
  };
  kernel->max_group_size = static_cast<Int>(
      traits.understates_group_size ? device_info<std::size_t>(get(), CL_DEVICE_MAX_WORK_GROUP_SIZE)
                                    : info(std::size_t{}, CL_KERNEL_WORK_GROUP_SIZE));
  kernel->local_bytes = static_cast<Int>(info(cl_ulong{}, CL_KERNEL_LOCAL_MEM_SIZE));
  return kernel;
}

}  // namespace fftsmith::driver::opencl
