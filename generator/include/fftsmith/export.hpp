#pragma once

#include "fftsmith/export.h"

#if __cplusplus <= 201703L && !(defined(_MSVC_LANG) && _MSVC_LANG > 201703L)
#error "fftsmith's C++ interface needs C++20; fftsmith/fftsmith.h works with any standard"
#endif

#define FFTSMITH_EXPORT FFTSMITH_API
