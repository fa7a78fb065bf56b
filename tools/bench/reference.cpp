#include "tools/bench/reference.hpp"

#include <algorithm>
#include <cmath>
#include <future>
#include <limits>
#include <map>
#include <mutex>

#include "tools/bench/expected.hpp"
#include "tools/bench/parallel.hpp"
#include "tools/bench/stored.hpp"
#include "tools/verify/reference.hpp"

namespace fftsmith::bench {
namespace {

/// A sample takes in members until it has this size, so that its error is not a matter of luck.
constexpr std::size_t sample_bytes = std::size_t{64} << 10;
/// Members above this size take long to transform, and only the first and the last are checked.
constexpr std::size_t large_member_bytes = std::size_t{8} << 20;
/// A result is read back in pieces of this many elements.
constexpr std::size_t piece_elements = std::size_t{1} << 22;

/// Of the numbers that round to a stored float16, the nearest to `ideal`. What is left between the
/// two is the error of the computation.
template <class Exact>
Exact unrounded(std::span<const std::byte> memory, std::size_t index, Exact ideal) {
  const auto [low, high] = verify::numbers_stored_as(
      Scalar::float16, verify::load(memory, {Scalar::float16, index}), false);
  return static_cast<Exact>(std::isnan(low) ? low : std::clamp<long double>(ideal, low, high));
}

/// The relative L2 error of the members that start `offset` bytes into the result.
template <class Exact>
double error_of(Workspace& workspace, const Transform& sample, std::size_t offset,
                const Expected<Exact>& expected) {
  const StoredElements output(verify::output_side(sample));
  const verify::Side& side = output.side;
  const std::size_t count = verify::product(side.lengths);
  std::vector<std::byte> stored;
  std::mutex sums;
  Exact difference = 0;
  Exact energy = 0;
  for (std::size_t start = 0; start < count; start += piece_elements) {
    const std::size_t length = std::min(piece_elements, count - start);
    const std::size_t origin = output.place(start);
    stored.resize((output.place(start + length - 1) + 1 - origin) * side.element_bytes());
    workspace.read(result_slot(sample), offset + origin * side.element_bytes(), stored);
    const auto actual = [&](std::size_t place, std::complex<Exact> ideal) -> std::complex<Exact> {
      if (side.type != Scalar::float16) return output.at<Exact>(stored, place);
      return {unrounded(stored, place * side.width(), ideal.real()),
              side.complex ? unrounded(stored, 2 * place + 1, ideal.imag()) : 0};
    };
    in_parallel(length, 1, [&](std::size_t first, std::size_t end) {
      Exact own_difference = 0;
      Exact own_energy = 0;
      for (std::size_t element = start + first; element < start + end; ++element) {
        const std::complex<Exact> ideal = expected.values.get()[element];
        own_difference += std::norm(actual(output.place(element) - origin, ideal) - ideal);
        own_energy += std::norm(ideal);
      }
      const std::scoped_lock lock(sums);
      difference += own_difference;
      energy += own_energy;
    });
  }
  if (std::isnan(difference)) return std::numeric_limits<double>::infinity();
  if (difference == 0) return 0;
  return static_cast<double>(std::sqrt(difference / std::max(energy, expected.least_energy)));
}

template <class Exact>
std::function<double(Workspace&)> transform_meter(const Problem& problem, const Signal& signal) {
  const Operands sides = operands(problem.transform);
  const std::size_t member_bytes = packed_bytes(sides.input, 1);
  Transform sample = problem.transform;
  sample.batch = std::clamp<std::size_t>(sample_bytes / member_bytes, 1, sample.batch);
  const auto expect_from = [&](std::size_t first) {
    return expect<Exact>(sample, problem.direction(), signal.bytes().subspan(first * member_bytes));
  };
  // By the first member of each sample.
  std::map<std::size_t, std::shared_future<Expected<Exact>>> expected;
  const std::size_t last = problem.transform.batch - sample.batch;
  for (const std::size_t first :
       {std::size_t{0}, member_bytes > large_member_bytes ? 0 : last / 2, last}) {
    if (!expected.contains(first))
      expected[first] = std::async(std::launch::async, expect_from, first);
  }
  for (const auto& [first, expectation] : expected) expectation.wait();

  return [sample, expected, output = sides.output](Workspace& workspace) {
    double worst = 0;
    for (const auto& [first, expectation] : expected) {
      worst = std::max(worst,
                       error_of(workspace, sample, packed_bytes(output, first), expectation.get()));
    }
    return worst;
  };
}

/// Judges a conversion whose output is packed.
class ConversionJudge {
 public:
  ConversionJudge(const Problem& problem, const Signal& signal)
      : problem_(problem),
        signal_(signal),
        in_(verify::input_side(problem.transform)),
        out_(verify::output_side(problem.transform)),
        count_(verify::product(out_.lengths)) {}

  double operator()(Workspace& workspace) const {
    const std::size_t length = std::min(count_, std::size_t{1} << 14);
    std::vector<std::byte> stored(length * out_.element_bytes());
    for (const std::size_t first : {std::size_t{0}, (count_ - length) / 2, count_ - length}) {
      for (std::size_t plane = 0; plane < out_.planes(); ++plane) {
        const std::size_t start = problem_.output_offset + plane * count_ + first;
        workspace.read(Workspace::output, start * out_.element_bytes(), stored);
        for (std::size_t i = 0; i < length * out_.width(); ++i) {
          const long double value = input(first + i / out_.width(), plane + i % out_.width());
          if (!is_stored_as(value, verify::load(stored, {out_.type, i}))) return 1;
        }
      }
    }
    return 0;
  }

 private:
  /// The real or the imaginary part of an element, counted in row-major order.
  [[nodiscard]] long double input(std::size_t element, std::size_t part) const {
    std::size_t place = problem_.input_offset;
    for (std::size_t axis = in_.lengths.size(); axis-- > 0; element /= in_.lengths[axis])
      place += element % in_.lengths[axis] * static_cast<std::size_t>(in_.strides[axis]);
    return value_at(signal_.bytes(), in_, place * in_.width() + part * (in_.planar ? count_ : 1));
  }

  [[nodiscard]] bool is_stored_as(long double value, verify::Bits bits) const {
    const long double number = value / out_.scale + out_.bias;
    if (out_.type == Scalar::boolean) return bits == (number != 0 ? 1 : 0);
    const bool is_exact = in_.scale == out_.scale && in_.bias == out_.bias;
    const long double size =
        std::abs(number) + std::abs(out_.bias) + std::abs(in_.bias * in_.scale / out_.scale);
    const long double slack =
        is_exact ? 0 : 4 * verify::epsilon_of(problem_.transform.precision) * size;
    const verify::Interval interval = verify::numbers_stored_as(out_.type, bits, true);
    // An integer's interval is open at the ends that are another integer.
    const long double stored = verify::number_in(out_.type, bits);
    if (is_exact && !verify::is_floating(out_.type))
      return number == stored || (interval.low < number && number < interval.high);
    return interval.low - slack <= number && number <= interval.high + slack;
  }

  Problem problem_;
  const Signal& signal_;
  verify::Side in_;
  verify::Side out_;
  std::size_t count_;
};

}  // namespace

Reference transform_reference(const Problem& problem, const Signal& signal) {
  const Transform& transform = problem.transform;
  const bool single = transform.precision == Precision::float32;
  // A peer may compute in the precision that it stores.
  const double epsilon =
      has_half_storage(transform) ? 0x1p-10 : verify::epsilon_of(transform.precision);
  return {.error = is_conversion(transform) ? ConversionJudge(problem, signal)
                   : single                 ? transform_meter<double>(problem, signal)
                                            : transform_meter<long double>(problem, signal),
          // A square has twice the relative error.
          .bound = verify::error_bound(transform) * (transform.quantity == Quantity::power ? 2 : 1),
          .limit = std::sqrt(epsilon)};
}

Reference copy_reference(const Transform& transform, const Signal& signal) {
  return {[bytes = pass_bytes(transform), &signal](Workspace& workspace) {
    std::vector<std::byte> sample(std::min(sample_bytes, bytes));
    for (const std::size_t offset : {std::size_t{0}, bytes - sample.size()}) {
      workspace.read(Workspace::output, offset, sample);
      if (!std::ranges::equal(sample, signal.bytes().subspan(offset, sample.size()))) return 1.0;
    }
    return 0.0;
  }};
}

}  // namespace fftsmith::bench
