#pragma once

#include <cstddef>
#include <vector>

#include "generator/model/geometry.hpp"

namespace fftsmith {

enum class Role { input, output, filter };

/// The batch, then the shape. Throws if they pass a limit; `name` is the shape's in the message.
std::vector<Int> checked_lengths(std::size_t batch, const std::vector<std::size_t>& shape,
                                 const char* name);

/// Checks a layout and fills in its defaults. `lengths` are those of the whole side, the batch
/// first, before a half spectrum is halved. The geometry needs only its axes.
Array array_of(const Transform& transform, const Geometry& geometry, const Layout& layout,
               Role role, std::vector<Int> lengths);

}  // namespace fftsmith
