#pragma once

#include "fftsmith/transform.hpp"
#include "tools/verify/dice.hpp"

namespace fftsmith::verify {

// Each adds a feature to a transform that has its kind, shape, axes and placement.

/// Gives one side or both a shape of its own.
void draw_own_shapes(Dice& dice, Transform& transform);

/// Makes it a convolution, whose filter is at most twice as long as the signal.
void draw_filter(Dice& dice, Transform& transform);

/// Gives some sides a storage type, with scales that let a result in `direction` fill the output's.
void draw_storage(Dice& dice, Transform& transform, Direction direction, bool with_double);

}  // namespace fftsmith::verify
