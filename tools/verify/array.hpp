#pragma once

#include <cstddef>
#include <utility>
#include <vector>

#include "tools/verify/dft.hpp"
#include "tools/verify/geometry.hpp"

namespace fftsmith::verify {

/// Packed, row-major values whose axis 0 is the batch. The functions count axes without it.
template <class Real>
struct Array {
  std::vector<std::size_t> lengths;
  Values<Real> values;

  /// Replaces each line along an axis by the `new_length` values that `map` leaves at its start.
  template <class Map>
  void map_lines(std::size_t axis, std::size_t new_length, Map map) {
    const std::size_t length = std::exchange(lengths[axis + 1], new_length);
    const std::size_t inner =
        product({lengths.begin() + static_cast<std::ptrdiff_t>(axis) + 2, lengths.end()});
    const std::size_t outer = values.size() / (length * inner);
    Values<Real> result(outer * new_length * inner);
    Values<Real> line;
    for (std::size_t block = 0; block < outer; ++block) {
      for (std::size_t column = 0; column < inner; ++column) {
        line.resize(length);
        const auto* from = &values[block * length * inner + column];
        for (std::size_t i = 0; i < length; ++i) line[i] = from[i * inner];
        map(line);
        auto* to = &result[block * new_length * inner + column];
        for (std::size_t i = 0; i < new_length; ++i) to[i * inner] = line[i];
      }
    }
    values = std::move(result);
  }

  /// Crops each axis, or pads it with zeros, at its end.
  void resize(const std::vector<std::size_t>& shape) {
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
      if (shape[axis] == lengths[axis + 1]) continue;
      map_lines(axis, shape[axis], [&](Values<Real>& line) { line.resize(shape[axis]); });
    }
  }

  /// The unscaled DFT of each line, padded with zeros to `length`.
  void transform(std::size_t axis, std::size_t length, Direction direction) {
    Dft<Real> dft(length);
    map_lines(axis, length, [&](Values<Real>& line) {
      line.resize(length);
      direction == Direction::forward ? dft.forward(line) : dft.inverse(line);
    });
  }

  [[nodiscard]] Real mean_square() const {
    Real sum = 0;
    for (const auto& value : values) sum += std::norm(value);
    return sum / static_cast<Real>(values.size());
  }
};

}  // namespace fftsmith::verify
