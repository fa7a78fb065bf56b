#pragma once

#include <concepts>
#include <cstddef>
#include <utility>

#include "fftsmith/export.hpp"

// Declared here rather than included, so that the client alone configures the OpenCL headers.
// NOLINTBEGIN(bugprone-reserved-identifier)
using cl_command_queue = struct _cl_command_queue*;
using cl_context = struct _cl_context*;
using cl_device_id = struct _cl_device_id*;
using cl_event = struct _cl_event*;
using cl_mem = struct _cl_mem*;
// NOLINTEND(bugprone-reserved-identifier)

namespace fftsmith {

/// A class that hands out a raw OpenCL handle through get(), as those of CL/opencl.hpp do.
template <class Wrapper, class Raw>
concept Wraps = requires(const Wrapper& wrapper) {
  { wrapper.get() } -> std::convertible_to<Raw>;
};

/// A borrowed OpenCL handle: an argument that takes a raw handle or a wrapper of one.
template <class Raw>
class Borrowed {
 public:
  Borrowed(Raw raw = nullptr) noexcept : raw_(raw) {}
  template <Wraps<Raw> Wrapper>
  Borrowed(const Wrapper& wrapper) : raw_(wrapper.get()) {}

  [[nodiscard]] Raw get() const noexcept { return raw_; }

 private:
  Raw raw_;
};

/// A borrowed buffer and the place of element 0 in it.
class BufferView {
 public:
  /// `offset` counts the elements that the side's strides count; for scratch it counts bytes.
  BufferView(cl_mem memory = nullptr, std::size_t offset = 0) noexcept
      : memory_(memory), offset_(offset) {}
  template <Wraps<cl_mem> Wrapper>
  BufferView(const Wrapper& wrapper, std::size_t offset = 0) : BufferView(wrapper.get(), offset) {}

  [[nodiscard]] cl_mem memory() const noexcept { return memory_; }
  [[nodiscard]] std::size_t offset() const noexcept { return offset_; }

 private:
  cl_mem memory_;
  std::size_t offset_;
};

/// Owns one reference to an OpenCL event.
class FFTSMITH_EXPORT Event {
 public:
  Event() noexcept = default;
  /// Takes over the caller's reference.
  explicit Event(cl_event event) noexcept : event_(event) {}
  Event(const Event& other) noexcept;
  Event(Event&& other) noexcept : event_(other.release()) {}
  Event& operator=(Event other) noexcept {
    std::swap(event_, other.event_);
    return *this;
  }
  ~Event();

  [[nodiscard]] cl_event get() const noexcept { return event_; }
  /// Hands the reference to the caller, as in `cl::Event(event.release())`.
  [[nodiscard]] cl_event release() noexcept { return std::exchange(event_, nullptr); }
  /// Blocks until the work is done, and throws if it failed.
  void wait() const;

 private:
  cl_event event_ = nullptr;
};

}  // namespace fftsmith
