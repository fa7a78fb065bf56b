#pragma once

#include <cstddef>
#include <optional>

#include "fftsmith/outline.hpp"
#include "tools/command/files/array_job.hpp"
#include "tools/common/devices.hpp"

namespace fftsmith::tools {

/// A job cut along its free axes into pieces that one plan works through. They follow each other
/// in the result. A piece that sticks out of the array is computed whole, and used in part.
class Pieces {
 public:
  /// A piece has at most `members` points of the free axes.
  Pieces(const ArrayJob& job, const ArrayLayout& file, std::size_t members);

  /// The largest pieces that are worth having, of which `in_flight()` fit the device or
  /// `max_bytes` beside the plan's own memory, which `plan` tells. If none do, throws
  /// std::runtime_error with a size that would.
  static Pieces fitting(const ArrayJob& job, const ArrayLayout& file, const DeviceInfo& device,
                        std::optional<std::size_t> max_bytes,
                        const std::function<Outline(const Transform&)>& plan);

  [[nodiscard]] std::size_t count() const;
  /// Two if they fit, so that one is computed while the other is moved.
  [[nodiscard]] std::size_t in_flight() const { return in_flight_; }
  /// The part of the input or the result that is in a piece, given that side's layout().
  [[nodiscard]] Box box(std::size_t index, const ArrayLayout& side) const;

  /// The transform of one piece, and how its sides lie in the buffers.
  [[nodiscard]] const Transform& transform() const { return transform_; }
  [[nodiscard]] const ArrayLayout& input() const { return input_; }
  [[nodiscard]] const ArrayLayout& output() const { return output_; }
  [[nodiscard]] bool in_place() const { return transform_.placement == Placement::in_place; }

 private:
  [[nodiscard]] std::size_t buffer_bytes() const;

  /// The lengths of the free axes, in the array and in a piece.
  Shape whole_;
  Shape lengths_;
  Transform transform_;
  ArrayLayout input_;
  ArrayLayout output_;
  std::size_t in_flight_ = 1;
};

}  // namespace fftsmith::tools
