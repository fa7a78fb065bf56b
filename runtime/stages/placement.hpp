#pragma once

#include <vector>

#include "runtime/stages/decomposition.hpp"

namespace fftsmith::stages {

/// A stage and each rank's box, whose lengths along the stage's own dimensions do not count.
struct Placed {
  Stage stage;
  std::vector<Box> boxes;
};

/// Chooses the stages between two tilings, and where they run. An axis that the caller's boxes
/// leave whole is transformed there. The others go through slabs, or through pencils if slabs
/// would leave too many ranks idle. A split line has no tilings.
std::vector<Placed> place_stages(const Decomposition& decomposition, std::size_t ranks,
                                 const std::vector<Box>& inputs, const std::vector<Box>& outputs);

}  // namespace fftsmith::stages
