#include "tools/common/errors.hpp"

#include <fmt/format.h>

#include <CL/opencl.hpp>
#include <cerrno>
#include <cstdio>
#include <new>
#include <system_error>

namespace fftsmith::tools {

std::string explain(const std::exception& error) {
  if (dynamic_cast<const std::bad_alloc*>(&error) != nullptr) return "out of host memory";
  const auto* const opencl = dynamic_cast<const cl::Error*>(&error);
  if (opencl == nullptr) return error.what();
  const cl_int status = opencl->err();
  const bool exhausted = status == CL_MEM_OBJECT_ALLOCATION_FAILURE ||
                         status == CL_OUT_OF_RESOURCES || status == CL_OUT_OF_HOST_MEMORY;
  return fmt::format("{} failed with OpenCL error {}{}", error.what(), status,
                     exhausted ? " (out of memory or resources)" : "");
}

void flush_output() {
  if (std::fflush(stdout) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot write to standard output");
  }
}

}  // namespace fftsmith::tools
