#pragma once

#include <cstddef>
#include <vector>

#include "runtime/stages/boxes.hpp"

namespace fftsmith::stages {

/// A box's way between two arrays, as runs that are contiguous in both and loops over them.
struct Runs {
  /// Its strides count bytes.
  struct Loop {
    std::size_t count;
    std::ptrdiff_t source_stride;
    std::ptrdiff_t target_stride;
  };

  /// `order` has the dimensions from the slowest to the fastest. The strides count elements.
  Runs(const Shape& shape, const Dims& order, const Strides& source, const Strides& target,
       std::size_t element_bytes);

  [[nodiscard]] std::size_t bytes() const;
  /// The way back.
  [[nodiscard]] Runs reversed() const;

  /// In the host's memory, the bytes from `begin` to `end`, counted through the runs.
  void copy(const std::byte* from, std::byte* to, std::size_t begin, std::size_t end) const;
  /// Calls `visit(from, to)` for each step of the loops but the `inner` fastest.
  void for_each(std::size_t inner, const std::byte* from, std::byte* to, const auto& visit) const {
    walk(inner, loops.size(), from, to, visit);
  }

  std::size_t run_bytes;
  /// Fastest first.
  std::vector<Loop> loops;

 private:
  // NOLINTNEXTLINE(misc-no-recursion): once for each loop.
  void walk(std::size_t inner, std::size_t outer, const std::byte* from, std::byte* to,
            const auto& visit) const {
    if (outer == inner) {
      visit(from, to);
      return;
    }
    const Loop& loop = loops[outer - 1];
    for (std::ptrdiff_t i = 0; i < static_cast<std::ptrdiff_t>(loop.count); ++i)
      walk(inner, outer - 1, from + i * loop.source_stride, to + i * loop.target_stride, visit);
  }
};

}  // namespace fftsmith::stages
