#pragma once

// What transform, convert and convolve share.

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "tools/command/files/stream.hpp"
#include "tools/common/flags.hpp"

namespace fftsmith::tools {

struct FileArguments {
  /// The array, then any others that are read.
  std::vector<std::string> inputs{};
  std::optional<ElementType> raw_type{};
  Shape frame{};
  /// Of the axes, for a conversion.
  std::optional<std::vector<std::ptrdiff_t>> permutation{};
  ArrayRequest asked{};
  Destination destination{};

  /// Opens the first input, and says so if the end of a raw file fills no frame.
  [[nodiscard]] ArrayReader open() const;
};

struct FileCommand {
  const char* name;
  const char* description;
  /// The name and help of each file that is read.
  std::vector<std::pair<const char*, const char*>> inputs;
  const char* footer;
  /// Adds the command's own flags; the arguments outlive it.
  std::function<void(CLI::App&, FileArguments&)> add_flags;
  std::function<void(FileArguments&)> run;
};

/// Adds a subcommand with its files, --device, --raw, --frame, --max-memory, the result's type, the
/// scale and bias of each side, and the flags for planning and baking.
void add_file_command(CLI::App& app, const FileCommand& description);

}  // namespace fftsmith::tools
