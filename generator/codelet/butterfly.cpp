#include "generator/codelet/butterfly.hpp"

#include <algorithm>
#include <numeric>

namespace fftsmith {
namespace {

struct Value {
  Term re{};
  Term im{};

  bool operator==(const Value&) const = default;
  Value operator*(Exact constant) const { return {re * constant, im * constant}; }
  Value operator-() const { return {-re, -im}; }
  [[nodiscard]] Value conjugate() const { return {re, -im}; }
  [[nodiscard]] Value times_i() const { return {-im, re}; }
};

using Values = std::vector<Value>;

bool is_real(const Values& x) {
  return std::ranges::all_of(x, [](const Value& value) { return value.im.is_zero(); });
}

bool is_hermitian(const Values& x) {
  for (std::size_t i = 0; i < x.size(); ++i) {
    if (x[i] != x[(x.size() - i) % x.size()].conjugate()) return false;
  }
  return true;
}

/// The factor to transform first: a whole prime power if there are several, else 4 or the prime.
std::size_t first_factor(std::size_t n) {
  const std::vector<Int> primes = prime_factors(static_cast<Int>(n));
  const std::size_t prime = as_size(primes.front());
  if (primes.front() == primes.back()) return n % 4 == 0 && n > 4 ? n / 4 : n / prime;
  std::size_t power = prime;
  while (n % (power * prime) == 0) power *= prime;
  return power;
}

class Derivation {
 public:
  explicit Derivation(Graph& graph) : graph_(graph) {}

  Values dft(const Values& x) {
    if (x.size() == 1) return x;
    if (x.size() == 2) return {add(x[0], x[1]), add(x[0], -x[1])};
    const std::size_t rows = first_factor(x.size());
    return rows == 1 ? odd_prime(x) : composite(x, rows);
  }

 private:
  Value add(Value a, Value b) { return {graph_.add(a.re, b.re), graph_.add(a.im, b.im)}; }

  static ExactComplex root(std::size_t k, std::size_t n) {
    return unit_root(static_cast<Int>(k), static_cast<Int>(n));
  }

  /// Inputs j and n - j meet the same cosines and opposite sines, which halves the products.
  /// The cosines add up to -1/2, so the last sum can be taken from the others instead of being
  /// multiplied. That saves products, and a constant input gives exact zeros.
  Values odd_prime(const Values& x) {
    const std::size_t n = x.size();
    Values sums(n);
    Values differences(n);
    Values y(n, x[0]);
    for (std::size_t j = 1; 2 * j < n; ++j) {
      sums[j] = add(x[j], x[n - j]);
      differences[j] = add(x[j], -x[n - j]);
      y[0] = add(y[0], sums[j]);
    }
    const Value last = sums[n / 2];
    for (std::size_t j = 1; 2 * j < n; ++j) sums[j] = j == n / 2 ? Value{} : add(sums[j], -last);
    const Value base = add(x[0], last * Exact(-0.5));
    for (std::size_t k = 1; 2 * k < n; ++k) {
      Value even = base;
      Value odd;
      for (std::size_t j = 1; 2 * j < n; ++j) {
        even = add(even, sums[j] * root(j * k, n).real);
        odd = add(odd, differences[j] * root(j * k, n).imag);
      }
      y[k] = add(even, odd.times_i());
      y[n - k] = add(even, -odd.times_i());
    }
    return y;
  }

  /// Columns, then rows: by Good and Thomas if their lengths are coprime, which needs no twiddles,
  /// else by Cooley and Tukey. Columns or rows that symmetry implies are not computed.
  Values composite(const Values& x, std::size_t rows) {
    const std::size_t n = x.size();
    const std::size_t columns = n / rows;
    const bool coprime = std::gcd(rows, columns) == 1;
    const bool hermitian = is_hermitian(x);
    const bool real = is_real(x);

    std::vector<Values> matrix(rows, Values(columns));
    for (std::size_t j = 0; j < (hermitian ? columns / 2 + 1 : columns); ++j) {
      Values column(rows);
      for (std::size_t i = 0; i < rows; ++i) {
        column[i] = x[(i * columns + j * (coprime ? rows : 1)) % n];
      }
      column = dft(column);
      for (std::size_t k = 0; k < rows; ++k) {
        const ExactComplex w = root(coprime ? 0 : j * k, n);
        Value& value = matrix[k][j];
        value = add(column[k] * w.real, column[k].times_i() * w.imag);
        if (hermitian && 2 * j % columns == 0) value.im = {};
        if (hermitian) matrix[k][(columns - j) % columns] = value.conjugate();
      }
    }

    for (std::size_t k = 0; k < (real ? rows / 2 + 1 : rows); ++k) matrix[k] = dft(matrix[k]);
    const auto entry = [&](std::size_t k) {
      return matrix[k % rows][coprime ? k % columns : k / rows];
    };
    Values y(n);
    for (std::size_t k = 0; k < n; ++k) {
      const std::size_t opposite = (n - k) % n;
      const bool implied = real && std::pair(k % rows, k) > std::pair(opposite % rows, opposite);
      y[k] = implied ? entry(opposite).conjugate() : entry(k);
    }
    return y;
  }

  Graph& graph_;
};

Values inputs_of(std::size_t n, Symmetry symmetry) {
  Values x(n);
  for (std::size_t i = 0; i < n; ++i) {
    if (symmetry == Symmetry::real_input) {
      x[i] = {.re = Graph::input(i)};
    } else if (symmetry == Symmetry::real_output && 2 * i > n) {
      x[i] = x[n - i].conjugate();
    } else if (symmetry == Symmetry::real_output && 2 * i % n == 0) {
      x[i] = {.re = Graph::input(2 * i)};
    } else {
      x[i] = {Graph::input(2 * i), Graph::input(2 * i + 1)};
    }
  }
  return x;
}

}  // namespace

Butterfly derive_butterfly(Int radix, Symmetry symmetry) {
  const std::size_t n = as_size(radix);
  Butterfly butterfly{Graph(2 * n), {}};
  Values y = Derivation(butterfly.graph).dft(inputs_of(n, symmetry));
  if (symmetry == Symmetry::real_input) y.resize(n / 2 + 1);
  for (const Value& value : y) {
    butterfly.outputs.push_back(value.re);
    if (symmetry != Symmetry::real_output) butterfly.outputs.push_back(value.im);
  }
  return butterfly;
}

}  // namespace fftsmith
