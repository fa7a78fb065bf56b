#include "generator/emit/tables.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <iterator>
#include <limits>

namespace fftsmith {
namespace {

template <class Stored, class Entry>
std::vector<std::byte> bytes_of(Int count, const Entry& entry) {
  std::vector<std::byte> bytes(as_size(count) * sizeof(Stored));
  for (Int i = 0; i < count; ++i) {
    const auto value = static_cast<Stored>(entry(i));
    std::memcpy(&bytes[as_size(i) * sizeof(Stored)], &value, sizeof(Stored));
  }
  return bytes;
}

using Entries = std::function<ExactComplex(Int)>;

/// `prepare` runs when the table is filled and returns the function of its entries.
Table prepared_table(const std::string& key, Int count, Precision precision,
                     std::function<Entries()> prepare) {
  return {key, "pair_t", count * complex_bytes(precision), [=, prepare = std::move(prepare)] {
            return precision == Precision::float32 ? bytes_of<Complex<float>>(count, prepare())
                                                   : bytes_of<Complex<double>>(count, prepare());
          }};
}

template <class Real>
Entries spectrum_in(Int size, const Entries& filter) {
  std::vector<Complex<Real>> values(as_size(size));
  for (Int i = 0; i < size; ++i) values[as_size(i)] = Complex<Real>(filter(i));
  return
      [spectrum = host_dft(std::move(values)), share = Real(1) / static_cast<Real>(size)](Int k) {
        return ExactComplex{spectrum[as_size(k)].real * share, spectrum[as_size(k)].imag * share};
      };
}

// These two compute in the next precision up.
Entries roots_of(Int modulus, Precision precision) {
  if (precision == Precision::float64) return UnitRoots<Exact>(modulus);
  return [roots = UnitRoots<double>(modulus)](Int k) { return ExactComplex(roots(k)); };
}

Entries spectrum_of(Int size, Precision precision, const Entries& filter) {
  return precision == Precision::float32 ? spectrum_in<double>(size, filter)
                                         : spectrum_in<Exact>(size, filter);
}

}  // namespace

Table complex_table(const std::string& key, Int count, Precision precision, Entries entry) {
  return prepared_table(key, count, precision, [entry = std::move(entry)] { return entry; });
}

Table index_table(const std::string& key, Int count, Int largest,
                  std::function<std::vector<Int>()> entries) {
  const bool narrow = largest <= std::numeric_limits<std::uint16_t>::max();
  return {key, narrow ? "ushort" : "uint", count * (narrow ? 2 : 4),
          [=, entries = std::move(entries)] {
            const auto entry = [values = entries()](Int i) { return values[as_size(i)]; };
            return narrow ? bytes_of<std::uint16_t>(count, entry)
                          : bytes_of<std::uint32_t>(count, entry);
          }};
}

Table root_table(const std::string& key, Int count, Int modulus, Precision precision,
                 std::function<Int(Int)> exponent) {
  return prepared_table(key, count, precision, [=, exponent = std::move(exponent)]() -> Entries {
    if (count < 256) return [=](Int i) { return unit_root(exponent(i), modulus); };
    return [=, roots = roots_of(modulus, precision)](Int i) { return roots(exponent(i)); };
  });
}

Table chirp_spectrum(ChirpFilter filter, Int rows, Int length, Precision precision) {
  const Int size = rows * length;
  const std::string key = fmt::format("chirp spectrum {} {} {} {} {}", filter.length, filter.inputs,
                                      filter.outputs, rows, length);
  return prepared_table(key, size, precision, [=]() -> Entries {
    const Entries roots = roots_of(2 * filter.length, precision);
    Entries spectrum = spectrum_of(size, precision, [&](Int i) {
      const Int n = i < filter.outputs ? i : size - i;
      const bool is_used = i < filter.outputs || n < filter.inputs;
      return is_used ? roots(multiply_mod(n, n, 2 * filter.length)).conjugate() : ExactComplex{};
    });
    return [=, spectrum = std::move(spectrum)](Int i) {
      return spectrum(i / length + rows * (i % length));
    };
  });
}

Table rader_spectrum(Int prime, bool mirrored, Precision precision) {
  const Int size = prime - 1;
  return prepared_table(fmt::format("rader spectrum {} {}", prime, mirrored), size, precision, [=] {
    const std::vector<Int> powers = generator_powers(prime);
    const Entries roots = roots_of(prime, precision);
    return spectrum_of(size, precision, [&](Int m) {
      return roots(powers[as_size(mirrored ? m : (size - m) % size)]);
    });
  });
}

Int append(Table& whole, const Table& part) {
  const Int start = round_up(whole.bytes, 128);
  whole.key += part.key + "; ";
  whole.bytes = start + part.bytes;
  whole.fill = [start, before = std::move(whole.fill), after = part.fill] {
    std::vector<std::byte> bytes = before ? before() : std::vector<std::byte>{};
    bytes.resize(as_size(start));
    std::ranges::copy(after(), std::back_inserter(bytes));
    return bytes;
  };
  return start;
}

}  // namespace fftsmith
