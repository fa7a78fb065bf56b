#include "runtime/advisor/estimator.hpp"

#include <algorithm>
#include <cmath>

#include "generator/model/fail.hpp"
#include "generator/program.hpp"
#include "runtime/advisor/candidates.hpp"

namespace fftsmith::advisor {

DataSize::DataSize(const Transform& transform) {
  const Geometry geometry = validate(transform);
  const auto planes = [](const Layout& layout) { return layout.planar ? 2U : 1U; };
  input = as_size(geometry.input.end_byte());
  output = as_size(geometry.output.end_byte());
  if (transform.placement == Placement::in_place) input = std::max(input, std::exchange(output, 0));
  total = input * planes(transform.input) + output * planes(transform.output);
}

void describe(Advice& advice, const Outline& outline) {
  advice.kernels = 0;
  for (const StepOutline& step : outline.steps)
    advice.kernels += step.shares_launch ? 0 : step.repeats;
  advice.scratch_bytes = outline.scratch_bytes;
  advice.memory_bytes =
      DataSize(advice.transform).total + outline.scratch_bytes + outline.table_bytes;
}

Estimator::Estimator(const DeviceProfile& device, Options options)
    : profile_(apply_options(device, options)), options_(std::move(options)) {}

Estimate Estimator::estimate(const Transform& transform) const {
  const DataSize data(transform);
  if (const std::size_t bytes = std::max(data.input, data.output);
      bytes > as_size(profile_.max_buffer_bytes)) {
    fail(ErrorCode::does_not_fit, "the data needs a buffer of {} bytes; the largest on {} has {}",
         bytes, profile_.name, profile_.max_buffer_bytes);
  }
  const Program program = generate(transform, profile_, options_);
  const LaunchList& list = program.lists.front();
  Advice advice{.transform = transform, .direction = list.directions.front()};
  describe(advice, list.outline);
  return {advice, list.cycles(program.by_members.batch()), list.outline.table_bytes};
}

std::optional<Estimate> Estimator::within(const Transform& transform, std::size_t max_bytes) const
    try {
  const double elements = points_of(transform.shape) * static_cast<double>(transform.batch);
  if (elements > as_real(max_elements) || DataSize(transform).total > max_bytes) return {};
  Estimate planned = estimate(transform);
  if (planned.advice.memory_bytes > max_bytes) return {};
  return planned;
} catch (const Error& error) {
  if (error.code() != ErrorCode::does_not_fit) throw;
  return {};
}

std::size_t Estimator::largest_batch(Transform transform, std::size_t max_bytes) const {
  Estimate fitting = estimate(transform);
  std::size_t low = std::exchange(transform.batch, 1);
  const DataSize one(transform);
  std::size_t high = std::min(max_bytes / one.total,
                              as_size(profile_.max_buffer_bytes) / std::max(one.input, one.output));
  // All but the tables grows with the batch, unless another plan takes over: then bisect.
  for (int guesses = 4; low < high; --guesses) {
    const std::size_t each = (fitting.advice.memory_bytes - fitting.table_bytes) / low;
    transform.batch = guesses > 0
                          ? std::clamp((max_bytes - fitting.table_bytes) / each, low + 1, high)
                          : high - (high - low) / 2;
    if (std::optional<Estimate> larger = within(transform, max_bytes)) {
      fitting = std::move(*larger);
      low = transform.batch;
    } else {
      high = transform.batch - 1;
    }
  }
  return low;
}

double demerit(double time, const Transform& sized, const Transform& given, bool crop) {
  return crop ? time * std::pow(points_of(given.shape) / points_of(sized.shape), 2) : time;
}

}  // namespace fftsmith::advisor
