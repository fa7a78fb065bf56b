#pragma once

// Transforms of host memory whose types are known only at run time. host.hpp adds the types.
// They take any Transform that has no callback and no planar side.

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "fftsmith/error.hpp"
#include "fftsmith/export.hpp"
#include "fftsmith/options.hpp"
#include "fftsmith/outline.hpp"
#include "fftsmith/transform.hpp"

namespace fftsmith {

namespace host {
class Runner;
}

struct HostOptions {
  /// As choose_device() takes it.
  std::string device{};
  /// Caps the device memory for the pieces in flight, scratch, tables and a filter's spectrum. A
  /// transform that needs more goes in sweeps, and a plan's runs then call `bake.progress`.
  std::optional<std::size_t> max_device_bytes{};
  /// The most that a piece that is copied holds, input and output together, if it can be cut.
  std::size_t piece_bytes = std::size_t{64} << 20;
  Options bake{};
};

/// The memory of one call. A span runs from its array's lowest element to its highest, and may
/// include the gap that the largest stride leaves after that.
struct HostArrays {
  /// Left as it is, unless the transform is in place.
  std::span<const std::byte> input{};
  /// Apart from the input; in place, the two arrays begin at the same byte.
  std::span<std::byte> output{};
  /// For a convolution. Its spectrum is kept for as long as its values stay the same.
  std::span<const std::byte> filter{};
  /// From 0 to the transform's batch, which is the default.
  std::optional<std::size_t> batch{};
};

/// A transform baked for host memory. Copies share it, and any thread may use it: calls run one
/// after another.
class FFTSMITH_EXPORT UntypedHostPlan {
 public:
  explicit UntypedHostPlan(const Transform& transform, const HostOptions& options = {});

  /// Returns once the output is complete. If it refuses an argument, it has written nothing.
  void run(Direction direction, const HostArrays& arrays) const;

  /// The steps and kernel text for one piece of the arrays.
  [[nodiscard]] const Outline& outline(Direction direction) const;
  [[nodiscard]] const Transform& transform() const;

 private:
  std::shared_ptr<host::Runner> runner_;
};

/// UntypedHostPlan::run() with one of the recent plans that the process keeps, or a new one.
FFTSMITH_EXPORT void transform_bytes(const Transform& transform, Direction direction,
                                     const HostArrays& arrays, const HostOptions& options = {});

/// A box of the input or the output of a stream, and the memory that holds it meanwhile.
struct HostPiece {
  std::size_t index = 0;
  /// Of the stream's pieces.
  std::size_t count = 0;
  /// Each has the batch first. Along a stride of 0 in the Transform, the box is the first point.
  std::vector<std::size_t> origin{};
  std::vector<std::size_t> shape{};
  /// Of `data`, in elements. They are in the order of the Transform's, without gaps; a half
  /// spectrum in place has the default ones instead.
  std::vector<std::size_t> strides{};
  std::byte* data = nullptr;
};

/// Where a stream's arrays come from and go. Pieces follow each other in row-major order.
struct HostStream {
  /// Fills a piece of the input, on the calling thread.
  std::function<void(const HostPiece&)> source{};
  /// Takes a piece of the output. It may run on another thread, beside `source`.
  std::function<void(const HostPiece&)> sink{};
  /// As in HostArrays.
  std::span<const std::byte> filter{};
};

/// Transforms arrays that are never whole in memory. An exception from either end stops it.
FFTSMITH_EXPORT void transform_stream(const Transform& transform, Direction direction,
                                      const HostStream& stream, const HostOptions& options = {});

/// The ErrorCode::does_not_fit of a piece that cannot be cut further.
class FFTSMITH_EXPORT PieceTooLarge : public Error {
 public:
  struct Sizes {
    /// Of its input, without the batch.
    std::vector<std::size_t> shape{};
    /// Of the device's memory. If the device has them, they are enough as `max_device_bytes`.
    std::size_t bytes = 0;
    std::size_t largest_buffer_bytes = 0;
  };

  PieceTooLarge(const std::string& message, Sizes sizes)
      : Error(ErrorCode::does_not_fit, message), sizes_(std::move(sizes)) {}

  [[nodiscard]] const Sizes& sizes() const noexcept { return sizes_; }

 private:
  Sizes sizes_;
};

}  // namespace fftsmith
