#pragma once

#include <vector>

#include "fftsmith/transform.hpp"

namespace fftsmith::verify {

/// A few transforms that between them take each way of computing one, on most devices.
std::vector<Transform> self_test_transforms();

}  // namespace fftsmith::verify
