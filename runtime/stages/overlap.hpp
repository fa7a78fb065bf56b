#pragma once

#include <cstddef>
#include <functional>
#include <span>

#include "fftsmith/transform.hpp"
#include "generator/model/fail.hpp"

namespace fftsmith::stages {

/// Refuses a call's arrays unless they lie as its placement says. `begin_together` speaks of their
/// first elements, which negative strides move off the spans' beginnings.
inline void check_overlap(Placement placement, std::span<const std::byte> input,
                          std::span<const std::byte> output, bool begin_together) {
  constexpr std::less<const std::byte*> before;
  if (placement == Placement::in_place) {
    if (!begin_together)
      fail(ErrorCode::invalid_buffer,
           "the transform is in place, so the output must begin where the input does");
  } else if (before(input.data(), output.data() + output.size()) &&
             before(output.data(), input.data() + input.size())) {
    fail(ErrorCode::invalid_buffer,
         "the input and the output overlap; give them separate memory, or the same and transform "
         "in place");
  }
}

}  // namespace fftsmith::stages
