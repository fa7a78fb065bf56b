#pragma once

// The library uses OpenCL's C interface: the C++ bindings are inline code that depends on macros,
// and a client's settings must not meet ours at link time.
#include <CL/cl.h>

#include <algorithm>
#include <type_traits>

#include "generator/model/fail.hpp"
#include "runtime/driver/driver.hpp"

namespace fftsmith::driver {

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

/// Calls a clCreate... function, whose last argument takes the status.
auto create(const char* action, auto creator, auto... arguments) {
  cl_int status = CL_SUCCESS;
  const auto made = creator(arguments..., &status);
  check(status, action);
  return made;
}

}  // namespace fftsmith::driver
