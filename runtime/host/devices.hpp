#pragma once

#include <string>
#include <string_view>

#include "runtime/driver/opencl.hpp"

namespace fftsmith::host {

/// `choice`, or if that is empty the value of FFTSMITH_DEVICE, if any.
std::string choice_or_default(std::string_view choice);

/// The device in the one context that the process keeps for it, with its compiled programs.
const driver::opencl::Device& shared_device(cl_device_id device);

}  // namespace fftsmith::host
