#pragma once

#include <functional>
#include <string>
#include <vector>

#include "fftsmith/error.hpp"
#include "fftsmith/outline.hpp"
#include "tests/support/catch.hpp"

namespace fftsmith::test {

constexpr Placement in_place = Placement::in_place;

/// Generators: each runs the test case once for every value.
std::string each_profile();
/// Single alone if the profile has no double precision.
Precision each_precision(const std::string& profile);

/// Between them, every strategy, kind and form of step, whatever the profile.
std::vector<Transform> assorted_transforms(Precision precision);

/// For a failure's report.
std::string describe(const Transform& transform);

/// Checks that `action` throws an Error of this code whose message holds `words`.
void expect_error(const std::function<void()>& action, ErrorCode code, const std::string& words);

}  // namespace fftsmith::test
