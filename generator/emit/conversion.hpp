#pragma once

#include "generator/emit/draft.hpp"

namespace fftsmith {

Launch launch_of(const RowConversion& step, const DeviceProfile& profile, const Heading& heading);
Launch launch_of(const TileConversion& step, const DeviceProfile& profile, const Heading& heading);

/// Defines how a conversion's kernel loads, converts and stores an element, or a vector of them:
///
///   in_t      load(io, at)                   loaded_t  load_vector(io, at, aligned)
///   out_t     convert(io, in_t)              stored_t  convert_vector(io, unconverted_t)
///   void      store(io, at, out_t)           void      store_vector(io, at, aligned, stored_t)
///
/// A `loaded_t` has `in_width` elements, and the other vectors have `out_width`. `aligned` may be
/// true if input_is_aligned(io, at) or output_is_aligned(io, at) is, as they always are where the
/// step does not mind alignment.
void define_elements(Draft& draft, const Conversion& step, Int in_width, Int out_width);

}  // namespace fftsmith
