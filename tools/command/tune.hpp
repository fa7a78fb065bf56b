#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "tools/command/commands.hpp"
#include "tools/common/problem.hpp"

namespace fftsmith::tools {

/// What the flags of `tune` ask for.
struct TuneSettings {
  CommandLine command_line{};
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

}  // namespace fftsmith::tools
