#pragma once

#include <cstddef>
#include <functional>

#include "fftsmith/devices.hpp"
#include "fftsmith/outline.hpp"
#include "fftsmith/untyped.hpp"
#include "runtime/host/strided.hpp"

namespace fftsmith::host {

/// Where kernels find a piece: in the caller's arrays, or packed in a buffer.
/// `unordered` is `packed` for a caller that can fill and empty several at once, on any threads.
enum class Staging { none, packed, unordered };

/// One side of a piece: where it begins in the whole array, and how it lies for the kernels.
struct Box {
  Shape origin;
  Strided array;
};

struct Piece {
  Box input;
  Box output;
  /// For the enqueue.
  std::size_t batch;
};

/// A transform cut along its batch and the leading axes that it only loops over. A piece is one
/// point of the outer of those, a part of one, and all of the rest. That part is the batch of the
/// plan, so a short piece needs no plan of its own.
class Pieces {
 public:
  /// A piece has at most `members` points of the dimensions that can be cut.
  Pieces(const Transform& whole, Staging staging, std::size_t members);

  /// The largest pieces that are worth having, of which `in_flight()` fit beside the plan's own
  /// memory, which `plan` tells. Throws PieceTooLarge if none do.
  static Pieces fitting(const Transform& whole, Staging staging, const DeviceInfo& device,
                        const HostOptions& options,
                        const std::function<Outline(const Transform&)>& plan);

  /// Of a call with this batch.
  [[nodiscard]] std::size_t count(std::size_t batch) const;
  [[nodiscard]] Piece at(std::size_t index, std::size_t batch) const;
  /// Two if they are staged and fit, so that one is computed while the other is moved. Many small
  /// ones that are unordered have more: one for each thread.
  [[nodiscard]] std::size_t in_flight() const { return in_flight_; }
  [[nodiscard]] bool have_own_threads() const { return in_flight_ > 2; }

  /// The transform of a full piece, and its sides.
  [[nodiscard]] const Transform& transform() const { return transform_; }
  [[nodiscard]] const Strided& input() const { return input_; }
  [[nodiscard]] const Strided& output() const { return output_; }
  [[nodiscard]] bool in_place() const { return transform_.placement == Placement::in_place; }
  [[nodiscard]] std::size_t buffer_bytes() const;
  [[nodiscard]] std::size_t largest_buffer_bytes() const;

 private:
  Pieces(const Transform& whole, const Operands& sides);
  [[noreturn]] void refuse(std::size_t needed, const DeviceInfo& device, std::size_t budget) const;
  void cut(std::size_t members);
  void pack();

  Transform transform_;
  Strided input_;
  Strided output_;
  /// The lengths of the dimensions that can be cut.
  Shape whole_;
  std::size_t cut_dim_ = 0;
  std::size_t members_ = 1;
  std::size_t in_flight_ = 1;
};

}  // namespace fftsmith::host
