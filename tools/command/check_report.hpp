#pragma once

#include <cstddef>
#include <string>

#include "tools/command/check_suites.hpp"
#include "tools/common/progress.hpp"

namespace fftsmith::tools {

/// Prints a check's failures as they come, each with a command that repeats it, and a summary.
class CheckReport {
 public:
  CheckReport(const CheckSettings& settings, const DeviceInfo& device, std::size_t total)
      : settings_(settings), device_(device), total_(total) {}

  void start(const verify::Problem& problem);
  void finish(const verify::Problem& problem, const verify::Verdict& verdict);
  void summarise();
  [[nodiscard]] bool all_passed() const { return failed_ == 0; }

 private:
  [[nodiscard]] std::string command_for(const verify::Problem& problem) const;
  void print(const std::string& line);

  const CheckSettings& settings_;
  const DeviceInfo& device_;
  std::size_t total_;
  Progress progress_;
  std::size_t passed_ = 0;
  std::size_t failed_ = 0;
  double worst_error_ = 0;
  std::string worst_command_;
};

}  // namespace fftsmith::tools
