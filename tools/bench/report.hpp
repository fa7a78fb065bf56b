#pragma once

#include <string>

#include "tools/bench/results.hpp"

namespace fftsmith::bench {

// The table comes in pieces, so that each row can be shown as soon as it is measured.
std::string table_heading(const Report& report);
std::string table_line(const Report& report, const Row& row);
/// The means and medians, and the cause of each missing time.
std::string table_footing(const Report& report);

/// The whole report with its summaries. What was not measured is null.
std::string to_json(const Report& report);

}  // namespace fftsmith::bench
