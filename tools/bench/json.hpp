#pragma once

#include <string>

#include "tools/bench/results.hpp"

namespace fftsmith::bench {

/// The whole report with its summaries. What was not measured is null.
std::string to_json(const Report& report);

}  // namespace fftsmith::bench
