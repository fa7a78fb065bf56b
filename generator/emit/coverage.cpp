#include "generator/emit/coverage.hpp"

namespace fftsmith {

Coverage::Coverage(const Body& body) {
  const auto [member_lines, lines, per_group] = body.sharing;
  const std::vector<Dim>& loops = body.problem.loops;
  const Int lanes = body.draft.lanes();
  const Int run = loops.empty() ? 1 : loops.front().length_for(1);
  const bool groups_keep_to_run = run % per_group == 0;
  // Between memory and its own local memory, a group may take a line twice unnoticed.
  const bool may_repeat =
      !body.draft.has_callbacks() &&
      (body.input.side.buffer == Buffer::local) != (body.output.side.buffer == Buffer::local);
  overlaps = may_repeat && groups_keep_to_run && lines == lanes && per_group > lanes &&
             per_group % lanes != 0;
  has_spare_vectors = lines > lanes && body.sharing.has_spare();
  has_spare_lanes = !overlaps && (per_group % lanes != 0 || member_lines % lanes != 0);
  straddles =
      loops.size() > 1 && !groups_keep_to_run && (run % lanes != 0 || per_group % lanes != 0);
}

}  // namespace fftsmith
