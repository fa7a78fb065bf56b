#pragma once

// The library uses OpenCL's C interface: the C++ bindings are inline code that depends on macros,
// and a client's settings must not meet ours at link time.
#include <CL/cl.h>

#include <algorithm>
#include <mutex>
#include <type_traits>

#include "generator/model/fail.hpp"
#include "runtime/driver/opencl.hpp"

namespace fftsmith::driver::opencl {

/// Throws an Error that names the action and the status, unless that is CL_SUCCESS.
void check(cl_int status, const char* action);

/// An array from one of the clGet...Info functions; `what` is its arguments up to the name.
template <class Value>
std::vector<Value> query_list(const char* action, auto getter, auto... what) {
  std::size_t bytes = 0;
  check(getter(what..., 0, nullptr, &bytes), action);
  std::vector<Value> values(bytes / sizeof(Value));
  check(getter(what..., bytes, values.data(), nullptr), action);
  return values;
}

/// The same for one value, or text.
template <class Value>
Value query(const char* action, auto getter, auto... what) {
  if constexpr (std::is_same_v<Value, std::string>) {
    const std::vector<char> text = query_list<char>(action, getter, what...);
    return {text.begin(), std::ranges::find(text, '\0')};
  } else {
    Value value{};
    check(getter(what..., sizeof(Value), &value, nullptr), action);
    return value;
  }
}

template <class Value>
Value device_info(cl_device_id device, cl_device_info name) {
  return query<Value>("query the device", clGetDeviceInfo, device, name);
}

/// From clGetPlatformIDs or clGetDeviceIDs, which say "none" with a status of their own.
template <class Id>
std::vector<Id> list_ids(const char* action, cl_int none, auto getter, auto... what) {
  cl_uint count = 0;
  if (const cl_int status = getter(what..., 0, nullptr, &count); status != none)
    check(status, action);
  std::vector<Id> ids(count);
  if (count > 0) check(getter(what..., count, ids.data(), nullptr), action);
  return ids;
}

/// Drivers start up in their first listing, and not all of them can do so on two threads.
std::mutex& listing_mutex();
std::vector<cl_platform_id> registered_platforms();
std::vector<cl_device_id> devices_of(cl_platform_id platform);

/// A kernel of an opencl::Device.
class CompiledKernel final : public Kernel {
 public:
  explicit CompiledKernel(cl_kernel created) : handle(created, clReleaseKernel) {}

  const std::shared_ptr<_cl_kernel> handle;

  void set_bytes(std::size_t index, const void* value, std::size_t bytes) override {
    check(clSetKernelArg(handle.get(), static_cast<cl_uint>(index), bytes, value),
          "set an argument");
  }
};

/// Calls a clCreate... function, whose last argument takes the status.
auto create(const char* action, auto creator, auto... arguments) {
  cl_int status = CL_SUCCESS;
  const auto made = creator(arguments..., &status);
  check(status, action);
  return made;
}

}  // namespace fftsmith::driver::opencl
