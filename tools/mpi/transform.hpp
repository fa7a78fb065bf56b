#pragma once

#include "tools/command/file_command.hpp"

namespace fftsmith::tools {

/// Collective over all ranks, of which each reads and writes its own slab. All throw alike.
void transform_over_ranks(FileArguments& arguments, std::optional<Scalar> wire);

}  // namespace fftsmith::tools
