// The advice that comes from timing: among sizes, and among the variants of one size.

#include <algorithm>
#include <exception>

#include "fftsmith/error.hpp"
#include "runtime/advisor/candidates.hpp"
#include "runtime/advisor/estimator.hpp"
#include "runtime/advisor/race.hpp"
#include "runtime/device.hpp"

namespace fftsmith {
namespace advisor {
namespace {

template <class Value>
std::vector<Value> values_of(const std::optional<Value>& chosen, Value first, Value second) {
  if (chosen || first == second) return {chosen.value_or(first)};
  return {first, second};
}

/// Enough transforms to keep every compute unit busy, and to overflow the device's caches.
std::size_t filling_batch(const Shape& shape, const DeviceProfile& device) {
  const Int mebibytes = device.schedule == Schedule::lanes ? 32 : 256;
  const Int bytes = std::min(mebibytes << 20, device.max_buffer_bytes / 4);
  const double each = std::max(points_of(shape), 1.0) * 2 * sizeof(float);
  return static_cast<std::size_t>(std::max(as_real(bytes) / each, 1.0));
}

std::vector<Transform> transforms_of(const Shape& shape, const VariantSearch& variants,
                                     Direction direction, const DeviceProfile& device) {
  const Kind real_kind =
      direction == Direction::forward ? Kind::real_to_complex : Kind::complex_to_real;
  std::vector<Transform> transforms;
  for (const auto precision : values_of(variants.precision, Precision::float32, Precision::float64))
    for (const bool real : values_of(variants.real, false, true))
      for (const auto placement :
           values_of(variants.placement, Placement::out_of_place, Placement::in_place))
        for (const auto batch : values_of(variants.batch, {1}, filling_batch(shape, device)))
          transforms.push_back({.shape = shape,
                                .batch = batch,
                                .kind = real ? real_kind : Kind::complex,
                                .precision = precision,
                                .placement = placement});
  return transforms;
}

/// If the device can hold none, throws what is wrong with the first.
std::vector<Advice> possible_variants(const Shape& shape, const VariantSearch& variants,
                                      const DeviceProfile& device, Options options) {
  std::vector<Advice> possible;
  std::exception_ptr first_refusal;
  for (const Direction direction :
       values_of(variants.direction ? variants.direction : options.only_direction,
                 Direction::forward, Direction::inverse)) {
    options.only_direction = direction;
    const Estimator estimator(device, options);
    for (const Transform& transform : transforms_of(shape, variants, direction, device)) {
      try {
        possible.push_back(estimator.estimate(transform).advice);
      } catch (const Error& error) {
        if (error.code() != ErrorCode::does_not_fit && error.code() != ErrorCode::no_double) throw;
        if (!first_refusal) first_refusal = std::current_exception();
      }
    }
  }
  if (possible.empty()) std::rethrow_exception(first_refusal);
  return possible;
}

}  // namespace
}  // namespace advisor

std::vector<Advice> find_sizes(Borrowed<cl_context> context, Borrowed<cl_device_id> device,
                               const Transform& transform, const SizeSearch& search,
                               const Options& options) {
  std::vector<Advice> sizes = recommend_sizes(device, transform, search, options);
  advisor::race(context.get(), device.get(), sizes, options);
  std::ranges::stable_sort(sizes, {}, [&](const Advice& size) {
    return advisor::demerit(size.timing->seconds, size.transform, transform, search.crop);
  });
  return sizes;
}

std::vector<Advice> benchmark_variants(Borrowed<cl_context> context, Borrowed<cl_device_id> device,
                                       const std::vector<std::size_t>& shape,
                                       const VariantSearch& search, const Options& options) {
  std::vector<Advice> timed =
      advisor::possible_variants(shape, search, profile_of(device.get()), options);
  advisor::race(context.get(), device.get(), timed, options);
  std::ranges::stable_sort(timed, {}, [](const Advice& one) { return one.timing->seconds; });
  return timed;
}

}  // namespace fftsmith
