// What a plan tells of itself.

#include <algorithm>

#include "generator/model/fail.hpp"
#include "runtime/plan/leniency.hpp"
#include "runtime/plan/state.hpp"

namespace fftsmith {
namespace {

const Outline& outline_of(Plan::State& state, std::size_t list) {
  const Outline& folded = state.program.lists[list].outline;
  if (state.folds_pieces || folded.steps.front().repeats == 1) return folded;
  const std::lock_guard lock(state.enqueue_mutex);
  if (!state.unfolded_outlines.contains(list)) state.unfolded_outlines[list] = unfolded(folded);
  return state.unfolded_outlines[list];
}

}  // namespace

std::size_t Plan::State::list_of(Direction direction) const {
  for (std::size_t list = 0; list < program.lists.size(); ++list) {
    if (std::ranges::count(program.lists[list].directions, direction) > 0) return list;
  }
  const bool forward = direction == Direction::forward;
  const char* other_kind = forward ? "real_to_complex" : "complex_to_real";
  fail(ErrorCode::invalid_argument, "this plan is for the {} direction only{}",
       forward ? "inverse" : "forward",
       has_half_spectrum(transform.kind) ? fmt::format("; bake one of the kind {}", other_kind)
                                         : "");
}

Plan detail::accepting_write_only_output(Plan plan) {
  Plan::State::of(plan).accepts_write_only_output = true;
  return plan;
}

const Outline& Plan::outline() const { return outline_of(state_->current(), 0); }

const Outline& Plan::outline(Direction direction) const {
  return outline_of(state_->current(), state_->list_of(direction));
}

std::size_t Plan::scratch_bytes() const { return state_->outline().scratch_bytes; }

const Transform& Plan::transform() const { return state_->transform; }

}  // namespace fftsmith
