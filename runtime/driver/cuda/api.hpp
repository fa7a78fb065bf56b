#pragma once

// The part of CUDA's driver API that we call, so that building needs no toolkit.

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>

#include "fftsmith/cuda.hpp"

namespace fftsmith::driver::cuda {

using Status = int;
using StreamHandle = fftsmith::cuda::Stream;
using ContextHandle = struct OpaqueContext*;
using EventHandle = struct OpaqueEvent*;
using Function = struct OpaqueFunction*;
using Graph = struct OpaqueGraph*;
using ModuleHandle = struct OpaqueModule*;
using UserObject = struct OpaqueUserObject*;

enum class DeviceAttribute {
  max_group_size = 1,
  local_bytes = 8,
  compute_units = 16,
  major = 75,
  minor = 76,
  has_clusters = 120
};
enum class FunctionAttribute { max_group_size = 0, dynamic_local_bytes = 8, large_clusters = 14 };
enum class PointerAttribute { type = 2, is_managed = 8, device = 9, begin = 11, bytes = 12 };
enum class MemoryType : unsigned { unknown, host, device, unified = 4 };
enum class JitOption { register_limit = 0, log = 5, log_bytes = 6 };
enum class CaptureMode { relaxed = 2 };
enum class CaptureStatus { none };

constexpr unsigned non_blocking_stream = 1;
constexpr unsigned untimed_event = 2;
constexpr unsigned object_ends_unsynchronized = 1;
constexpr unsigned graph_takes_reference = 1;

struct LaunchAttribute {
  enum class Kind { cluster_size = 4, overlaps_predecessor = 6 } kind;
  alignas(8) std::array<unsigned, 16> value;
};

struct LaunchConfig {
  std::array<unsigned, 3> groups;
  std::array<unsigned, 3> group_size;
  unsigned local_bytes;
  StreamHandle stream;
  const LaunchAttribute* attributes;
  unsigned attribute_count;
};

/// A CUDA_MEMCPY3D between any two kinds of linear memory.
struct BoxCopy {
  struct End {
    std::array<std::size_t, 4> origin{};
    MemoryType type = MemoryType::unified;
    const void* host = nullptr;
    const void* memory = nullptr;
    std::array<void*, 2> unused{};
    /// The bytes from a row to the next, and the rows from a plane to the next.
    std::size_t pitch = 0;
    std::size_t height = 0;
  };

  End source{};
  End target{};
  std::size_t width_bytes = 0;
  std::size_t height = 1;
  std::size_t depth = 1;
};

// Each function's name, the suffix of the version that we call, and its parameters.
#define FFTSMITH_CUDA_FUNCTIONS(X)                                                            \
  X(cuInit, , unsigned)                                                                       \
  X(cuDriverGetVersion, , int*)                                                               \
  X(cuGetErrorString, , Status, const char**)                                                 \
  X(cuDeviceGetCount, , int*)                                                                 \
  X(cuDeviceGet, , int*, int)                                                                 \
  X(cuDeviceGetName, , char*, int, int)                                                       \
  X(cuDeviceGetAttribute, , int*, DeviceAttribute, int)                                       \
  X(cuDeviceTotalMem, _v2, std::size_t*, int)                                                 \
  X(cuDevicePrimaryCtxRetain, , ContextHandle*, int)                                          \
  X(cuDevicePrimaryCtxRelease, _v2, int)                                                      \
  X(cuCtxPushCurrent, _v2, ContextHandle)                                                     \
  X(cuCtxPopCurrent, _v2, ContextHandle*)                                                     \
  X(cuThreadExchangeStreamCaptureMode, , CaptureMode*)                                        \
  X(cuMemAlloc, _v2, void**, std::size_t)                                                     \
  X(cuMemFree, _v2, void*)                                                                    \
  X(cuMemAllocHost, _v2, void**, std::size_t)                                                 \
  X(cuMemFreeHost, , void*)                                                                   \
  X(cuPointerGetAttributes, , unsigned, const PointerAttribute*, void* const*, const void*)   \
  X(cuMemcpyAsync, , void*, const void*, std::size_t, StreamHandle)                           \
  X(cuMemcpy3DAsync, _v2, const BoxCopy*, StreamHandle)                                       \
  X(cuMemsetD8Async, , void*, unsigned char, std::size_t, StreamHandle)                       \
  X(cuStreamCreate, , StreamHandle*, unsigned)                                                \
  X(cuStreamDestroy, _v2, StreamHandle)                                                       \
  X(cuStreamSynchronize, , StreamHandle)                                                      \
  X(cuStreamGetCtx, , StreamHandle, ContextHandle*)                                           \
  X(cuStreamGetId, , StreamHandle, std::uint64_t*)                                            \
  X(cuStreamGetCaptureInfo, _v2, StreamHandle, CaptureStatus*, std::uint64_t*, Graph*, void*, \
    std::size_t*)                                                                             \
  X(cuStreamWaitEvent, , StreamHandle, EventHandle, unsigned)                                 \
  X(cuEventCreate, , EventHandle*, unsigned)                                                  \
  X(cuEventDestroy, _v2, EventHandle)                                                         \
  X(cuEventRecord, , EventHandle, StreamHandle)                                               \
  X(cuEventSynchronize, , EventHandle)                                                        \
  X(cuEventElapsedTime, , float*, EventHandle, EventHandle)                                   \
  X(cuUserObjectCreate, , UserObject*, void*, void (*)(void*), unsigned, unsigned)            \
  X(cuGraphRetainUserObject, , Graph, UserObject, unsigned, unsigned)                         \
  X(cuModuleLoadDataEx, , ModuleHandle*, const void*, unsigned, const JitOption*, void**)     \
  X(cuModuleUnload, , ModuleHandle)                                                           \
  X(cuModuleGetFunction, , Function*, ModuleHandle, const char*)                              \
  X(cuFuncGetAttribute, , int*, FunctionAttribute, Function)                                  \
  X(cuFuncSetAttribute, , Function, FunctionAttribute, int)                                   \
  X(cuLaunchKernelEx, , const LaunchConfig*, Function, void* const*, void**)

struct Api {
  // NOLINTNEXTLINE(bugprone-macro-parentheses): it declares a member
#define FFTSMITH_DECLARE(name, version, ...) Status (*name)(__VA_ARGS__) = nullptr;
  FFTSMITH_CUDA_FUNCTIONS(FFTSMITH_DECLARE)
#undef FFTSMITH_DECLARE
};

/// Loads and starts the driver at the first call. Throws ErrorCode::cuda_failed if it cannot.
const Api& api();

/// Throws an Error that names the action and the status, unless that is 0.
void check(Status status, const char* action);

/// The result of a function that takes a place for it first.
template <class Value, class... Parameters>
Value made_by(const char* action, Status (*function)(Value*, Parameters...), auto... arguments) {
  Value value{};
  check(function(&value, arguments...), action);
  return value;
}

/// Holds a reference to a device's primary context, which is that of CUDA's runtime API.
class Context {
 public:
  /// Throws ErrorCode::invalid_argument if there is no such device.
  explicit Context(int device_ordinal);
  ~Context();
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;

  [[nodiscard]] std::string name() const;

  const int ordinal;
  const int device;
  const ContextHandle handle;  // NOLINT(misc-misplaced-const)
};

/// While it lives, this thread works in a context. Its allocations and waits then do not end a
/// capture that is under way, on this thread or any other.
class Current {
 public:
  explicit Current(const Context& context);
  ~Current();
  Current(const Current&) = delete;
  Current& operator=(const Current&) = delete;

 private:
  bool is_pushed_;
  CaptureMode other_mode_ = CaptureMode::relaxed;
};

using SharedContext = std::shared_ptr<const Context>;

/// Owns an object of a context, and so the context too.
template <class Object>
std::shared_ptr<Object> owned(const SharedContext& context, Object* object,
                              Status (*destroy)(Object*)) {
  return {object, [context, destroy](Object* ending) {
            const Current current(*context);
            destroy(ending);
          }};
}

}  // namespace fftsmith::driver::cuda
