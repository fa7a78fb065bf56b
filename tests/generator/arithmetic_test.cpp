// Number theory, roots of unity, tables and butterflies, each against its definition.

#include <algorithm>
#include <array>
#include <cstring>
#include <limits>
#include <map>
#include <numbers>
#include <random>

#include "generator/codelet/print.hpp"
#include "generator/emit/tables.hpp"
#include "tests/support/catch.hpp"

namespace fftsmith::test {
namespace {

using Ints = std::vector<Int>;
using Signal = std::vector<ExactComplex>;

/// Far beyond a double, and beyond any long double but a 128-bit one.
constexpr double epsilon = 0x1p-85;
constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

double distance(ExactComplex a, ExactComplex b) {
  const Complex<double> difference(a - b);
  return std::hypot(difference.real, difference.imag);
}

template <class Predicate>
Ints numbers_where(Int low, Int high, Predicate holds) {
  Ints found;
  for (Int n = low; n <= high; ++n) {
    if (holds(n)) found.push_back(n);
  }
  return found;
}

Signal direct_dft(const Signal& x) {
  const Int n = std::ssize(x);
  Signal y(x.size());
  for (Int k = 0; k < n; ++k) {
    for (Int j = 0; j < n; ++j) y[as_size(k)] = y[as_size(k)] + x[as_size(j)] * unit_root(j * k, n);
  }
  return y;
}

Signal random_signal(Int length) {
  std::mt19937 engine(static_cast<unsigned>(length));
  std::uniform_real_distribution<double> part(-1, 1);
  Signal x(as_size(length));
  for (ExactComplex& value : x) value = {part(engine), part(engine)};
  return x;
}

/// Real parts alone, or real and imaginary parts by turns.
std::vector<Exact> scalars_of(const Signal& x, bool real) {
  std::vector<Exact> scalars;
  for (const ExactComplex& value : x) {
    scalars.push_back(value.real);
    if (!real) scalars.push_back(value.imag);
  }
  return scalars;
}

double relative_error(const std::vector<Exact>& result, const std::vector<Exact>& expected) {
  REQUIRE(result.size() == expected.size());
  double error = 0;
  double size = 0;
  for (std::size_t i = 0; i < result.size(); ++i) {
    error = std::hypot(error, static_cast<double>(result[i] - expected[i]));
    size = std::hypot(size, static_cast<double>(expected[i]));
  }
  return error / size;
}

template <class Value>
void impose(Parity parity, std::vector<Value>& x) {
  if (parity == Parity::none) return;
  for (std::size_t n = 1; 2 * n < x.size(); ++n) x[x.size() - n] = x[n];
}

/// In the order of the frequencies.
template <class Real>
Signal host_dft_of(const Signal& x, Int rows, Parity parity) {
  const Int length = std::ssize(x) / rows;
  Signal y(x.size(), {not_a_number});
  const auto load = [&](Int i, std::span<Complex<Real>> run) {
    for (Complex<Real>& value : run) value = Complex<Real>(x[as_size(i++)]);
  };
  const auto store = [&](Int i, std::span<const Complex<Real>> run) {
    for (const Complex<Real>& value : run) {
      y[as_size(i / length + i % length * rows)] = ExactComplex(value);
      ++i;
    }
  };
  host_dft<Real>(rows, length, parity, load, store);
  return y;
}

/// Entry `i` must be `expected`, rounded once. `size` is that of a typical entry.
template <class Scalar>
void expect_entry(const std::vector<std::byte>& table, Int i, ExactComplex expected, double size) {
  CAPTURE(i, sizeof(Scalar));
  std::array<Scalar, 2> entry{};
  std::memcpy(entry.data(), &table.at(as_size(i) * sizeof(entry)), sizeof(entry));
  const double rounding = distance(ExactComplex(Complex<Scalar>(expected)), expected);
  const double slack = size * std::numeric_limits<Scalar>::epsilon() * 0x1p-20;
  REQUIRE(distance({entry[0], entry[1]}, expected) <= rounding + slack);
}

/// Inputs that are not given are NaN, so that reading one spoils the result.
void expect_butterfly(Int radix, Symmetry symmetry, std::vector<Exact> inputs,
                      const std::vector<Exact>& expected) {
  CAPTURE(radix);
  const Butterfly butterfly = derive_butterfly(radix, symmetry);
  const Graph& graph = butterfly.graph;
  const std::vector<Term>& outputs = butterfly.outputs;
  inputs.resize(graph.inputs(), not_a_number);
  std::map<std::size_t, Exact> values;
  for (std::size_t node = 0; node < inputs.size(); ++node) values[node] = inputs[node];
  const auto value_of = [&](Term term) { return values[term.node] * term.factor; };
  for (const std::size_t node : graph.sums_behind(outputs))
    values[node] = values[graph.sum(node).first] + value_of(graph.sum(node).second);
  std::vector<Exact> results(outputs.size());
  std::ranges::transform(outputs, results.begin(), value_of);
  CHECK(relative_error(results, expected) < 16 * epsilon);
}

/// Additions, fused multiply-adds and lone multiplications.
std::size_t operations(Int radix, Symmetry symmetry = Symmetry::none) {
  const auto [graph, outputs] = derive_butterfly(radix, symmetry);
  const auto is_scaled = [](Term term) { return !term.is_zero() && abs(term.factor) != 1; };
  return graph.sums_behind(outputs).size() + as_size(std::ranges::count_if(outputs, is_scaled));
}

}  // namespace

TEST_CASE("Factors and divisors agree with trial division") {
  for (Int n = 1; n <= 1000; ++n) {
    CAPTURE(n);
    REQUIRE(divisors(n) == numbers_where(1, n, [&](Int d) { return n % d == 0; }));
    const Ints primes = prime_factors(n);
    REQUIRE(product(primes) == n);
    REQUIRE(std::ranges::is_sorted(primes));
    REQUIRE(std::ranges::all_of(primes, [](Int p) { return divisors(p).size() == 2; }));
  }
  CHECK(prime_factors((Int{1} << 32) + 1) == Ints{641, 6700417});
  CHECK(largest_prime_factor((Int{1} << 44) - 17) == (Int{1} << 44) - 17);
  CHECK(largest_prime_factor(1) == 1);
}

TEST_CASE("Smooth numbers are listed in order and in full") {
  CHECK(smooth_numbers(7, 20, {2, 3, 5}) == Ints{8, 9, 10, 12, 15, 16, 18, 20});
  CHECK(smooth_numbers(100, 5000, {2, 3, 5, 7, 11, 13}) == numbers_where(100, 5000, is_smooth));
  CHECK(smooth_numbers(1, std::numeric_limits<Int>::max(), {2}).size() == 63);
}

TEST_CASE("Modular products do not overflow") {
  constexpr Int modulus = (Int{1} << 61) - 1;
  CHECK(multiply_mod(modulus - 1, modulus - 1, modulus) == 1);
  CHECK(multiply_mod(Int{1} << 40, Int{1} << 40, modulus) == 1 << 19);
  // (m - a)(m - b) is ab modulo m, for a modulus of any width.
  for (int bits = 8; bits < 63; ++bits) {
    const Int m = (Int{1} << bits) + 5;
    CHECK(multiply_mod(m - 13, m - 17, m) == 221);
  }
}

TEST_CASE("A generator's powers are every residue once") {
  CHECK(generator_powers(7) == Ints{1, 3, 2, 6, 4, 5});
  for (const Int prime : {3, 29, 191, 409, 65537}) {
    Ints powers = generator_powers(prime);
    std::ranges::sort(powers);
    CHECK(powers == numbers_where(1, prime - 1, [](Int /*n*/) { return true; }));
  }
}

TEST_CASE("Cycle leaders are the least of each cycle that moves") {
  for (const Int squares : {2, 3, 5, 6, 30}) {
    for (const Int side : {2, 3, 16, 45}) {
      CAPTURE(squares, side);
      const Int modulus = squares * side - 1;
      const auto leads = [&](Int first) {
        Int k = first * side % modulus;
        if (k == first) return false;
        while (k > first) k = k * side % modulus;
        return k == first;
      };
      CHECK(cycle_leaders(side, modulus) == numbers_where(1, modulus - 1, leads));
    }
  }
}

TEST_CASE("Roots of unity are accurate and exactly symmetric") {
  for (const Int n : Ints{1, 2, 7, 8, 360, 1000003, Int{1} << 26}) {
    const UnitRoots<Exact> roots(n);
    for (Int k = 0; k < n; k += n / 101 + 1) {
      CAPTURE(n, k);
      const double angle = -2 * std::numbers::pi * as_real(k) / as_real(n);
      REQUIRE(distance(unit_root(k, n), {std::cos(angle), std::sin(angle)}) < 2e-15);
      REQUIRE(distance(roots(k), unit_root(k, n)) < 4 * epsilon);
      REQUIRE(unit_root(-k, n) == unit_root(k, n).conjugate());
      REQUIRE(unit_root(3 * k, 3 * n) == unit_root(k, n));
      REQUIRE(unit_root(4 * k + n, 4 * n) == unit_root(k, n) * ExactComplex{0, -1});
    }
  }
  CHECK(unit_root(0, 5) == ExactComplex{1, 0});
  // From series in 60 decimal digits.
  CHECK(distance(unit_root(1, 7), {{0x1.3f3a0e28bedd1p-1, 0x1.b2fbc2cf229dcp-55},
                                   {-0x1.904c37505de4bp-1, -0x1.766b339d009ffp-58}}) < 0x1p-95);
  CHECK(distance(unit_root(124999, 1000003), {{0x1.6a0ab3632b65ep-1, 0x1.ab5249bee2d02p-55},
                                              {-0x1.6a09196c4804bp-1, 0x1.5c5ed340abf58p-55}}) <
        0x1p-95);
  CHECK(unit_root(1, 8).real == -unit_root(1, 8).imag);
}

TEST_CASE("The host's DFT equals the direct sum") {
  const Parity parity = GENERATE(Parity::none, Parity::even);
  for (const Int size : {1, 2, 13, 64, 121, 150, 210, 4 * 59}) {
    Signal x = random_signal(size);
    impose(parity, x);
    const std::vector<Exact> expected = scalars_of(direct_dft(x), false);
    const auto error = [&](const Signal& y) {
      return relative_error(scalars_of(y, false), expected);
    };
    for (const Int rows : divisors(size)) {
      CAPTURE(parity, size, rows);
      CHECK(error(host_dft_of<Exact>(x, rows, parity)) < 16 * epsilon);
      CHECK(error(host_dft_of<double>(x, rows, parity)) < 0x1p-50);
    }
  }
}

TEST_CASE("A table of roots is rounded once") {
  constexpr Int modulus = 2 * 1009;
  const auto square = [](Int n) { return n * n % modulus; };
  for (const Int count : {100, 1009}) {
    const auto floats = root_table("", count, modulus, Precision::float32, square).fill();
    const auto doubles = root_table("", count, modulus, Precision::float64, square).fill();
    for (Int i = 0; i < count; ++i) {
      expect_entry<float>(floats, i, unit_root(i * i, modulus), 1);
      expect_entry<double>(doubles, i, unit_root(i * i, modulus), 1);
    }
  }
}

TEST_CASE("A spectrum's table is the direct sum, rounded once") {
  constexpr Int modulus = 101;
  const Parity parity = GENERATE(Parity::none, Parity::even);
  // The last is long enough for several threads.
  for (const auto& shape : {std::pair<Int, Int>{1, 58}, {12, 35}, {315, 448}}) {
    const Int rows = shape.first, length = shape.second, size = rows * length;
    CAPTURE(parity, rows, length);
    std::mt19937 engine(static_cast<unsigned>(size));
    const auto below = [&](Int limit) { return static_cast<Int>(engine() % as_size(limit)); };
    Ints exponents(as_size(size));
    for (Int& exponent : exponents) exponent = below(4) == 0 ? no_root : below(modulus);
    impose(parity, exponents);
    const auto prepare = [&] { return [&](Int n) { return exponents[as_size(n)]; }; };
    const auto table = [&](Precision precision) {
      return spectrum_table("", rows, length, parity, modulus, precision, prepare).fill();
    };
    const auto floats = table(Precision::float32), doubles = table(Precision::float64);

    const UnitRoots<Exact> filter(modulus), roots(size);
    for (int sample = 0; sample < 20; ++sample) {
      const Int row = below(rows), k = below(length);
      ExactComplex sum;
      for (Int n = 0; n < size; ++n) {
        const Int exponent = exponents[as_size(n)];
        if (exponent != no_root) sum = sum + filter(exponent) * roots(n * (row + rows * k) % size);
      }
      const ExactComplex expected = sum * (Exact(1) / size);
      expect_entry<float>(floats, row * length + k, expected, 1 / std::sqrt(size));
      expect_entry<double>(doubles, row * length + k, expected, 1 / std::sqrt(size));
    }
  }
}

TEST_CASE("Complex butterflies equal the direct sum") {
  for (Int radix = 1; radix <= 64; ++radix) {
    const Signal x = random_signal(radix);
    expect_butterfly(radix, Symmetry::none, scalars_of(x, false), scalars_of(direct_dft(x), false));
  }
}

TEST_CASE("Butterflies of reals give the lower half of the spectrum") {
  for (Int radix = 1; radix <= 64; ++radix) {
    const std::vector<Exact> reals = scalars_of(random_signal(radix), true);
    Signal x;
    for (const Exact real : reals) x.push_back({real});
    Signal half = direct_dft(x);
    half.resize(as_size(radix / 2 + 1));
    expect_butterfly(radix, Symmetry::real_input, reals, scalars_of(half, false));
  }
}

TEST_CASE("Butterflies to reals read only what a real signal's spectrum can hold") {
  for (Int radix = 1; radix <= 64; ++radix) {
    const std::size_t n = as_size(radix);
    Signal x = random_signal(radix);
    std::vector<Exact> half;
    for (std::size_t k = 0; k <= n / 2; ++k) {
      const bool is_real = 2 * k % n == 0;
      half.push_back(x[k].real);
      half.push_back(is_real ? not_a_number : x[k].imag);
      x[(n - k) % n] = is_real ? ExactComplex{x[k].real} : x[k].conjugate();
    }
    expect_butterfly(radix, Symmetry::real_output, half, scalars_of(direct_dft(x), true));
  }
}

TEST_CASE("Butterflies take no more operations than the best known with fused multiply-add") {
  const std::vector<std::pair<Int, std::size_t>> known{{1, 0},  {2, 4},  {3, 12}, {4, 16},  {5, 32},
                                                       {6, 36}, {7, 60}, {8, 52}, {16, 144}};
  for (const auto& [radix, count] : known) {
    INFO("radix " << radix);
    CHECK(operations(radix) <= count);
  }
}

TEST_CASE("Real butterflies take about half the operations of complex ones") {
  for (Int radix = 2; radix <= 64; ++radix) {
    CAPTURE(radix);
    CHECK(2 * operations(radix, Symmetry::real_input) <= operations(radix));
    CHECK(2 * operations(radix, Symmetry::real_output) <= operations(radix));
  }
}

TEST_CASE("Over several uses, a constant's rounding errors come to half a place at most") {
  for (Int k = 1; k < 50; ++k) {
    // Between 1/2 and 1, a float's last place is 2^-24.
    const Exact constant = unit_root(k, 300).real;
    CHECK(dithered(constant, 0, Precision::float32) == static_cast<float>(constant));
    Exact error = 0;
    for (int dither = 0; dither < 4; ++dither) {
      error = error + dithered(constant, dither, Precision::float32) - constant;
      CHECK(abs(error) <= 0x1p-25);
    }
  }
}

TEST_CASE("Literals are the shortest that read back as the rounded value") {
  CHECK(literal(2, Precision::float32) == "2.0f");
  CHECK(literal(Exact(-1) / 10, Precision::float64) == "-0.1");
  CHECK(literal(Exact(1) / 3, Precision::float32) == "0.33333334f");
  CHECK(literal(Exact(1) / 3, Precision::float64) == "0.3333333333333333");
  CHECK(literal(1e-20, Precision::float32) == "1e-20f");
  CHECK(literal(-1e300, Precision::float32) == "-INFINITY");
}

}  // namespace fftsmith::test
