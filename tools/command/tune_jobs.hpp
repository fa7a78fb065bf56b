#pragma once

#include <cstddef>
#include <functional>
#include <string>

namespace fftsmith::tools {

/// Takes a line of at most 4000 bytes, with its newline.
using LineSink = std::function<void(const std::string&)>;

/// Calls `work` in `count` processes that take turns at timing, each with its number, and `take` in
/// this one with every line that they report. Returns whether all succeeded; those that don't say
/// why on standard error. No thread and no OpenCL may have been started.
bool run_tuning_jobs(std::size_t count,
                     const std::function<void(std::size_t, const LineSink&)>& work,
                     const LineSink& take);

}  // namespace fftsmith::tools
