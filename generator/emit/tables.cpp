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

/// In the next precision up.
Entries roots_of(Int modulus, Precision precision) {
  if (precision == Precision::float64) return UnitRoots<Exact>(modulus);
  return [roots = UnitRoots<double>(modulus)](Int k) { return ExactComplex(roots(k)); };
}

}  // namespace

Table complex_table(const std::string& key, Int count, Precision precision, Entries entry) {
  return prepared_table(key, count, precision, [entry = std::move(entry)] { return entry; });
}

Table index_table(const std::string& key, Int count, Int largest,
                  std::function<std::vector<Int>()> entries) {
  const bool narrow = largest <= std::numeric_limits<std::uint16_t>::max();
  return {key + (narrow ? " narrow" : " wide"), narrow ? "ushort" : "uint",
          count * (narrow ? 2 : 4), [=, entries = std::move(entries)] {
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

Table spectrum_table(const std::string& key, Int rows, Int length, Int modulus, Precision precision,
                     std::function<Exponents()> prepare) {
  return prepared_table(
      key, rows * length, precision, [=, prepare = std::move(prepare)]() -> Entries {
        const Entries filter = [roots = roots_of(modulus, precision),
                                exponents = prepare()](Int i) {
          const std::optional<Int> exponent = exponents(i);
          return exponent ? roots(*exponent) : ExactComplex{};
        };
        // In the next precision up.
        const auto transform =
            precision == Precision::float32 ? spectrum_in<double> : spectrum_in<Exact>;
        return [=, spectrum = transform(rows * length, filter)](Int i) {
          return spectrum(i / length + rows * (i % length));
        };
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
