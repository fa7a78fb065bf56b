#pragma once

#include "runtime/plan/state.hpp"

namespace fftsmith {

/// Has a general plan build its specialised successor in the background, once it has spent about as
/// long on its transforms as that will take.
void adapt_when_used(const std::shared_ptr<Plan::State>& plan, Options options);

}  // namespace fftsmith
