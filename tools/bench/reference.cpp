#include "tools/bench/reference.hpp"

#include <algorithm>
#include <cmath>
#include <future>
#include <map>

#include "tools/verify/reference.hpp"

namespace fftsmith::bench {
namespace {

/// A sample takes in members until it has this size, so that its error is not a matter of luck.
constexpr std::size_t sample_bytes = std::size_t{64} << 10;
/// Members above this size take long to transform, and only the first and the last are checked.
constexpr std::size_t large_member_bytes = std::size_t{8} << 20;

long double value_at(std::span<const std::byte> memory, const verify::Side& side,
                     std::size_t index) {
  return (verify::number_in(side.type, verify::load(memory, {side.type, index})) - side.bias) *
         side.scale;
}

template <class Exact>
verify::Values<Exact> values_in(std::span<const std::byte> memory, const verify::Side& side) {
  verify::Values<Exact> values;
  values.reserve(verify::product(side.lengths));
  for (const std::size_t place : side.places(0)) {
    values.emplace_back(
        static_cast<Exact>(value_at(memory, side, place * side.width())),
        static_cast<Exact>(side.complex ? value_at(memory, side, 2 * place + 1) : 0));
  }
  return values;
}

template <class Exact>
std::function<double(Workspace&)> transform_meter(const Problem& problem, const Signal& signal) {
  const Operands sides = operands(problem.transform);
  const std::size_t member_bytes = packed_bytes(sides.input, 1);
  Transform sample = problem.transform;
  sample.batch = std::clamp<std::size_t>(sample_bytes / member_bytes, 1, sample.batch);
  const auto expect = [&](std::size_t first) {
    auto input =
        values_in<Exact>(signal.bytes().subspan(first * member_bytes), verify::input_side(sample));
    if (!sample.filter)
      return verify::expect_transform(sample, problem.direction(), std::move(input));
    return verify::expect_convolution(
        sample, std::move(input),
        values_in<Exact>(filter_for(sample), verify::filter_side(sample)));
  };
  // By the first member of each sample.
  std::map<std::size_t, std::shared_future<verify::Expectation<Exact>>> expected;
  const std::size_t last = problem.transform.batch - sample.batch;
  for (const std::size_t first :
       {std::size_t{0}, member_bytes > large_member_bytes ? 0 : last / 2, last}) {
    if (!expected.contains(first)) expected[first] = std::async(std::launch::async, expect, first);
  }
  for (const auto& [first, expectation] : expected) expectation.wait();

  return [sample, expected, output = sides.output](Workspace& workspace) {
    std::vector<std::byte> stored(packed_bytes(output, sample.batch));
    double worst = 0;
    for (const auto& [first, expectation] : expected) {
      workspace.read(result_slot(sample), packed_bytes(output, first), stored);
      const auto actual = values_in<Exact>(stored, verify::output_side(sample));
      const auto& [values, least_energy] = expectation.get();
      worst = std::max(worst, verify::relative_error(actual, values, least_energy));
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
  return {.error = is_conversion(transform) ? ConversionJudge(problem, signal)
                   : single                 ? transform_meter<double>(problem, signal)
                                            : transform_meter<long double>(problem, signal),
          .bound = verify::error_bound(transform),
          .limit = std::sqrt(verify::epsilon_of(transform.precision))};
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
