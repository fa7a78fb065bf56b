#pragma once

#include <functional>

#include "generator/emit/launch.hpp"
#include "generator/model/framing.hpp"
#include "generator/model/host_dft.hpp"

namespace fftsmith {

Table complex_table(const std::string& key, Int count, Precision precision,
                    std::function<ExactComplex(Int)> entry);

/// The weights, as real parts.
Table window_table(const std::vector<double>& weights, Precision precision);

/// The same for the reciprocals of Framing::envelope().
Table envelope_table(const Framing& framing, const std::vector<double>* weights,
                     Precision precision);

/// Entries are no larger than `largest`, which decides their type.
Table index_table(const std::string& key, Int count, Int largest,
                  std::function<std::vector<Int>()> entries);

/// exp(-2 pi i exponent(i) / modulus) for each i < count. Exponents lie in [0, modulus).
Table root_table(const std::string& key, Int count, Int modulus, Precision precision,
                 std::function<Int(Int)> exponent);

/// The factors of the link.
Table chirp_table(link::Chirp chirp, Precision precision);

/// A table of pairs as one of `complex_t`, each of which holds so many successive entries.
Table in_lanes(Table pairs, Int lanes, Precision precision);

/// exp(-2 pi i e / modulus) is coarse[e >> shift] times 1 + fine[e mod 2^shift]. Held less 1, the
/// fine roots add next to no error.
struct RootTables {
  RootTables(Int modulus, Precision precision);

  int shift;
  Table coarse;
  Table fine;
};

/// For each element of a filter, its exponent as in root_table(), or `no_root` for a zero. Several
/// threads may ask at once.
using Exponents = std::function<Int(Int)>;
/// A std::optional is slow to return through a std::function.
constexpr Int no_root = -1;

/// The spectrum of a filter of rows * length roots, divided by that size. Frequency row + rows * k
/// is entry row * length + k. `prepare` runs when the table is filled.
Table spectrum_table(const std::string& key, Int rows, Int length, Parity parity, Int modulus,
                     Precision precision, std::function<Exponents()> prepare);

/// Adds a table to the end of `whole`, on a cache line of its own, and returns its first byte.
Int append(Table& whole, const Table& part);

}  // namespace fftsmith
