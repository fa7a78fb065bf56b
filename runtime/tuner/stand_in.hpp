#pragma once

#include "generator/model/geometry.hpp"

namespace fftsmith {

/// A transform with the same kernels as far as records can tell, but without the user's code, which
/// may need the user's data, and with results that neither vanish nor overflow.
Transform stand_in(Transform transform, const Geometry& geometry);

}  // namespace fftsmith
