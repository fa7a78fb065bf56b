#pragma once

// What the commands on files share.

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "tools/command/files/stream.hpp"
#include "tools/common/flags.hpp"

namespace fftsmith::tools {

struct FileArguments {
  /// The array, then any others that are read.
  std::vector<ArraySource> inputs{};
  /// Of the axes, for a conversion.
  std::optional<std::vector<std::ptrdiff_t>> permutation{};
  /// Samples a second, for a sound or a picture that is written.
  std::optional<double> rate{};
  bool names_effort = false;
  ArrayRequest asked{};
  Destination destination{};
};

struct FileCommand {
  const char* name;
  const char* description;
  /// For each file that is read: its name, its help, and the flag that picks from a .npz file.
  std::vector<std::array<const char*, 3>> inputs;
  /// The endings that OUT may have, between bars.
  const char* outputs = ".npy|.npz";
  const char* footer;
  /// Adds the command's own flags; the arguments outlive it.
  std::function<void(CLI::App&, FileArguments&)> add_flags;
  std::function<void(FileArguments&)> run;
};

/// Adds a subcommand with its files, --device, --raw, --frame, --max-memory, the result's type, the
/// scale and bias of each side, and the flags for planning and baking.
void add_file_command(CLI::App& app, const FileCommand& description);

}  // namespace fftsmith::tools
