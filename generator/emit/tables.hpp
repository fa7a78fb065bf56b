#pragma once

#include <functional>

#include "generator/emit/launch.hpp"

namespace fftsmith {

Table complex_table(const std::string& key, Int count, Precision precision,
                    std::function<ExactComplex(Int)> entry);

/// Entries are no larger than `largest`, which decides their type.
Table index_table(const std::string& key, Int count, Int largest,
                  std::function<std::vector<Int>()> entries);

/// exp(-2 pi i exponent(i) / modulus) for each i < count. Exponents lie in [0, modulus).
Table root_table(const std::string& key, Int count, Int modulus, Precision precision,
                 std::function<Int(Int)> exponent);

/// The spectrum of Bluestein's filter over rows * length points, divided by that size. Frequency
/// row + rows * k is entry row * length + k.
Table chirp_spectrum(ChirpFilter filter, Int rows, Int length, Precision precision);

/// The spectrum of w^(g^-m), or of w^(g^m) if mirrored, divided by prime - 1.
Table rader_spectrum(Int prime, bool mirrored, Precision precision);

/// Adds a table to the end of `whole`, on a cache line of its own, and returns its first byte.
Int append(Table& whole, const Table& part);

}  // namespace fftsmith
