#pragma once

#include <cstddef>
#include <string>

#include "tools/common/devices.hpp"
#include "tools/common/progress.hpp"
#include "tools/verify/problem.hpp"
#include "tools/verify/trial.hpp"

namespace fftsmith::tools {

/// Prints a check's failures as they come, each with a command that repeats it, and a summary.
class CheckReport {
 public:
  CheckReport(DeviceInfo device, std::string tuning_file, std::size_t total, bool verbose)
      : device_(std::move(device)),
        tuning_file_(std::move(tuning_file)),
        total_(total),
        verbose_(verbose) {}

  void start(const verify::Problem& problem);
  void finish(const verify::Problem& problem, const verify::Verdict& verdict);
  void summarise();
  [[nodiscard]] bool all_passed() const { return failed_ == 0; }

 private:
  [[nodiscard]] std::string command_for(const verify::Problem& problem) const;
  void print(const std::string& line);

  DeviceInfo device_;
  std::string tuning_file_;
  std::size_t total_;
  bool verbose_;
  Progress progress_;
  std::size_t passed_ = 0;
  std::size_t failed_ = 0;
  double worst_error_ = 0;
  std::string worst_command_;
};

}  // namespace fftsmith::tools
