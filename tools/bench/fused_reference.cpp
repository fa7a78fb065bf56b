// The references for work other than a plain transform.

#include <algorithm>
#include <cmath>
#include <map>

#include "tools/bench/geometry.hpp"
#include "tools/bench/reference.hpp"
#include "tools/verify/geometry.hpp"
#include "tools/verify/reference.hpp"

namespace fftsmith::bench {
namespace {

long double value_at(std::span<const std::byte> memory, const verify::Side& side,
                     std::size_t index) {
  return (verify::number_in(side.type, verify::load(memory, {side.type, index})) - side.bias) *
         side.scale;
}

/// The values of a packed side at the start of `memory`.
template <class Exact>
verify::Values<Exact> values_in(std::span<const std::byte> memory, const verify::Side& side) {
  verify::Values<Exact> values(verify::product(side.lengths));
  for (std::size_t i = 0; i < values.size(); ++i) {
    values[i] = {static_cast<Exact>(value_at(memory, side, i * side.width())),
                 static_cast<Exact>(side.complex ? value_at(memory, side, 2 * i + 1) : 0)};
  }
  return values;
}

template <class Exact>
ErrorMeter make_meter(const Problem& problem, const Signal& signal) {
  const Geometry geometry(problem.transform);
  const Samples samples(problem.transform);
  Transform sample = problem.transform;
  sample.batch = samples.members;
  std::map<std::size_t, verify::Expectation<Exact>> expected;
  for (const std::size_t first : samples.firsts) {
    auto input = values_in<Exact>(signal.bytes().subspan(first * geometry.input.member_bytes),
                                  verify::input_side(sample));
    expected[first * geometry.output.member_bytes] =
        sample.filter ? verify::expect_convolution(
                            sample, std::move(input),
                            values_in<Exact>(filter_for(sample), verify::filter_side(sample)))
                      : verify::expect_transform(sample, problem.direction, std::move(input));
  }
  return [sample, expected = std::move(expected)](Workspace& workspace) {
    std::vector<std::byte> actual(Geometry(sample).output.bytes);
    double worst = 0;
    for (const auto& [offset, expectation] : expected) {
      workspace.read(Workspace::output, offset, actual);
      worst = std::max(worst,
                       verify::relative_error(values_in<Exact>(actual, verify::output_side(sample)),
                                              expectation.values, expectation.least_energy));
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

ErrorMeter compare_with_definition(const Problem& problem, const Signal& signal) {
  if (is_conversion(problem.transform)) return ConversionJudge(problem, signal);
  return problem.transform.precision == Precision::float32
             ? make_meter<double>(problem, signal)
             : make_meter<long double>(problem, signal);
}

}  // namespace fftsmith::bench
