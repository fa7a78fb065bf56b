#pragma once

#include "runtime/driver/driver.hpp"

namespace fftsmith {

/// The schedule to bake a transform in: `wanted`, unless a driver that we have not verified gets
/// small problems like it wrong that way. Then it is the other, if the options leave the choice to
/// us and that one passes. Otherwise this throws ErrorCode::wrong_results. Any thread may call it.
Schedule sound_schedule(const driver::Device& device, const Transform& transform, Schedule wanted,
                        const Options& options);

}  // namespace fftsmith
