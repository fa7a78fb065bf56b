#include "tools/bench/signal.hpp"

#include <complex>

#include "tools/bench/geometry.hpp"

namespace fftsmith::bench {
namespace {

template <class Element>
std::span<Element> view_as(std::span<std::byte> bytes) {
  return {reinterpret_cast<Element*>(bytes.data()), bytes.size() / sizeof(Element)};
}

/// The index of the opposite frequency, for an element whose opposite is stored too.
std::size_t mirrored(std::size_t index, const Geometry& geometry) {
  std::size_t mirror = index;
  for (std::size_t i = 0; i + 1 < geometry.axes.size(); ++i) {
    const std::size_t stride = geometry.input.strides[geometry.axes[i]];
    const std::size_t length = geometry.lengths[i];
    const std::size_t frequency = index / stride % length;
    mirror = mirror - frequency * stride + (length - frequency) % length * stride;
  }
  return mirror;
}

/// Libraries differ on a spectrum that no real signal has. Only the planes at frequency zero and
/// at Nyquist of the halved axis hold both a frequency and its opposite.
template <class Real>
void make_hermitian(std::span<std::complex<Real>> spectrum, const Transform& transform) {
  const Geometry geometry(transform);
  const std::size_t length = geometry.lengths.back();
  const std::size_t stride = geometry.input.strides[geometry.axes.back()];
  const auto match_opposite = [&](std::size_t index) {
    const std::size_t mirror = mirrored(index, geometry);
    if (mirror == index) spectrum[index].imag(0);
    spectrum[mirror] = std::conj(spectrum[index]);
  };
  const std::size_t count = geometry.input.distance * transform.batch;
  for (std::size_t block = 0; block < count; block += (length / 2 + 1) * stride) {
    for (std::size_t index = block; index < block + stride; ++index) {
      match_opposite(index);
      if (length % 2 == 0) match_opposite(index + length / 2 * stride);
    }
  }
}

}  // namespace

template <class Real>
void Signal::fill(const Transform& transform) {
  Random random(1);
  for (Real& value : view_as<Real>(bytes_)) value = static_cast<Real>(2 * random.uniform() - 1);
  if (transform.kind == Kind::complex_to_real) {
    make_hermitian(view_as<std::complex<Real>>(bytes_), transform);
  }
}

void Signal::prepare(const Transform& transform) {
  const bool plain = transform.kind != Kind::complex_to_real;
  if (reusable_ && plain && precision_ == transform.precision) return;
  precision_ = transform.precision;
  precision_ == Precision::float32 ? fill<float>(transform) : fill<double>(transform);
  reusable_ = plain;
  ++version_;
}

}  // namespace fftsmith::bench
