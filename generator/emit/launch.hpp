#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "fftsmith/outline.hpp"
#include "generator/model/profile.hpp"
#include "generator/plan/step.hpp"

namespace fftsmith {

constexpr std::string_view nvidia_options_label = "// Build options for NVIDIA: ";

/// The build options for NVIDIA's driver that a source gives on the first line after its opening
/// comment, which may have been blanked. The source is right without them.
std::string_view nvidia_options_in(std::string_view source);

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

/// A `long`: the offset given at enqueue plus `extra_bytes`, counted in elements.
struct Offset {
  Memory memory;
  Int extra_bytes;
  Int element_bytes;
};

/// An `int`: 1 for the inverse direction.
struct Inverse {};

struct CallbackData {
  bool of_store;
};

}  // namespace argument

using Argument = std::variant<argument::Memory, argument::Offset, argument::Inverse,
                              argument::CallbackData, Table>;

/// All that the runtime needs to know of a step.
struct Launch {
  StepOutline outline;
  std::vector<Argument> arguments;
  /// The launch's second dimension: groups that pass the limit of the first lie in this many rows,
  /// of equal length. The kernel skips those that round up the last row.
  std::size_t rows = 1;
};

/// `name_prefix` keeps the kernels of a plan apart.
Launch emit(const Step& step, const DeviceProfile& profile, const std::string& name_prefix);

}  // namespace fftsmith
