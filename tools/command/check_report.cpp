#include "tools/command/check_report.hpp"

#include <fmt/format.h>

#include "tools/common/errors.hpp"
#include "tools/common/problem.hpp"

namespace fftsmith::tools {

std::string CheckReport::command_for(const verify::Problem& problem) const {
  const std::vector<Direction> directions = verify::directions_of(problem);
  const verify::Problem usual;
  std::string line =
      "fftsmith check " + to_arguments({problem.transform, directions.front(), problem.options});
  const auto add = [&line](std::string_view flag, std::uint64_t value, std::uint64_t otherwise) {
    if (value != otherwise) line += fmt::format(" --{} {}", flag, value);
  };
  if (directions == std::vector{Direction::forward}) line += " --forward";
  if (problem.options.caller_scratch) line += " --caller-scratch";
  if (problem.on_device) line += " --on-device";
  add("input-offset", problem.input_offset, usual.input_offset);
  add("output-offset", problem.output_offset, usual.output_offset);
  add("guard", problem.guard, usual.guard);
  add("seed", problem.seed, usual.seed);
  if (!settings_.tuning_file.empty()) line += fmt::format(" --tuning {:?}", settings_.tuning_file);
  return fmt::format("{} --device {}{}", line, device_.index,
                     problem.transform.load_callback ? "  # with callbacks" : "");
}

void CheckReport::start(const verify::Problem& problem) {
  const std::string command = command_for(problem);
  if (settings_.verbose) print(command);
  progress_.show(passed_ + failed_ + 1, total_, command);
}

void CheckReport::finish(const verify::Problem& problem, const verify::Verdict& verdict) {
  const std::string command = command_for(problem);
  ++(verdict.passed() ? passed_ : failed_);
  if (!verdict.passed()) {
    print(fmt::format("FAILED: {}\n  {}", command, fmt::join(verdict.faults, "\n  ")));
  }
  if (verdict.error > worst_error_) {
    worst_error_ = verdict.error;
    worst_command_ = command;
  }
}

void CheckReport::summarise() {
  print(fmt::format("{} of {} passed on {}", passed_, total_, device_.name));
  if (worst_error_ > 0) {
    print(fmt::format("Worst error: {:.3g} of the bound, by {}", worst_error_, worst_command_));
  }
}

/// Flushed at once, so that the last line outlives a crash in the driver.
void CheckReport::print(const std::string& line) {
  progress_.clear();
  fmt::print("{}\n", line);
  flush_output();
}

}  // namespace fftsmith::tools
