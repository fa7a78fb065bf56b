#include "generator/model/host_dft.hpp"

#include <algorithm>
#include <array>
#include <future>
#include <thread>

#include "generator/model/roots.hpp"

namespace fftsmith {
namespace {

/// Columns that are transformed side by side, to use whole cache lines.
constexpr Int strip_width = 8;
/// Fewer would not repay starting a thread.
constexpr Int elements_per_thread = 1 << 15;

/// Writes to `y` the DFT of `x`, whose size is 2, 4 or odd. `roots` are those of that size.
template <class Values>
inline void butterfly(const Values& x, const Values& roots, typename Values::pointer y,
                      Int stride) {
  const std::size_t radix = x.size();
  const auto put = [&](std::size_t k, auto value) { y[k * as_size(stride)] = value; };
  if (radix == 2) {
    put(0, x[0] + x[1]);
    put(1, x[0] - x[1]);
  } else if (radix == 4) {
    const auto a = x[0] + x[2], b = x[1] + x[3];
    const auto c = x[0] - x[2], d = (x[1] - x[3]).times_i();
    put(0, a + b);
    put(1, c - d);
    put(2, a - b);
    put(3, c + d);
  } else {
    auto sum = x[0];
    for (std::size_t k = 1; 2 * k < radix; ++k) {
      sum = sum + (x[k] + x[radix - k]);
      auto cosines = x[0] + (x[1] + x[radix - 1]) * roots[k].real;
      auto sines = (x[1] - x[radix - 1]) * roots[k].imag;
      for (std::size_t n = 2; 2 * n < radix; ++n) {
        cosines = cosines + (x[n] + x[radix - n]) * roots[n * k % radix].real;
        sines = sines + (x[n] - x[radix - n]) * roots[n * k % radix].imag;
      }
      put(k, cosines + sines.times_i());
      put(radix - k, cosines - sines.times_i());
    }
    put(0, sum);
  }
}

/// Stockham's DFT, for lines that fit in a cache.
template <class Real>
class LineDft {
 public:
  using Line = std::vector<Complex<Real>>;

  /// `roots` are of order length * stride.
  LineDft(Int length, const UnitRoots<Real>& roots, Int stride) : roots_(as_size(length)) {
    for (Int k = 0; 2 * k <= length; ++k) {
      roots_[as_size(k)] = roots(k * stride);
      if (k > 0) roots_[as_size(length - k)] = roots_[as_size(k)].conjugate();
    }
    for (; length % 4 == 0; length /= 4) radices_.push_back(4);
    for (const Int prime : prime_factors(length)) radices_.push_back(prime);
  }

  /// `lines` may hold several, interleaved.
  void operator()(Line& lines, Line& spare) const {
    spare.resize(lines.size());
    Int done = 1;
    for (const Int radix : radices_) {
      const auto run = [&](auto x) { pass(std::move(x), done, lines, spare); };
      if (radix == 2) run(Registers<2>{});
      if (radix == 3) run(Registers<3>{});
      if (radix == 4) run(Registers<4>{});
      if (radix == 5) run(Registers<5>{});
      if (radix == 7) run(Registers<7>{});
      if (radix > 7) run(Line(as_size(radix)));
      lines.swap(spare);
      done *= radix;
    }
  }

 private:
  /// A size that the compiler knows, so that it unrolls the butterfly.
  template <std::size_t radix>
  using Registers = std::array<Complex<Real>, radix>;

  /// `from` holds `done` frequencies of each subsequence. `x` is room for one butterfly.
  template <class Values>
  void pass(Values x, Int done, const Line& from, Line& to) const {
    const Int radix = std::ssize(x);
    const Int rest = std::ssize(from) / done / radix;
    const auto fill = [&](Values& powers, Int exponent) {
      for (Int r = 0; r < radix; ++r) powers[as_size(r)] = roots_[as_size(r * exponent)];
    };
    Values roots = x, twiddles = x;
    fill(roots, std::ssize(roots_) / radix);
    const Int step = std::ssize(roots_) / radix / done;
    for (Int k = 0; k < done; ++k) {
      fill(twiddles, k * step);
      for (Int j = 0; j < rest; ++j) {
        const Complex<Real>* first = &from[as_size(k * radix * rest + j)];
        x[0] = *first;
        for (Int r = 1; r < radix; ++r) {
          const Complex<Real> value = first[r * rest];
          x[as_size(r)] = k == 0 ? value : value * twiddles[as_size(r)];
        }
        butterfly(x, roots, &to[as_size(k * rest + j)], done * rest);
      }
    }
  }

  Line roots_;
  std::vector<Int> radices_;
};

/// Calls work(begin, end) on parts of [0, count), on as many cores as the `elements` in all merit.
void in_parallel(Int count, Int elements, const std::function<void(Int, Int)>& work) {
  static const Int cores = std::max(std::thread::hardware_concurrency(), 1U);
  const Int parts = std::clamp<Int>(elements / elements_per_thread, 1, std::min(cores, count));
  std::vector<std::future<void>> others;
  for (Int part = 1; part < parts; ++part)
    others.push_back(std::async(work, count * part / parts, count * (part + 1) / parts));
  work(0, count / parts);
  for (std::future<void>& other : others) other.get();
}

}  // namespace

// The four-step algorithm without its transpose: columns, twiddles, rows.
template <class Real>
void host_dft(Int rows, Int length, Parity parity, const RunAccess<Complex<Real>>& load,
              const RunAccess<const Complex<Real>>& store) {
  using Line = std::vector<Complex<Real>>;
  const bool is_even = parity == Parity::even;
  const Int columns = is_even ? length / 2 + 1 : length;
  const UnitRoots<Real> roots(rows * length);
  const LineDft<Real> column_dft(rows, roots, length);
  const LineDft<Real> row_dft(length, roots, rows);
  Line matrix(as_size(rows * columns));
  const auto at = [&](Int row, Int column) { return &matrix[as_size(row * columns + column)]; };

  in_parallel(columns, rows * columns, [&](Int begin, Int end) {
    Line strip, spare;
    for (Int first = begin; first < end; first += strip_width) {
      const Int width = std::min(strip_width, end - first);
      strip.resize(as_size(rows * width));
      const auto run = [&](Int row) {
        return std::span(&strip[as_size(row * width)], as_size(width));
      };
      for (Int row = 0; row < rows; ++row) load(row * length + first, run(row));
      column_dft(strip, spare);
      for (Int row = 0; row < rows; ++row) std::ranges::copy(run(row), at(row, first));
    }
  });

  in_parallel(is_even ? rows / 2 + 1 : rows, rows * columns, [&](Int begin, Int end) {
    Line line(as_size(length)), spare;
    for (Int row = begin; row < end; ++row) {
      // Of an even signal, column -c at this row is column c at the opposite one.
      const Int opposite = (rows - row) % rows;
      std::copy_n(at(row, 0), columns, line.begin());
      for (Int c = columns; c < length; ++c) line[as_size(c)] = *at(opposite, length - c);
      for (Int c = 1; row > 0 && c < columns; ++c) {
        const Complex<Real> twiddle = roots(row * c);
        line[as_size(c)] *= twiddle;
        if (length - c >= columns) line[as_size(length - c)] *= twiddle.conjugate();
      }
      row_dft(line, spare);
      store(row * length, line);
      if (is_even && opposite != row) {
        std::ranges::reverse(line);
        store(opposite * length, line);
      }
    }
  });
}

template void host_dft(Int, Int, Parity, const RunAccess<Complex<double>>&,
                       const RunAccess<const Complex<double>>&);
template void host_dft(Int, Int, Parity, const RunAccess<ExactComplex>&,
                       const RunAccess<const ExactComplex>&);

}  // namespace fftsmith
