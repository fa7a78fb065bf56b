#pragma once

#include <functional>
#include <span>

#include "generator/model/exact.hpp"
#include "generator/model/numbers.hpp"

namespace fftsmith {

/// An even signal has x[n] = x[size - n]. So has its spectrum, which halves the work and memory.
enum class Parity { none, even };

/// Supplies or receives consecutive values, from the given index on.
template <class Value>
using RunAccess = std::function<void(Int first, std::span<Value> run)>;

/// The forward DFT of rows * length elements on the host, for the spectra of fixed filters. The
/// size's primes must be small. Frequency row + rows * k is stored at row * length + k. A long
/// transform loads and stores on several threads at once.
template <class Real>
void host_dft(Int rows, Int length, Parity parity, const RunAccess<Complex<Real>>& load,
              const RunAccess<const Complex<Real>>& store);

}  // namespace fftsmith
