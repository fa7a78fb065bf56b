#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "generator/tuning/record.hpp"

namespace fftsmith {

/// What some records decide for a key on one device, the most trusted first.
using Source = std::function<std::vector<Decision>(const RecordKey&)>;

/// The sources that have records, the most trusted first: the options' own, the file that
/// FFTSMITH_TUNING names, and the set built in for the architecture. They refer to `profile`.
std::vector<Source> sources_of(const Options& options, const DeviceProfile& profile);

/// The text of an architecture's built-in records; empty if it has none.
std::string_view built_in_text(std::string_view architecture);

}  // namespace fftsmith
