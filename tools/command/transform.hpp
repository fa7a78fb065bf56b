#pragma once

// The `transform` subcommand, whose flags and rules fftsmith-mpi shares.

#include "tools/command/file_command.hpp"

namespace fftsmith::tools {

FileCommand transform_command();

ArrayJob transform_job(FileArguments& arguments, const ArrayReader& reader);

}  // namespace fftsmith::tools
