#pragma once

#include "generator/plan/planner.hpp"

namespace fftsmith {

/// A problem without axes or callbacks, as one kernel. In place, elements that change their size or
/// their place pass through scratch.
Attempt conversion(Planner& planner, const Problem& problem);

}  // namespace fftsmith
