#include "tools/bench/signal.hpp"

#include <algorithm>
#include <complex>
#include <cstring>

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
void fill_reals(std::span<std::byte> bytes, Random& random) {
  for (Real& value : view_as<Real>(bytes)) value = static_cast<Real>(512 * random.uniform() - 256);
}

void fill(std::span<std::byte> bytes, Scalar type, std::uint64_t seed) {
  Random random(seed);
  if (type == Scalar::float32) return fill_reals<float>(bytes, random);
  if (type == Scalar::float64) return fill_reals<double>(bytes, random);
  // A 16-bit float keeps its sign, its fraction and the three lowest bits of its exponent.
  constexpr std::uint64_t each = 0x0001'0001'0001'0001;
  const bool is_float = type == Scalar::float16 || type == Scalar::bfloat16;
  const std::uint64_t kept = each * (!is_float                 ? 0xffff
                                     : type == Scalar::float16 ? 0x9fff
                                                               : 0x83ff);
  const std::uint64_t set = is_float ? each * 0x4000 : 0;
  for (std::size_t at = 0; at < bytes.size(); at += sizeof kept) {
    const std::uint64_t bits = (random.next() & kept) | set;
    std::memcpy(&bytes[at], &bits, std::min(sizeof bits, bytes.size() - at));
  }
}

}  // namespace

void Signal::prepare(const Transform& transform) {
  const Scalar type = operands(transform).input.type;
  // Of other types only fftsmith reads a half spectrum, and the reference ignores what it ignores.
  const bool hermitian = transform.kind == Kind::complex_to_real && is_plain(transform);
  if (reusable_ && !hermitian && type_ == type) return;
  fill(bytes_, type, 1);
  if (hermitian && type == Scalar::float32)
    make_hermitian(view_as<std::complex<float>>(bytes_), transform);
  if (hermitian && type == Scalar::float64)
    make_hermitian(view_as<std::complex<double>>(bytes_), transform);
  type_ = type;
  reusable_ = !hermitian;
  ++version_;
}

std::vector<std::byte> filter_for(const Transform& transform) {
  const Operand side = operands(transform).filter.value_or(Operand{});
  std::vector<std::byte> bytes(side.bytes);
  fill(bytes, side.type, 2);
  return bytes;
}

}  // namespace fftsmith::bench
