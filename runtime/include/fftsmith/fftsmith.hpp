#pragma once

// The whole C++ interface.
#include "fftsmith/advisor.hpp"
#include "fftsmith/cuda.hpp"
#include "fftsmith/devices.hpp"
#include "fftsmith/error.hpp"
#include "fftsmith/function.hpp"
#include "fftsmith/host.hpp"
#include "fftsmith/operands.hpp"
#include "fftsmith/outline.hpp"
#include "fftsmith/plan.hpp"
#include "fftsmith/transform.hpp"
#include "fftsmith/tuning.hpp"
#include "fftsmith/untyped.hpp"
#include "fftsmith/version.h"
#include "fftsmith/window.hpp"
