#include "runtime/stages/split.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

namespace fftsmith::stages {
namespace {

using Complex = std::complex<double>;

/// Without the care for infinities that makes operator* a call.
Complex times(Complex a, Complex b) {
  return {a.real() * b.real() - a.imag() * b.imag(), a.real() * b.imag() + a.imag() * b.real()};
}

/// The caller's arrays need not be aligned.
template <class Real>
struct Access {
  static constexpr std::ptrdiff_t bytes = sizeof(std::complex<Real>);

  static Complex load(const std::byte* data, std::ptrdiff_t at) {
    std::complex<Real> value;
    std::memcpy(&value, data + at * bytes, bytes);
    return value;
  }
  static void store(std::byte* data, std::ptrdiff_t at, Complex value) {
    const std::complex<Real> rounded(value);
    std::memcpy(data + at * bytes, &rounded, bytes);
  }
};

struct Element {
  /// In the tile, and in the whole of another array.
  std::ptrdiff_t at = 0;
  std::ptrdiff_t beside = 0;
  std::size_t row = 0;
  std::size_t column = 0;
};

/// Calls `visit` with an Access and each Element, in the order of the tile's memory.
void walk(const Tile& tile, const Strides& beside, Precision precision, const auto& visit) {
  const Box& box = tile.box;
  Dims order = slowest_first(tile.strides);
  std::ranges::stable_partition(order, [&](std::size_t dim) { return box.shape[dim] == 1; });
  const auto moved = [&](Element element, std::size_t dim, std::size_t steps) {
    element.at += static_cast<std::ptrdiff_t>(steps) * tile.strides[dim];
    element.beside += static_cast<std::ptrdiff_t>(steps) * beside[dim];
    if (dim == tile.columns) element.row += steps;
    if (dim == tile.rows) element.column += steps;
    return element;
  };
  Element corner;
  for (const std::size_t dim : order) corner = moved(corner, dim, box.origin[dim]);
  corner.at = 0;
  const std::size_t inner = order.back();
  const std::size_t length = box.shape[inner];
  for (std::size_t line = 0, size = box.size(); line * length < size; ++line) {
    Element first = corner;
    for (std::size_t place = order.size() - 1, rest = line; place-- > 0;) {
      first = moved(first, order[place], rest % box.shape[order[place]]);
      rest /= box.shape[order[place]];
    }
    for (std::size_t i = 0; i < length; ++i) {
      precision == Precision::float32 ? visit(Access<float>(), moved(first, inner, i))
                                      : visit(Access<double>(), moved(first, inner, i));
    }
  }
}

}  // namespace

Split::Split(std::size_t column_length, std::size_t row_length, Precision precision)
    : column_length_(column_length),
      length_(column_length * row_length),
      precision_(precision),
      // A short length would make the fine roots far from 1.
      fine_bits_(length_ < 4096 ? 0 : static_cast<std::size_t>(std::bit_width(length_)) / 2 - 2) {
  // libc++'s std::numbers have only the digits of a double.
  const long double step = -2 * std::acos(-1.0L) / static_cast<long double>(length_);
  const std::size_t fine_count = std::size_t{1} << fine_bits_;
  for (std::size_t power = 0; power < length_; power += fine_count) {
    // From the nearest quarter turn: where a long double is a double, a large angle is too coarse.
    const std::size_t quarters = (4 * power + length_ / 2) / length_;
    const long double rest =
        static_cast<long double>(4 * power) - static_cast<long double>(quarters * length_);
    Complex root(std::polar(1.0L, step * rest / 4));
    for (std::size_t turned = 0; turned < quarters; ++turned) root = {root.imag(), -root.real()};
    coarse_.push_back(root);
  }
  for (std::size_t power = 0; power < fine_count; ++power) {
    const long double angle = step * static_cast<long double>(power);
    fine_.emplace_back(std::complex(-2 * std::pow(std::sin(angle / 2), 2), std::sin(angle)));
  }
}

void Split::twiddle(const Tile& tile, Direction direction) const {
  walk(tile, tile.strides, precision_, [&](auto access, const Element& element) {
    const std::size_t power = element.row * element.column;
    const Complex coarse = coarse_[power >> fine_bits_];
    Complex root = coarse + times(coarse, fine_[power & (fine_.size() - 1)]);
    if (direction == Direction::inverse) root = std::conj(root);
    access.store(tile.data, element.at, times(access.load(tile.data, element.at), root));
  });
}

void Split::fold(const Tile& tile, std::byte* half, const Strides& strides) const {
  walk(tile, strides, precision_, [&](auto access, const Element& element) {
    const Complex value = access.load(tile.data, element.at);
    const std::size_t twice = 2 * (element.row + column_length_ * element.column);
    if (twice <= length_) return access.store(half, element.beside, value);
    // Two rows are their own mirror images.
    if (2 * element.row % column_length_ == 0) return;
    const auto back = static_cast<std::ptrdiff_t>(twice - length_);
    access.store(half, element.beside - back * strides[tile.columns], std::conj(value));
  });
}

void Split::unfold(const Tile& tile, const std::byte* half, const Strides& strides) const {
  walk(tile, strides, precision_, [&](auto access, const Element& element) {
    const std::size_t twice = 2 * (element.row + column_length_ * element.column);
    const auto back = static_cast<std::ptrdiff_t>(twice - std::min(twice, length_));
    Complex value = access.load(half, element.beside - back * strides[tile.columns]);
    if (twice == 0 || twice == length_) value.imag(0);
    access.store(tile.data, element.at, back > 0 ? std::conj(value) : value);
  });
}

}  // namespace fftsmith::stages
