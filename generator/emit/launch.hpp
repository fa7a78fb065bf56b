#pragma once

#include <cstddef>
#include <functional>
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
};

namespace argument {

struct Memory {
  Buffer buffer;
  bool imaginary;
};

/// A `long`: the offset given at enqueue plus `extra_bytes`, and `piece_bytes` for each earlier
/// piece of the batch, counted in elements.
struct Offset {
  Memory memory;
  Int extra_bytes;
  Int element_bytes;
  Int piece_bytes = 0;
};

/// An `int`: 1 for the inverse direction.
struct Inverse {};

struct CallbackData {
  bool of_store;
};

}  // namespace argument

using Argument = std::variant<argument::Memory, argument::Offset, argument::Inverse,
                              argument::CallbackData, Table>;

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
};

/// All that the runtime needs to know of a step.
struct Launch {
  StepOutline outline;
  KernelCode code;
  std::vector<Argument> arguments;
  /// The launch's second dimension: groups that pass the limit of the first lie in this many rows,
  /// of equal length. The kernel skips those that round up the last row.
  std::size_t rows = 1;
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
