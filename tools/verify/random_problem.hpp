#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "tools/verify/dice.hpp"
#include "tools/verify/geometry.hpp"

namespace fftsmith::verify {

/// What a problem is there to try. A conversion has no axes; `padding` includes cropping, `mixed`
/// is a kind for each axis, `power` any quantity, and `spectral` a filter given as a spectrum.
enum class Feature {
  plain,
  types,
  padding,
  convolution,
  conversion,
  mixed,
  shifts,
  modes,
  windows,
  power,
  spectral,
  stft,
  // These two are about how a problem is run, and go with any other.
  callbacks,
  efforts
};

/// The space that random problems are drawn from.
struct ProblemSpace {
  std::vector<Kind> kinds{};
  /// Each problem has one of these, and may have any of the others that go with it.
  std::vector<Feature> features{Feature::plain};
  /// Without double precision, no side is stored as doubles either.
  std::vector<Precision> precisions{Precision::float32, Precision::float64};
  std::size_t max_length = 4096;
  /// A limit on the product of the batch and the shape; by default 2^18, or `max_length` if that is
  /// more. Gaps, and a filter along each axis, can take a few times as much again.
  std::optional<std::size_t> max_elements{};
  /// Every prime factor of a length is at most 13.
  bool smooth_only = false;
  /// Kept, but that the direction and the owner of the scratch are drawn where these leave it open.
  Options options{};
};

/// Whether any of the space's features can go with its kinds and its direction.
bool has_problems(const ProblemSpace& space);

/// Problem number `index` of the endless list that `seed` names: the same on every machine.
Problem random_problem(const ProblemSpace& space, std::uint64_t seed, std::uint64_t index);

// Each adds a feature to a transform that has its kind, shape, axes and placement.

/// Gives one side or both a shape of its own.
void draw_own_shapes(Dice& dice, Transform& transform);

/// Makes it a convolution, whose filter is at most twice as long as the signal.
void draw_filter(Dice& dice, Transform& transform);

void draw_axis_kinds(Dice& dice, Transform& transform);
void draw_shifts(Dice& dice, Transform& transform);
/// They take the place of a side's own shape.
void draw_modes(Dice& dice, Transform& transform);
/// The input must have its final shape.
void draw_windows(Dice& dice, Transform& transform);
/// Gives it a filter in the mode `spectral`.
void draw_spectrum(Dice& dice, Transform& transform);
/// Sets the axes, the placement and the window too.
void draw_stft(Dice& dice, Transform& transform, bool is_inverse);

/// Gives some sides a storage type, with scales that let a result in `direction` fill the output's.
void draw_storage(Dice& dice, Transform& transform, Direction direction, bool with_double);

}  // namespace fftsmith::verify
