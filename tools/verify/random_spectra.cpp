#include <algorithm>

#include "fftsmith/window.hpp"
#include "tools/verify/random_problem.hpp"

namespace fftsmith::verify {
namespace {

std::vector<std::size_t> own_shape(const Side& side) {
  return {side.lengths.begin() + 1, side.lengths.end()};
}

/// The sides that an STFT leaves to other features, with true for the output.
std::vector<bool> free_sides(const Transform& transform) {
  if (!transform.stft) return {false, true};
  return {!is_inverse_stft(transform)};
}

}  // namespace

void draw_axis_kinds(Dice& dice, Transform& transform) {
  const bool is_real = is_real_to_real(transform.kind);
  const std::vector<std::size_t> axes = axes_of(transform);
  const std::size_t fourier = is_real || (transform.kind == Kind::complex && dice.one_in(2))
                                  ? axes.size()
                                  : dice.between(0, axes.size() - 1);
  for (std::size_t i = 0; i < axes.size(); ++i) {
    auto kind = static_cast<Kind>(
        dice.between(static_cast<std::size_t>(Kind::dct1), static_cast<std::size_t>(Kind::dst4)));
    if (transform.shape[axes[i]] < least_length(kind)) kind = Kind::dst1;
    transform.axis_kinds.push_back(i == fourier || (!is_real && dice.one_in(4)) ? Kind::complex
                                                                                : kind);
  }
  if (is_real) transform.kind = Kind::real;
}

void draw_shifts(Dice& dice, Transform& transform) {
  for (const bool is_output : free_sides(transform)) {
    const bool is_halved =
        transform.kind == (is_output ? Kind::real_to_complex : Kind::complex_to_real);
    for (const std::size_t axis : axes_of(transform)) {
      if (dice.one_in(3) || (is_halved && axis == halved_axis(transform))) continue;
      (is_output ? transform.output : transform.input)
          .shifted.push_back(axis + (transform.stft ? 1 : 0));
    }
  }
}

void draw_modes(Dice& dice, Transform& transform) {
  for (const bool is_output : free_sides(transform)) {
    const Kind is_signal = is_output ? Kind::complex_to_real : Kind::real_to_complex;
    if (transform.kind == is_signal || dice.one_in(5)) continue;
    Layout& layout = is_output ? transform.output : transform.input;
    layout.shape.clear();
    layout.modes = transform.stft ? shape_of_frames(transform) : transform.shape;
    for (const std::size_t axis : axes_of(transform)) {
      std::size_t& modes = layout.modes[axis + (transform.stft ? 1 : 0)];
      modes = !is_output && dice.one_in(3)
                  ? modes + dice.between(1, modes)
                  : dice.pick({modes, (2 * modes + 2) / 3, dice.between(1, modes),
                               std::max<std::size_t>(modes - 1, 1)});
    }
  }
}

void draw_windows(Dice& dice, Transform& transform) {
  const std::vector<std::size_t> lengths = own_shape(input_side(transform));
  for (const std::size_t axis : axes_of(transform)) {
    transform.windows.push_back(
        dice.one_in(4) ? std::vector<double>{}
                       : window(dice.pick({WindowKind::hann, WindowKind::hamming}), lengths[axis]));
  }
}

void draw_spectrum(Dice& dice, Transform& transform) {
  Filter filter{.shape = transform.shape,
                .mode = ConvolutionMode::spectral,
                .correlate = dice.one_in(3),
                .real_spectrum = dice.one_in(2)};
  for (std::size_t axis = 0; axis < filter.shape.size(); ++axis) {
    if (!tools::is_transformed(transform, axis) && dice.one_in(2)) filter.shape[axis] = 1;
    if (transform.kind == Kind::real && axis == halved_axis(transform))
      filter.shape[axis] = filter.shape[axis] / 2 + 1;
  }
  transform.filter = filter;
}

void draw_stft(Dice& dice, Transform& transform, bool is_inverse) {
  const std::size_t samples = transform.shape.back();
  Stft stft{.length = dice.one_in(2) ? dice.magnitude(samples) : dice.between(1, samples),
            .center = dice.pick({Center::none, Center::zeros, Center::reflect}),
            .inverse = is_inverse && transform.kind == Kind::complex};
  // The frames hold at most five times the samples. Gaps have no inverse.
  stft.hop = dice.between((stft.length + 4) / 5, stft.length + (is_inverse ? 0 : stft.length / 4));
  transform.axes = {transform.shape.size() - 1};
  transform.placement = Placement::out_of_place;
  if (is_inverse) {
    if (dice.one_in(3)) stft.frames = dice.between(1, samples / stft.hop + 3);
    stft.normalize = !dice.one_in(5);
  }
  if (!dice.one_in(5))
    transform.windows = {window(is_inverse ? WindowKind::hamming : WindowKind::hann, stft.length)};
  transform.stft = stft;
}

}  // namespace fftsmith::verify
