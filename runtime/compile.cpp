#include "runtime/compile.hpp"

#include <fmt/format.h>

#include "fftsmith/error.hpp"

namespace fftsmith {

OwnedProgram compile(cl_context context, cl_device_id device, const StepOutline& step) {
  const char* text = step.source.c_str();
  auto program = create<OwnedProgram>("create a program", clCreateProgramWithSource, context, 1U,
                                      &text, nullptr);
  // Warnings about a user's callback would go to the host program's terminal.
  const cl_int status = clBuildProgram(program.get(), 1, &device, "-w", nullptr, nullptr);
  if (status == CL_BUILD_PROGRAM_FAILURE) {
    const auto log = query<std::string>("read the build log", clGetProgramBuildInfo, program.get(),
                                        device, cl_program_build_info{CL_PROGRAM_BUILD_LOG});
    throw Error(ErrorCode::build_failed,
                fmt::format("the kernel {} does not compile:\n{}", step.kernel, log), status);
  }
  check(status, "build a program");
  return program;
}

}  // namespace fftsmith
