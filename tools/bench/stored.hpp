#pragma once

#include <complex>
#include <cstddef>
#include <span>

#include "tools/verify/geometry.hpp"

namespace fftsmith::bench {

/// The value that a scalar of a side stands for.
inline long double value_at(std::span<const std::byte> memory, const verify::Side& side,
                            std::size_t index) {
  // The oracle decodes any type, but too slowly for gigabytes.
  const long double number =
      side.type == Scalar::float32 ? reinterpret_cast<const float*>(memory.data())[index]
      : side.type == Scalar::float64
          ? reinterpret_cast<const double*>(memory.data())[index]
          : verify::number_in(side.type, verify::load(memory, {side.type, index}));
  return (number - side.bias) * side.scale;
}

/// The elements of a transform's side, counted in row-major order. Its rows may be padded.
class StoredElements {
 public:
  explicit StoredElements(verify::Side of)
      : side(std::move(of)),
        row_(side.lengths.back()),
        pitch_(static_cast<std::size_t>(side.strides[side.strides.size() - 2])) {}

  [[nodiscard]] std::size_t place(std::size_t element) const {
    return pitch_ == row_ ? element : element / row_ * pitch_ + element % row_;
  }

  template <class Exact>
  [[nodiscard]] std::complex<Exact> at(std::span<const std::byte> memory, std::size_t place) const {
    return {static_cast<Exact>(value_at(memory, side, place * side.width())),
            static_cast<Exact>(side.complex ? value_at(memory, side, 2 * place + 1) : 0)};
  }

  verify::Side side;

 private:
  std::size_t row_;
  std::size_t pitch_;
};

}  // namespace fftsmith::bench
