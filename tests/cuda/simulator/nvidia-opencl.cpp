// Poses as NVIDIA's OpenCL, unknown to the loader. Its "PTX" carries the source in hexadecimal.

#include <CL/cl_icd.h>

#include <algorithm>
#include <cstring>
#include <string>

namespace {

extern const cl_icd_dispatch functions;

struct Object {
  const cl_icd_dispatch* dispatch = &functions;
  std::string text{};
};

/// The platform, the device and the context.
Object only;

template <class Handle>
Handle handle_of(Object* object) {
  return reinterpret_cast<Handle>(object);
}

std::string& text_of(cl_program program) { return reinterpret_cast<Object*>(program)->text; }

cl_int answer(const void* value, std::size_t bytes, void* place, std::size_t* size) {
  if (place != nullptr) std::memcpy(place, value, bytes);
  if (size != nullptr) *size = bytes;
  return CL_SUCCESS;
}

cl_int describe(cl_uint name, std::size_t room, void* place, std::size_t* size) {
  constexpr char words[] = "NVIDIA CUDA";
  // No real device has the compute capability 1.1, nor is one of 1 byte asked to run anything.
  const cl_ulong one = 1;
  auto* const platform = handle_of<cl_platform_id>(&only);
  if (name == CL_DEVICE_PLATFORM) return answer(&platform, sizeof(void*), place, size);
  const bool is_text = name == CL_PLATFORM_NAME || name == CL_PLATFORM_VERSION ||
                       name == CL_DEVICE_NAME || name == CL_DEVICE_VERSION ||
                       name == CL_DRIVER_VERSION;
  return is_text ? answer(words, sizeof words, place, size) : answer(&one, room, place, size);
}

template <class Handle>
cl_int list(Handle* place, cl_uint* count) {
  if (place != nullptr) *place = handle_of<Handle>(&only);
  if (count != nullptr) *count = 1;
  return CL_SUCCESS;
}

std::string as_ptx(const std::string& source, const std::string& options) {
  std::string ptx = ".version 8.0\n.target sm_11\n.address_size 64\n.entry any(";
  for (int i = 0; i < 32; ++i) ptx += ".param .u64 p,";
  ptx += ") {}\n.pragma \"";
  const std::string carried = options + '\n' + source;
  for (const char c : carried) ptx += {"0123456789abcdef"[c >> 4 & 15], "0123456789abcdef"[c & 15]};
  return ptx + "\";\n";
}

constexpr cl_icd_dispatch all_functions() {
  cl_icd_dispatch all{};
  all.clGetPlatformInfo = [](auto, auto... rest) { return describe(rest...); };
  all.clGetDeviceInfo = [](auto, auto... rest) { return describe(rest...); };
  all.clGetDeviceIDs = [](auto, auto, auto, auto... rest) { return list(rest...); };
  all.clRetainDevice = all.clReleaseDevice = [](auto) { return CL_SUCCESS; };
  all.clRetainContext = all.clReleaseContext = [](auto) { return CL_SUCCESS; };
  all.clCreateContext = [](auto, auto, auto, auto, auto, cl_int* status) {
    *status = CL_SUCCESS;
    return handle_of<cl_context>(&only);
  };
  all.clCreateProgramWithSource = [](auto, auto, const char** source, auto, cl_int* status) {
    *status = CL_SUCCESS;
    return handle_of<cl_program>(new Object{.text = *source});
  };
  all.clReleaseProgram = [](cl_program program) {
    delete reinterpret_cast<Object*>(program);
    return CL_SUCCESS;
  };
  all.clBuildProgram = [](cl_program program, auto, auto, const char* options, auto, auto) {
    text_of(program) = as_ptx(text_of(program), options);
    return CL_SUCCESS;
  };
  all.clGetProgramInfo = [](cl_program program, cl_uint name, auto, void* place, auto size) {
    const std::string& ptx = text_of(program);
    const std::size_t bytes = ptx.size();
    if (name != CL_PROGRAM_BINARIES) return answer(&bytes, sizeof bytes, place, size);
    return answer(ptx.data(), bytes, *static_cast<void**>(place), nullptr);
  };
  return all;
}

const cl_icd_dispatch functions = all_functions();

cl_int list_platforms(cl_uint /*room*/, cl_platform_id* place, cl_uint* count) {
  return list(place, count);
}

}  // namespace

extern "C" void* clGetExtensionFunctionAddress(const char* name) {
  return std::strcmp(name, "clIcdGetPlatformIDsKHR") == 0 ? reinterpret_cast<void*>(list_platforms)
                                                          : nullptr;
}
