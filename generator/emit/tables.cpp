#include "generator/emit/tables.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <iterator>
#include <limits>
#include <utility>

namespace fftsmith {
namespace {

using Bytes = std::vector<std::byte>;

/// What a table of `Scalar` is computed in: the next precision up.
template <class Scalar>
using Wider = std::conditional_t<std::is_same_v<Scalar, float>, double, Exact>;

template <class Stored>
void put(Bytes& bytes, Int index, Stored value) {
  std::memcpy(&bytes[as_size(index) * sizeof(Stored)], &value, sizeof(Stored));
}

template <class Stored, class Entry>
Bytes bytes_of(Int count, const Entry& entry) {
  Bytes bytes(as_size(count) * sizeof(Stored));
  for (Int i = 0; i < count; ++i) put(bytes, i, static_cast<Stored>(entry(i)));
  return bytes;
}

/// `fill` learns the precision from the type of its argument, a float or a double.
template <class Fill>
Table pair_table(const std::string& key, Int count, Precision precision, Fill fill) {
  return {key, "pair_t", count * complex_bytes(precision), [precision, fill = std::move(fill)] {
            return precision == Precision::float32 ? fill(0.0F) : fill(0.0);
          }};
}

template <class Scalar>
Bytes spectrum_bytes(Int rows, Int length, Parity parity, Int modulus, const Exponents& exponents) {
  using Real = Wider<Scalar>;
  const UnitRoots<Real> roots(modulus);
  const Real share = Real(1) / static_cast<Real>(rows * length);
  Bytes bytes(as_size(rows * length) * sizeof(Complex<Scalar>));
  const auto load = [&](Int i, std::span<Complex<Real>> run) {
    for (Complex<Real>& value : run) {
      const Int exponent = exponents(i++);
      value = exponent == no_root ? Complex<Real>{} : roots(exponent);
    }
  };
  const auto store = [&](Int i, std::span<const Complex<Real>> run) {
    for (const Complex<Real>& value : run) put(bytes, i++, Complex<Scalar>(value * share));
  };
  host_dft<Real>(rows, length, parity, load, store);
  return bytes;
}

}  // namespace

Table complex_table(const std::string& key, Int count, Precision precision,
                    std::function<ExactComplex(Int)> entry) {
  return pair_table(key, count, precision, [count, entry = std::move(entry)]<class Scalar>(Scalar) {
    return bytes_of<Complex<Scalar>>(count, entry);
  });
}

Table window_table(const std::vector<double>& weights, Precision precision) {
  std::string key = fmt::format("window of {}: ", weights.size());
  key.append(reinterpret_cast<const char*>(weights.data()), weights.size() * sizeof(double));
  return complex_table(key, std::ssize(weights), precision,
                       [weights](Int i) { return ExactComplex{weights[as_size(i)]}; });
}

Table envelope_table(const Framing& framing, const std::vector<double>* weights,
                     Precision precision) {
  std::vector<double> reciprocals =
      framing.envelope(weights != nullptr ? *weights : std::vector<double>{});
  // A sum can be 0 only where no sample lies.
  for (double& value : reciprocals) value = value > 0 ? 1 / value : 0;
  return window_table(reciprocals, precision);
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
  auto fill = [=, exponent = std::move(exponent)]<class Scalar>(Scalar) {
    using Stored = Complex<Scalar>;
    if (count < 256)
      return bytes_of<Stored>(count, [&](Int i) { return unit_root(exponent(i), modulus); });
    const UnitRoots<Wider<Scalar>> roots(modulus);
    return bytes_of<Stored>(count, [&](Int i) { return roots(exponent(i)); });
  };
  return pair_table(key, count, precision, std::move(fill));
}

Table chirp_table(link::Chirp chirp, Precision precision) {
  const Int modulus = 2 * chirp.length;
  return root_table(fmt::format("chirp {} {}", chirp.count, chirp.length), chirp.count, modulus,
                    precision, [=](Int n) { return multiply_mod(n, n, modulus); });
}

Table in_lanes(Table pairs, Int lanes, Precision precision) {
  const Int size = scalar_bytes(precision);
  return {fmt::format("{} in {} lanes", pairs.key, lanes), "complex_t", pairs.bytes,
          [=, fill = std::move(pairs.fill)] {
            const Bytes from = fill();
            Bytes to(from.size());
            for (Int i = 0; i < std::ssize(from) / size; ++i) {
              const Int within = i % (2 * lanes);
              const Int place = i - within + within % 2 * lanes + within / 2;
              std::memcpy(&to[as_size(place * size)], &from[as_size(i * size)], as_size(size));
            }
            return to;
          }};
}

RootTables::RootTables(Int modulus, Precision precision)
    : shift(static_cast<int>(std::bit_width(as_size(modulus))) / 2) {
  const Int step = Int{1} << shift;
  coarse = root_table(fmt::format("coarse roots {}", modulus), ceil_div(modulus, step), modulus,
                      precision, [=](Int i) { return i * step; });
  fine =
      pair_table(fmt::format("fine roots {}", modulus), step, precision, [=]<class Scalar>(Scalar) {
        const UnitRoots<Exact> roots(modulus);
        return bytes_of<Complex<Scalar>>(step, [&](Int i) { return roots(i) - ExactComplex{1}; });
      });
}

Table spectrum_table(const std::string& key, Int rows, Int length, Parity parity, Int modulus,
                     Precision precision, std::function<Exponents()> prepare) {
  auto fill = [=, prepare = std::move(prepare)]<class Scalar>(Scalar) {
    return spectrum_bytes<Scalar>(rows, length, parity, modulus, prepare());
  };
  return pair_table(key, rows * length, precision, std::move(fill));
}

Int append(Table& whole, const Table& part) {
  const Int start = round_up(whole.bytes, 128);
  whole.key += part.key + "; ";
  whole.bytes = start + part.bytes;
  whole.fill = [start, before = std::move(whole.fill), after = part.fill] {
    Bytes bytes = before ? before() : Bytes{};
    bytes.resize(as_size(start));
    std::ranges::copy(after(), std::back_inserter(bytes));
    return bytes;
  };
  return start;
}

}  // namespace fftsmith
