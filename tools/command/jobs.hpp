#pragma once

// Work in several processes, since a driver compiles one kernel at a time in each. A job is this
// program again with the same command line, so it comes to run_jobs() by the same way.

#include <cstddef>
#include <functional>
#include <string>

#include "tools/command/commands.hpp"

namespace fftsmith::tools {

/// Takes a line, with its newline.
using LineSink = std::function<void(const std::string&)>;

/// Whether this process is a job, which leaves out what is to be done only once.
bool is_job();

/// Calls `work` in `count` jobs that take turns at timing, each with its number, and `take` in this
/// process with every line that they report. Returns whether all succeeded; those that don't say
/// why on standard error. In a job it does not return.
bool run_jobs(const CommandLine& line, std::size_t count,
              const std::function<void(std::size_t, const LineSink&)>& work, const LineSink& take);

}  // namespace fftsmith::tools
