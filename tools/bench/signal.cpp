#include "tools/bench/signal.hpp"

#include <algorithm>
#include <bit>
#include <complex>
#include <cstring>
#include <utility>

#include "tools/bench/parallel.hpp"
#include "tools/common/arithmetic.hpp"

namespace fftsmith::bench {
namespace {

template <class Element>
std::span<Element> view_as(std::span<std::byte> bytes) {
  return {reinterpret_cast<Element*>(bytes.data()), bytes.size() / sizeof(Element)};
}

/// Libraries differ on a spectrum that no real signal has. Only the planes at frequency zero and
/// at Nyquist of the halved axis hold both a frequency and its opposite.
template <class Real>
void make_hermitian(std::span<std::complex<Real>> spectrum, const Transform& transform) {
  const Operand input = operands(transform).input;
  const tools::Shape strides(input.strides.begin(), input.strides.end());
  tools::Shape axes = tools::axes_of(transform);
  const std::size_t length = transform.shape[axes.back()];
  const std::size_t stride = strides[axes.back()];
  axes.pop_back();
  const auto match_opposite = [&](std::size_t index) {
    std::size_t mirror = index;
    for (const std::size_t axis : axes) {
      const std::size_t frequency = index / strides[axis] % input.shape[axis];
      mirror += ((input.shape[axis] - frequency) % input.shape[axis] - frequency) * strides[axis];
    }
    if (mirror == index) spectrum[index].imag(0);
    spectrum[mirror] = std::conj(spectrum[index]);
  };
  const std::size_t count = input.bytes / input.element_bytes;
  for (std::size_t block = 0; block < count; block += (length / 2 + 1) * stride) {
    for (std::size_t index = block; index < block + stride; ++index) {
      match_opposite(index);
      if (length % 2 == 0) match_opposite(index + length / 2 * stride);
    }
  }
}

template <class Real>
void fill_reals(std::span<std::byte> bytes, std::uint64_t seed) {
  const std::span<Real> values = view_as<Real>(bytes);
  in_parallel(values.size(), 1, [&](std::size_t first, std::size_t end) {
    Random random(seed, first);
    for (Real& value : values.subspan(first, end - first))
      value = static_cast<Real>(512 * random.uniform() - 256);
  });
}

/// Floats of 16 bits lie between 2 and 512, divided by 2 to the power of `halvings`.
void fill(std::span<std::byte> bytes, Scalar type, std::uint64_t seed, std::uint64_t halvings = 0) {
  if (type == Scalar::float32) return fill_reals<float>(bytes, seed);
  if (type == Scalar::float64) return fill_reals<double>(bytes, seed);
  // A 16-bit float keeps its sign, its fraction and the three lowest bits of its exponent.
  constexpr std::uint64_t each = 0x0001'0001'0001'0001;
  const bool is_float = type == Scalar::float16 || type == Scalar::bfloat16;
  const int fraction_bits = type == Scalar::float16 ? 10 : 7;
  const std::uint64_t kept = each * (is_float ? 0x8000U + (8U << fraction_bits) - 1 : 0xffff);
  const std::uint64_t added = is_float ? each * (0x4000 - (halvings << fraction_bits)) : 0;
  const std::size_t words = tools::divide_up(bytes.size(), sizeof kept);
  in_parallel(words, 1, [&](std::size_t first, std::size_t end) {
    Random random(seed, first);
    for (std::size_t at = first * sizeof kept; at < end * sizeof kept; at += sizeof kept) {
      const std::uint64_t bits = (random.next() & kept) + added;
      std::memcpy(&bytes[at], &bits, std::min(sizeof bits, bytes.size() - at));
    }
  });
}

/// Noise grows by the root of a transform's size. This keeps a result's root mean square below
/// 4,000, far from the 65,504 at which a float16 overflows.
std::uint64_t halvings_for(const Transform& transform) {
  if (!has_half_storage(transform)) return 0;
  std::size_t points = 1;
  for (const std::size_t axis : tools::axes_of(transform))
    points *= transform.shape[axis] * (tools::is_real_to_real(transform.kind) ? 2 : 1);
  return std::clamp<std::uint64_t>((std::bit_width(points) + 1U) / 2, 4, 20) - 4;
}

}  // namespace

void Signal::prepare(const Problem& problem) {
  const Transform& transform = problem.transform;
  const Scalar type = operands(transform).input.type;
  // Of other types only fftsmith reads a half spectrum, and the reference ignores what it ignores.
  Transform own = transform;
  if (!own.input.modes.empty() && !own.stft) own.shape = std::exchange(own.input.modes, {});
  const bool hermitian = transform.kind == Kind::complex_to_real && is_plain(own);
  const std::uint64_t halvings = halvings_for(transform);
  const bool is_ordinary = !hermitian && halvings == 0;
  if (reusable_ && is_ordinary && type_ == type && bytes_.size() >= buffer_bytes(problem)) return;
  bytes_ = {memory_.get(), buffer_bytes(problem)};
  fill(bytes_, type, 1, halvings);
  if (hermitian && type == Scalar::float32)
    make_hermitian(view_as<std::complex<float>>(bytes_), own);
  if (hermitian && type == Scalar::float64)
    make_hermitian(view_as<std::complex<double>>(bytes_), own);
  type_ = type;
  reusable_ = is_ordinary;
  ++version_;
}

std::vector<std::byte> filter_for(const Transform& transform) {
  const Operand side = operands(transform).filter.value_or(Operand{});
  std::vector<std::byte> bytes(side.bytes);
  fill(bytes, side.type, 2);
  if (!transform.filter || !transform.filter->real_spectrum) return bytes;
  // An even spectrum keeps a real signal's Hermitian.
  for (std::size_t index = 0; index < side.bytes / side.element_bytes; ++index) {
    std::size_t lower = index;
    for (const std::size_t axis : tools::axes_of(transform)) {
      const auto stride = static_cast<std::size_t>(side.strides[axis]);
      const std::size_t frequency = index / stride % side.shape[axis];
      lower -= (frequency - std::min(frequency, transform.shape[axis] - frequency)) * stride;
    }
    std::memmove(&bytes[index * side.element_bytes], &bytes[lower * side.element_bytes],
                 side.element_bytes);
  }
  return bytes;
}

}  // namespace fftsmith::bench
