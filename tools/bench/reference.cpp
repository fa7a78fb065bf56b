#include "tools/bench/reference.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <thread>
#include <vector>

#include "tools/bench/fftw_plan.hpp"
#include "tools/bench/geometry.hpp"

namespace fftsmith::bench {
namespace {

/// A sample takes in members until it has this size, so that its error is not a matter of luck.
constexpr std::size_t sample_bytes = std::size_t{64} << 10;
/// Members above this size take long to transform, and only the first and the last are checked.
constexpr std::size_t large_member_bytes = std::size_t{8} << 20;

template <class Real, class Exact>
class Reference {
 public:
  Reference(const Problem& problem, const Signal& signal)
      : side_(Geometry(problem.transform).output), slot_(result_slot(problem.transform)) {
    const std::size_t member_bytes = Geometry(problem.transform).input.member_bytes;
    const Samples samples(problem.transform);
    Problem sample = problem;
    sample.transform.batch = samples.members;
    for (const std::size_t first : samples.firsts) {
      expected_[first] = compute(sample, signal.bytes().subspan(first * member_bytes));
    }
  }

  double operator()(Workspace& workspace) {
    double worst = 0;
    for (const auto& [first, expected] : expected_) {
      actual_.resize(expected.size());
      workspace.read(slot_, first * side_.member_bytes, std::as_writable_bytes(std::span(actual_)));
      const double error = relative_error(expected);
      if (std::isnan(error)) return error;
      worst = std::max(worst, error);
    }
    return worst;
  }

 private:
  static std::vector<Exact> compute(const Problem& sample, std::span<const std::byte> data) {
    const Geometry geometry(sample.transform);
    const auto* const scalars = reinterpret_cast<const Real*>(data.data());
    std::vector<Exact> input(scalars, scalars + geometry.input.bytes / sizeof(Real));
    std::vector<Exact> output(geometry.output.bytes / sizeof(Real));
    plan_fftw(sample, input.data(), output.data(), Effort::estimate,
              std::thread::hardware_concurrency())();
    return output;
  }

  [[nodiscard]] double relative_error(const std::vector<Exact>& expected) const {
    const std::size_t scalars = side_.complex ? 2 : 1;
    double difference = 0;
    double norm = 0;
    for (std::size_t row = 0; row < expected.size(); row += side_.pitch * scalars) {
      for (std::size_t i = row; i < row + side_.shape.back() * scalars; ++i) {
        difference += std::pow(static_cast<double>(actual_[i] - expected[i]), 2);
        norm += std::pow(static_cast<double>(expected[i]), 2);
      }
    }
    return std::sqrt(difference / norm);
  }

  Side side_;
  Workspace::Slot slot_;
  /// By the first member of each sample.
  std::map<std::size_t, std::vector<Exact>> expected_;
  std::vector<Real> actual_;
};

}  // namespace

Samples::Samples(const Transform& transform) {
  const std::size_t member_bytes = Geometry(transform).input.member_bytes;
  members = std::clamp<std::size_t>(sample_bytes / member_bytes, 1, transform.batch);
  const std::size_t last = transform.batch - members;
  firsts = {0, member_bytes > large_member_bytes ? 0 : last / 2, last};
}

ErrorMeter compare_with_fftw(const Problem& problem, const Signal& signal) {
  if (problem.transform.precision == Precision::float32)
    return Reference<float, double>(problem, signal);
  return Reference<double, long double>(problem, signal);
}

ErrorMeter compare_with_signal(const Transform& transform, const Signal& signal) {
  return [bytes = Geometry(transform).pass_bytes(), &signal](Workspace& workspace) {
    std::vector<std::byte> sample(std::min(sample_bytes, bytes));
    for (const std::size_t offset : {std::size_t{0}, bytes - sample.size()}) {
      workspace.read(Workspace::output, offset, sample);
      if (!std::ranges::equal(sample, signal.bytes().subspan(offset, sample.size()))) return 1.0;
    }
    return 0.0;
  };
}

}  // namespace fftsmith::bench
