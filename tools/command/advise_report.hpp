#pragma once

#include <string>
#include <vector>

#include "fftsmith/advisor.hpp"

namespace fftsmith::tools {

/// A table of sizes, with the columns that the advice has values for.
void print_sizes(const std::vector<Advice>& sizes, const Transform& given);

/// A table of timed variants.
void print_variants(const std::vector<Advice>& variants);

/// A list with an object for each.
void print_advice_json(const std::vector<Advice>& list);

}  // namespace fftsmith::tools
