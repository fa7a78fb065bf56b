#pragma once

#if __cplusplus <= 201703L
#error "fftsmith's C++ interface needs C++20; fftsmith/fftsmith.h works with any standard"
#endif

/// Marks the symbols that the shared library exports.
#define FFTSMITH_EXPORT __attribute__((visibility("default")))
