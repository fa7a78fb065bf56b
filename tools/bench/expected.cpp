#include "tools/bench/expected.hpp"

#include <algorithm>
#include <cmath>

#include "tools/bench/parallel.hpp"
#include "tools/bench/signal.hpp"
#include "tools/bench/stored.hpp"
#include "tools/verify/reference.hpp"

namespace fftsmith::bench {
namespace {

template <class Exact>
using Array = std::shared_ptr<std::complex<Exact>>;

/// Unlike a vector's, its pages are first touched by the threads that fill it.
template <class Exact>
Array<Exact> allocate(std::size_t count) {
  std::allocator<std::complex<Exact>> heap;
  return {heap.allocate(count),
          [=](std::complex<Exact>* values) mutable { heap.deallocate(values, count); }};
}

/// The lines of a row-major array along one axis, by the products of the other axes' lengths.
struct Lines {
  std::size_t outer;
  std::size_t length;
  std::size_t inner;
};

/// `read` and `write` take a value's indices: outer, along the line, and inner.
template <class Exact>
void transform_lines(Lines lines, Direction direction, const auto& read, const auto& write) {
  in_parallel(lines.outer * lines.inner, lines.length, [&](std::size_t first, std::size_t end) {
    verify::Dft<Exact> dft(lines.length);
    verify::Values<Exact> line(lines.length);
    for (std::size_t at = first; at < end; ++at) {
      const std::size_t outer = at / lines.inner;
      const std::size_t inner = at % lines.inner;
      for (std::size_t n = 0; n < lines.length; ++n) line[n] = read(outer, n, inner);
      direction == Direction::forward ? dft.forward(line) : dft.inverse(line);
      for (std::size_t k = 0; k < lines.length; ++k) write(outer, k, inner, line[k]);
    }
  });
}

/// The same, but a long line is split into columns and rows, which the cores can share.
template <class Exact>
void transform_axis(Lines lines, Direction direction, const auto& read, const auto& write) {
  constexpr std::size_t longest_whole = std::size_t{1} << 16;
  auto rows = static_cast<std::size_t>(lines.length > longest_whole ? std::sqrt(lines.length) : 1);
  while (lines.length % rows != 0) --rows;
  if (rows == 1) return transform_lines<Exact>(lines, direction, read, write);

  const std::size_t columns = lines.length / rows;
  const verify::Roots<Exact> roots(lines.length);
  const Array<Exact> memory = allocate<Exact>(lines.outer * lines.length * lines.inner);
  const auto between = [&](std::size_t row, std::size_t column, std::size_t inner) -> auto& {
    return memory.get()[(row * columns + column) * lines.inner + inner];
  };
  transform_lines<Exact>(
      {lines.outer * columns, rows, lines.inner}, direction,
      [&](std::size_t column, std::size_t n, std::size_t inner) {
        return read(column / columns, n * columns + column % columns, inner);
      },
      [&](std::size_t column, std::size_t k, std::size_t inner, std::complex<Exact> value) {
        const std::complex<Exact> root = roots[column % columns * k];
        between(column / columns * rows + k, column % columns, inner) =
            value * (direction == Direction::forward ? root : std::conj(root));
      });
  transform_lines<Exact>(
      {lines.outer * rows, columns, lines.inner}, direction, between,
      [&](std::size_t row, std::size_t k, std::size_t inner, std::complex<Exact> value) {
        write(row / rows, k * rows + row % rows, inner, value);
      });
}

template <class Exact>
Array<Exact> dft_by_lines(const Transform& transform, Direction direction,
                          std::span<const std::byte> input) {
  const StoredElements given(verify::input_side(transform));
  const tools::Shape wanted = verify::output_side(transform).lengths;
  tools::Shape lengths = given.side.lengths;
  tools::Shape axes = tools::axes_of(transform);
  // The halved axis is the one next to the real data.
  if (transform.kind != Kind::complex_to_real) std::ranges::reverse(axes);

  Array<Exact> values;
  for (const std::size_t axis : axes) {
    const auto own = lengths.begin() + static_cast<std::ptrdiff_t>(axis) + 1;
    const Lines lines{verify::product({lengths.begin(), own}), transform.shape[axis],
                      verify::product({own + 1, lengths.end()})};
    const std::size_t kept = wanted[axis + 1];
    const std::size_t held = std::exchange(*own, kept);
    const Array<Exact> from = values;
    if (!from || held != kept) values = allocate<Exact>(verify::product(lengths));
    const bool ends_real = transform.kind == Kind::complex_to_real && axis == axes.back();
    transform_axis<Exact>(
        lines, direction,
        [&](std::size_t outer, std::size_t n, std::size_t inner) {
          // Beyond a half spectrum lies its mirror image.
          const std::size_t at =
              (outer * held + (n < held ? n : lines.length - n)) * lines.inner + inner;
          const auto value = from ? from.get()[at] : given.at<Exact>(input, given.place(at));
          return n < held ? value : std::conj(value);
        },
        [&](std::size_t outer, std::size_t k, std::size_t inner, std::complex<Exact> value) {
          if (ends_real) value.imag(0);
          if (k < kept) values.get()[(outer * kept + k) * lines.inner + inner] = value;
        });
  }
  return values;
}

template <class Exact>
verify::Values<Exact> values_in(std::span<const std::byte> memory, const verify::Side& side) {
  const StoredElements elements(side);
  verify::Values<Exact> values(verify::product(side.lengths));
  for (std::size_t i = 0; i < values.size(); ++i)
    values[i] = elements.at<Exact>(memory, elements.place(i));
  return values;
}

}  // namespace

template <class Exact>
Expected<Exact> expect(const Transform& transform, Direction direction,
                       std::span<const std::byte> input) {
  if (!transform.filter && !tools::is_real_to_real(transform.kind) &&
      !tools::has_spectral_features(transform) && transform.input.shape.empty() &&
      transform.output.shape.empty()) {
    return {dft_by_lines<Exact>(transform, direction, input)};
  }
  auto given = values_in<Exact>(input, verify::input_side(transform));
  const auto whole = std::make_shared<verify::Expectation<Exact>>(
      transform.filter
          ? verify::expect_convolution(
                transform, std::move(given),
                values_in<Exact>(filter_for(transform), verify::filter_side(transform)))
          : verify::expect_transform(transform, direction, std::move(given)));
  if (transform.quantity == Quantity::value)
    return {{whole, whole->values.data()}, whole->least_energy};
  for (auto& value : whole->values)
    value = transform.quantity == Quantity::power ? std::norm(value) : std::abs(value);
  return {{whole, whole->values.data()}};
}

template Expected<double> expect(const Transform&, Direction, std::span<const std::byte>);
template Expected<long double> expect(const Transform&, Direction, std::span<const std::byte>);

}  // namespace fftsmith::bench
