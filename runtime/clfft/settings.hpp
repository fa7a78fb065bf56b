#pragma once

#include <cstddef>
#include <vector>

#include "clFFT.h"
#include "fftsmith/transform.hpp"

namespace fftsmith::clfft {

/// One value for each axis, the fastest first.
using Sizes = std::vector<std::size_t>;

struct Side {
  clfftLayout layout = CLFFT_COMPLEX_INTERLEAVED;
  Sizes strides{};
  std::size_t distance = 0;

  [[nodiscard]] bool planar() const {
    return layout == CLFFT_COMPLEX_PLANAR || layout == CLFFT_HERMITIAN_PLANAR;
  }
  bool operator==(const Side&) const = default;
};

/// What the getters return. Setters change one field each, so they need not agree until a bake.
struct Settings {
  Sizes lengths{};
  Side input{};
  Side output{};
  std::size_t batch = 1;
  clfftPrecision precision = CLFFT_SINGLE;
  clfftResultLocation location = CLFFT_INPLACE;
  clfftResultTransposed transposed = CLFFT_NOTRANSPOSE;
  double forward_scale = 1;
  double backward_scale = 1;

  [[nodiscard]] Kind kind() const;
  [[nodiscard]] bool in_place() const { return location == CLFFT_INPLACE; }
  bool operator==(const Settings&) const = default;
};

/// The number of axes that `dim` stands for.
std::size_t rank_of(clfftDim dim);

/// Checks and copies a caller's list.
Sizes read_sizes(clfftDim dim, const std::size_t* values);
void check_lengths(const Sizes& lengths);

Settings default_settings(const Sizes& lengths);

/// The first stage of a bake: refuses what clFFT refuses, and removes a complex plan's axes of
/// length 1, which the getters then show.
void settle(Settings& settings);

/// Settled settings in the terms of the native interface.
Transform to_transform(const Settings& settings);

}  // namespace fftsmith::clfft
