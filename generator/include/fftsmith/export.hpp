#pragma once

/// Marks the symbols that the shared library exports.
#define FFTSMITH_EXPORT __attribute__((visibility("default")))
