#pragma once

// The whole C++ interface.
#include "fftsmith/advisor.hpp"
#include "fftsmith/error.hpp"
#include "fftsmith/operands.hpp"
#include "fftsmith/outline.hpp"
#include "fftsmith/plan.hpp"
#include "fftsmith/transform.hpp"
#include "fftsmith/tuning.hpp"
#include "fftsmith/version.h"
