#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "tools/common/devices.hpp"
#include "tools/verify/random_problem.hpp"
#include "tools/verify/sweep.hpp"

namespace fftsmith::tools {

struct Range {
  std::size_t first = 1;
  std::size_t last = 1;
};

/// Part `number`, from 1, of `count`.
struct Shard {
  std::size_t number = 1;
  std::size_t count = 1;
};

/// What the flags of `check` ask for.
struct CheckSettings {
  std::string device;
  bool through_cuda = false;
  std::string tuning_file;
  Request request;
  std::vector<Shape> shapes;
  std::optional<Range> lengths;
  std::optional<std::size_t> random_count;
  verify::ProblemSpace space;
  Shard shard;
  std::size_t jobs = 1;
  bool verbose = false;
};

/// Words between commas: "complex,r2c,dct". Throws std::invalid_argument for an unknown one.
std::vector<Kind> parse_kinds(std::string_view text);

/// The problems of all shards. They refer to `settings`.
verify::Suite chosen_suite(const CheckSettings& settings, const DeviceInfo& device);

}  // namespace fftsmith::tools
