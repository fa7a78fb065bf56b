#pragma once

// The library uses OpenCL's C interface: the C++ bindings are inline code that depends on macros,
// and a client's settings must not meet ours at link time.
#include <CL/cl.h>

#include <memory>
#include <string>
#include <type_traits>
#include <vector>

namespace fftsmith {

/// Throws an Error that names the action and the status, unless that is CL_SUCCESS.
void check(cl_int status, const char* action);

template <auto release>
struct Releaser {
  template <class Raw>
  void operator()(Raw raw) const {
    release(raw);
  }
};

template <class Raw, auto release>
using Owned = std::unique_ptr<std::remove_pointer_t<Raw>, Releaser<release>>;

using OwnedContext = Owned<cl_context, clReleaseContext>;
using OwnedDevice = Owned<cl_device_id, clReleaseDevice>;
using OwnedKernel = Owned<cl_kernel, clReleaseKernel>;
using OwnedMemory = Owned<cl_mem, clReleaseMemObject>;
using OwnedProgram = Owned<cl_program, clReleaseProgram>;
using OwnedQueue = Owned<cl_command_queue, clReleaseCommandQueue>;

/// The value of one of the clGet...Info functions; `what` is its arguments up to the name.
template <class Value, class Getter, class... What>
Value query(const char* action, Getter getter, What... what) {
  if constexpr (std::is_same_v<Value, std::string>) {
    std::size_t size = 0;
    check(getter(what..., 0, nullptr, &size), action);
    std::string text(size, '\0');
    check(getter(what..., size, text.data(), nullptr), action);
    return text.substr(0, text.find('\0'));
  } else {
    Value value{};
    check(getter(what..., sizeof(Value), &value, nullptr), action);
    return value;
  }
}

/// The same for a value that is an array.
template <class Value, class Getter, class... What>
std::vector<Value> query_list(const char* action, Getter getter, What... what) {
  std::size_t bytes = 0;
  check(getter(what..., 0, nullptr, &bytes), action);
  std::vector<Value> values(bytes / sizeof(Value));
  check(getter(what..., bytes, values.data(), nullptr), action);
  return values;
}

/// Calls a clCreate... function, whose last argument takes the status.
template <class Owner, class Creator, class... Arguments>
Owner create(const char* action, Creator creator, Arguments... arguments) {
  cl_int status = CL_SUCCESS;
  Owner made(creator(arguments..., &status));
  check(status, action);
  return made;
}

template <class Value>
Value queue_info(cl_command_queue queue, cl_command_queue_info name) {
  return query<Value>("query the queue", clGetCommandQueueInfo, queue, name);
}

inline bool is_in_order(cl_command_queue queue) {
  return (queue_info<cl_command_queue_properties>(queue, CL_QUEUE_PROPERTIES) &
          CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) == 0;
}

/// A buffer that is replaced whenever more is asked of it.
class GrowingBuffer {
 public:
  /// Its size is a multiple of this.
  static constexpr std::size_t unit = 16;

  /// Says whether the buffer is new.
  bool reserve(cl_context context, std::size_t bytes);

  [[nodiscard]] cl_mem get() const { return memory_.get(); }
  [[nodiscard]] std::size_t bytes() const { return bytes_; }

 private:
  OwnedMemory memory_;
  std::size_t bytes_ = 0;
};

}  // namespace fftsmith
