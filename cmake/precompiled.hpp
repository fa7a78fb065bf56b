#pragma once

// The headers that most files spend most of their time on; see QuickBuild.cmake.

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <complex>
#include <functional>
#include <map>
#include <memory>
#include <numeric>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#ifdef CL_HPP_TARGET_OPENCL_VERSION
#include <CL/opencl.hpp>
#endif
