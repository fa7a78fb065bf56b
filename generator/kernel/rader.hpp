#pragma once

#include <vector>

#include "generator/kernel/scheduler.hpp"

// Rader's algorithm turns the DFT of a prime p into a convolution of length p - 1. One factor of a
// kernel's only axis may use it. Its text is in emit/rader.hpp.
namespace fftsmith {

/// The promising ways to transform the shape's length with its largest prime by convolution.
std::vector<Factoring> rader_factorings(const KernelShape& shape, const Limits& limits);

/// Whether a factoring with a prime, from anywhere, suits the shape.
bool is_rader_factoring(const KernelShape& shape, const Factoring& axis, const Limits& limits);

}  // namespace fftsmith
