#pragma once

#include <string>

#include "generator/emit/launch.hpp"

namespace fftsmith {

Launch launch_of(const RowConversion& step, const DeviceProfile& profile, const Heading& heading);
Launch launch_of(const TileConversion& step, const DeviceProfile& profile, const Heading& heading);

}  // namespace fftsmith
