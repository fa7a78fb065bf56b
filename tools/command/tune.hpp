#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "tools/common/problem.hpp"

namespace fftsmith::tools {

/// What the flags of `tune` ask for.
struct TuneSettings {
  std::vector<Shape> shapes{};
  std::size_t random = 0;
  std::size_t seed = 1;
  std::optional<std::size_t> input_bytes{};
  bool has_batch = false;
  std::string device{};
  Request request{};
  std::string file{};
  std::vector<std::string> imports{};
  std::string export_file{};
  std::size_t jobs = 1;
  bool json = false;
};

/// From 16 to 2^20, evenly in the logarithm. Every other one has no prime factor above 13.
std::vector<Shape> random_shapes(std::size_t count, std::size_t seed);

/// Tunes the shapes, saves the records and prints the gains. Returns false if a job failed, which
/// has then said why.
bool tune_shapes(const TuneSettings& settings);

/// Takes a line of at most 4000 bytes, with its newline.
using LineSink = std::function<void(const std::string&)>;

/// Calls `work` in `count` processes that take turns at timing, each with its number, and `take` in
/// this one with every line that they report. Returns whether all succeeded; those that don't say
/// why on standard error. No thread and no OpenCL may have been started.
bool run_tuning_jobs(std::size_t count,
                     const std::function<void(std::size_t, const LineSink&)>& work,
                     const LineSink& take);

}  // namespace fftsmith::tools
