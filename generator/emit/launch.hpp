#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "fftsmith/outline.hpp"
#include "generator/kernel/step.hpp"
#include "generator/model/profile.hpp"

namespace fftsmith {

/// Constants that a kernel reads from global memory. They are computed only for a real device.
struct Table {
  /// Equal keys mean equal contents.
  std::string key;
  /// The OpenCL C type of an entry.
  std::string type;
  Int bytes = 0;
  std::function<std::vector<std::byte>()> fill;
  /// If set, there is no `fill`: the device computes it, by the Program's launches for its key.
  std::optional<ChirpSpectrum> on_device{};
};

namespace argument {

struct Memory {
  Buffer buffer;
  bool imaginary;
};

/// A `long`, in elements: the offset given at enqueue, and on to the launch's first member. In
/// scratch it moves on by `scratch_bytes` for each member that the scratch has room for.
struct Offset {
  Memory memory;
  Int scratch_bytes;
  Int element_bytes;
};

/// A `long`: the members of the batch that the launch takes. With 0 it does nothing, but a
/// kernel with a barrier only if it is built with FFTSMITH_IDLES defined.
struct Members {};

/// A `long`: the number of the launch's first work-group among those of its step.
struct FirstGroup {};

/// A `long`: the number of the launch's first member in the batch.
struct FirstMember {};

/// An `int`: 1 for the inverse direction.
struct Inverse {};

/// The counters of a SharedLaunch, which are 0 between launches.
struct Counters {};

struct CallbackData {
  bool of_store;
};

}  // namespace argument

using Argument = std::variant<argument::Memory, argument::Offset, argument::Members,
                              argument::FirstGroup, argument::FirstMember, argument::Inverse,
                              argument::Counters, argument::CallbackData, CallbackParameter, Table>;

/// What one launch works on.
struct Piece {
  Int first;
  Int members;
  Int groups;
  Int first_group = 0;

  /// The value of an argument that is one of these.
  [[nodiscard]] std::optional<Int> count_for(const Argument& argument) const {
    if (std::holds_alternative<argument::Members>(argument)) return members;
    if (std::holds_alternative<argument::FirstMember>(argument)) return first;
    if (std::holds_alternative<argument::FirstGroup>(argument)) return first_group;
    return {};
  }
};

/// A kernel as a driver compiles it. Unlike the outline's source it says nothing of its place in a
/// plan, so equal kernels have equal text.
struct KernelCode {
  std::string name{};
  std::string text{};
  bool has_barrier = false;
  /// A callback does, so the program depends on more than its text.
  bool includes_files = false;
  /// For NVIDIA's compiler; the text is right without them.
  std::string nvidia_options{};
  /// The limit on a work-item's registers that those options set, or 0.
  Int register_limit = 0;
  /// With those options, it must be launched in clusters of so many work-groups.
  Int cluster_size = 1;
};

/// The work-groups of a launch of so many members.
using GroupCount = std::function<Int(Int members)>;

/// So many groups for each block of a problem's lines.
inline GroupCount groups_of(const Problem& problem, Int block, Int each = 1) {
  return [=, lines = problem.member_lines()](Int members) {
    return each * ceil_div(members * lines, block);
  };
}

/// All that the runtime needs to know of a step. Nothing in it depends on the batch.
struct Launch {
  /// Without its groups.
  StepOutline outline;
  KernelCode code;
  std::vector<Argument> arguments;
  GroupCount groups;
  /// As many as its indices reach.
  Int most_members = 1;
  /// Further groups lie in full rows along a launch's second dimension, and the rest in another
  /// launch.
  Int most_groups_in_a_row = 1;
  /// The steps that share it, if several do, each with its groups for one member.
  std::vector<StepOutline> shared_by{};

  struct Grid {
    Int first_group, in_a_row, rows;
  };
  /// The full rows of so many groups, and the rest, which may be none.
  [[nodiscard]] std::array<Grid, 2> grids(Int count) const {
    const Int row = std::min(count, most_groups_in_a_row);
    return {{{0, row, count / row}, {count - count % row, count % row, 1}}};
  }
  /// The steps of a launch of so many members.
  [[nodiscard]] std::vector<StepOutline> steps(Int members) const;
};

/// A step's place in its plan, for those who read the source.
struct Heading {
  /// Keeps the plan's kernels apart by name.
  std::string prefix{};
  /// What the whole plan computes.
  std::string title{};
};

Launch emit(const Step& step, const DeviceProfile& profile, const Heading& heading);

}  // namespace fftsmith
