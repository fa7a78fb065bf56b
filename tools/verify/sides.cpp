#include "tools/verify/sides.hpp"

#include <algorithm>
#include <cstddef>

namespace fftsmith::verify {
namespace {

using Signed = std::ptrdiff_t;

/// An axis of positions about 0, which lie in the order of a DFT or with 0 in the middle.
struct Circle {
  std::size_t length;
  bool is_centred = false;

  [[nodiscard]] std::size_t index_of(Signed position) const {
    const auto size = static_cast<Signed>(length);
    return static_cast<std::size_t>((position + (is_centred ? size / 2 : size)) % size);
  }
};

/// Keeps the positions that both have. A spectrum's Nyquist term is its own negative.
template <class Real>
void refit(Array<Real>& array, std::size_t axis, Circle from, Circle to, bool is_spectrum) {
  const auto common = static_cast<Signed>(std::min(from.length, to.length));
  const bool has_nyquist = is_spectrum && common % 2 == 0 && from.length != to.length;
  array.map_lines(axis, to.length, [&](Values<Real>& line) {
    Values<Real> fitted(to.length);
    const Signed last = has_nyquist ? common / 2 : (common - 1) / 2;
    for (Signed position = -(common / 2); position <= last; ++position) {
      const bool is_shared =
          has_nyquist && from.length < to.length && 2 * std::abs(position) == common;
      fitted[to.index_of(position)] += line[from.index_of(position)] * Real(is_shared ? 0.5 : 1);
    }
    line = std::move(fitted);
  });
}

template <class Real>
void weigh(Array<Real>& array, std::size_t axis, const std::vector<double>& weights) {
  if (weights.empty()) return;
  array.map_lines(axis, weights.size(), [&](Values<Real>& line) {
    for (std::size_t i = 0; i < line.size(); ++i) line[i] *= static_cast<Real>(weights[i]);
  });
}

bool is_shifted(const Layout& layout, std::size_t axis) {
  return std::ranges::count(layout.shifted, axis) > 0;
}

bool has_modes(const Transform& transform, const Layout& layout, std::size_t axis) {
  return !layout.modes.empty() && kind_along(transform, axis) == Kind::complex;
}

std::vector<double> window_of_frames(const Transform& transform) {
  const bool has_none = transform.windows.empty() || transform.windows.front().empty();
  return has_none ? std::vector<double>(stft_of(transform).length, 1) : transform.windows.front();
}

/// Which sample of the signal a place in the frames is, were that signal endless.
Signed sample_at(const Stft& stft, std::size_t place) {
  return static_cast<Signed>(place / stft.length * stft.hop + place % stft.length) -
         static_cast<Signed>(stft.center == Center::none ? 0 : stft.length / 2);
}

}  // namespace

template <class Real>
void from_input(Array<Real>& array, const Transform& transform) {
  const Layout& input = transform.input;
  const std::vector<std::size_t> axes = axes_of(transform);
  for (std::size_t i = 0; i < axes.size(); ++i) {
    const std::size_t axis = axes[i];
    const std::size_t length = transform.shape[axis];
    if (!transform.windows.empty()) weigh(array, axis, transform.windows[i]);
    const bool is_spectrum = has_modes(transform, input, axis);
    if (transform.kind == Kind::complex_to_real && axis == halved_axis(transform)) {
      const std::size_t modes = is_spectrum ? input.modes[axis] : length;
      if (modes == length || std::min(modes, length) % 2 != 0) continue;
      std::vector<double> weights(modes / 2 + 1, 1);
      weights[std::min(modes, length) / 2] = modes < length ? 0.5 : 2;
      weigh(array, axis, weights);
    } else if (is_spectrum || is_shifted(input, axis)) {
      refit(array, axis, {array.lengths[axis + 1], is_shifted(input, axis)}, {length}, is_spectrum);
    }
  }
  array.resize(lengths_read(transform));
}

template <class Real>
void to_output(Array<Real>& array, const Transform& transform) {
  const Layout& output = transform.output;
  const std::vector<std::size_t> kept = output_side(transform).lengths;
  for (const std::size_t axis : axes_of(transform)) {
    const bool is_spectrum = has_modes(transform, output, axis);
    if (!is_spectrum && !is_shifted(output, axis)) continue;
    refit(array, axis, {transform.shape[axis]},
          {is_spectrum ? output.modes[axis] : kept[axis + 1], is_shifted(output, axis)},
          is_spectrum);
  }
  array.resize({kept.begin() + 1, kept.end()});
}

Transform transform_of_frames(const Transform& transform) {
  Transform frames = transform;
  frames.stft.reset();
  frames.shape = shape_of_frames(transform);
  frames.axes = {transform.shape.size()};
  (is_inverse_stft(transform) ? frames.output : frames.input) = {};
  if (is_inverse_stft(transform)) frames.windows.clear();
  return frames;
}

template <class Real>
void cut_into_frames(Array<Real>& signal, const Transform& transform) {
  const Stft& stft = stft_of(transform);
  const auto samples = static_cast<Signed>(transform.shape.back());
  const std::size_t axis = transform.shape.size() - 1;
  const std::size_t frames = shape_of_frames(transform)[axis];
  signal.map_lines(axis, frames * stft.length, [&](Values<Real>& line) {
    Values<Real> all(frames * stft.length);
    for (std::size_t place = 0; place < all.size(); ++place) {
      Signed sample = sample_at(stft, place);
      if (stft.center == Center::reflect)
        sample = samples - 1 - std::abs(samples - 1 - std::abs(sample));
      if (sample >= 0 && sample < samples) all[place] = line[static_cast<std::size_t>(sample)];
    }
    line = std::move(all);
  });
  signal.lengths.back() = frames;
  signal.lengths.push_back(stft.length);
}

template <class Real>
std::vector<Real> overlap_and_add(Array<Real>& frames, const Transform& transform) {
  const Stft& stft = stft_of(transform);
  const std::vector<double> window = window_of_frames(transform);
  const std::size_t samples = transform.shape.back();
  frames.lengths.pop_back();
  frames.lengths.back() *= stft.length;
  std::vector<Real> envelope;
  frames.map_lines(transform.shape.size() - 1, samples, [&](Values<Real>& line) {
    Values<Real> sums(samples);
    envelope.assign(samples, 0);
    for (std::size_t place = 0; place < line.size(); ++place) {
      const auto sample = static_cast<std::size_t>(sample_at(stft, place));
      const auto weight = static_cast<Real>(window[place % stft.length]);
      if (sample >= samples) continue;
      sums[sample] += line[place] * weight;
      envelope[sample] += weight * weight;
    }
    for (std::size_t sample = 0; stft.normalize && sample < samples; ++sample) {
      if (envelope[sample] > 0) sums[sample] /= envelope[sample];
    }
    line = std::move(sums);
  });
  return envelope;
}

template void from_input(Array<double>&, const Transform&);
template void from_input(Array<long double>&, const Transform&);
template void to_output(Array<double>&, const Transform&);
template void to_output(Array<long double>&, const Transform&);
template void cut_into_frames(Array<double>&, const Transform&);
template void cut_into_frames(Array<long double>&, const Transform&);
template std::vector<double> overlap_and_add(Array<double>&, const Transform&);
template std::vector<long double> overlap_and_add(Array<long double>&, const Transform&);

}  // namespace fftsmith::verify
