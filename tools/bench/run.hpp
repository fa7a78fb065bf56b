#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "tools/bench/results.hpp"
#include "tools/bench/suites.hpp"

namespace fftsmith::bench {

/// What the command line asks for.
struct Settings {
  std::string device{};
  bool through_cuda = false;
  std::vector<tools::Shape> shapes{};
  /// For the shapes. Its planner options hold for the suites too.
  tools::Request request{.problem = {{.batch = filling_batch}}};
  std::vector<Suite> suites{};
  std::uint64_t seed = 1;
  /// For the advisor.
  std::size_t requests = 50;
  std::string match{};
  std::optional<std::size_t> input_bytes{};
  std::vector<std::string> peers{"all"};
  std::size_t groups = 7;
  bool json = false;
  std::string json_file{};
};

/// Replaces the contents of the JSON file, if there is one.
void save_json(const Settings& settings, const std::string& json);

/// Measures and prints. Throws afterwards if fftsmith did not pass every row.
void run(const Settings& settings);

/// Plans, verifies and times one problem with every library. The libraries take turns at their
/// timed groups, so that a busy host or a change of clocks touches all of them alike.
Row measure(const Problem& problem, const std::vector<Library>& libraries, Signal& signal,
            std::size_t groups);

}  // namespace fftsmith::bench
