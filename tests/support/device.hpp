#pragma once

#include <cstdlib>

#include "tools/common/devices.hpp"

/// The device that FFTSMITH_TEST_DEVICE names as --device would.
inline cl_device_id test_device() {
  const char* const choice = std::getenv("FFTSMITH_TEST_DEVICE");
  return fftsmith::tools::choose_device(choice != nullptr ? choice : "").id;
}
