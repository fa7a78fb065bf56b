#include <fmt/ranges.h>

#include <algorithm>
#include <limits>
#include <set>

#include "generator/model/fail.hpp"
#include "generator/model/geometry.hpp"
#include "runtime/advisor/candidates.hpp"
#include "runtime/advisor/estimator.hpp"
#include "runtime/driver/opencl.hpp"

namespace fftsmith {
namespace advisor {
namespace {

constexpr std::size_t max_count = 100;
constexpr std::size_t max_axes = 3;
constexpr std::size_t no_limit = std::numeric_limits<std::size_t>::max();

void check_request(const Transform& transform, const SizeSearch& search) {
  const std::size_t axes = validate(transform).axes.size();
  if (axes == 0 || axes > max_axes) {
    fail(ErrorCode::invalid_transform, "the advisor sizes 1 to {} transformed axes, not {}",
         max_axes, axes);
  }
  const auto is_fixed = [](const Layout& side) {
    return !side.strides.empty() || side.batch_stride || !side.shape.empty() || !side.modes.empty();
  };
  if (is_fixed(transform.input) || is_fixed(transform.output) || transform.filter ||
      transform.has_callbacks() || !transform.windows.empty() || transform.stft ||
      !transform.axis_kinds.empty()) {
    fail(
        ErrorCode::invalid_transform,
        "strides, a side's own shape, callbacks, filters, windows, frames and kinds by axis do not "
        "carry over to other sizes; ask the advisor without them");
  }
  if (search.count == 0 || search.count > max_count)
    fail(ErrorCode::invalid_argument, "the count is {}; it must be 1 to {}", search.count,
         max_count);
  if (const double growth = search.max_growth_percent.value_or(0); !(growth >= 0))
    fail(ErrorCode::invalid_argument, "the growth limit is {}%; it must be 0 or more", growth);
}

/// The best of the shapes that it has been shown. Of equals, the earlier leads.
class Ranking {
 public:
  Ranking(const Estimator& estimator, const Transform& given, const SizeSearch& search)
      : estimator_(estimator), given_(given), search_(search) {}

  void consider(const std::vector<Shape>& shapes) {
    Transform sized = given_;
    for (const Shape& shape : shapes) {
      if (!seen_.insert(shape).second) continue;
      sized.shape = shape;
      if (auto estimate = estimator_.within(sized, search_.max_memory_bytes.value_or(no_limit)))
        best_.push_back(std::move(*estimate));
    }
    std::ranges::stable_sort(best_, {}, [this](const Estimate& estimate) {
      return demerit(estimate.cycles, estimate.advice.transform, given_, search_.crop);
    });
    best_.resize(std::min(best_.size(), search_.count));
  }

  [[nodiscard]] std::vector<Estimate> best() const { return best_; }

 private:
  const Estimator& estimator_;
  const Transform& given_;
  const SizeSearch& search_;
  std::set<Shape> seen_;
  std::vector<Estimate> best_;
};

std::vector<Estimate> best_sizes(const Estimator& estimator, const Transform& given,
                                 const SizeSearch& search) {
  Ranking ranking(estimator, given, search);
  // A crop goes further down while too few sizes fit the memory.
  for (int percent = 100; percent >= (search.crop ? 50 : 100); percent -= 2) {
    ranking.consider(candidate_shapes(given, search, percent / 100.0));
    if (ranking.best().size() == search.count) break;
  }
  if (search.allow_transpose) {
    for (const Estimate& estimate : ranking.best())
      ranking.consider(transpositions(given, estimate.advice.transform.shape));
  }
  return ranking.best();
}

[[noreturn]] void explain_failure(const Estimator& estimator, const Transform& given,
                                  const SizeSearch& search) {
  const std::vector<Shape> shapes = candidate_shapes(given, search, 1);
  if (shapes.empty()) {
    fail(ErrorCode::does_not_fit, "no square size is within {}% of the points of {}",
         search.max_growth_percent.value_or(0), fmt::join(given.shape, "x"));
  }
  Transform nearest = given;
  nearest.shape = shapes.front();
  // If it is not the memory limit that is in the way, this throws what is.
  const Estimate estimate = estimator.estimate(nearest);
  fail(ErrorCode::does_not_fit, "no size fits {} bytes: a batch of {} of {} needs {}",
       search.max_memory_bytes.value_or(no_limit), given.batch, fmt::join(nearest.shape, "x"),
       estimate.advice.memory_bytes);
}

std::vector<Advice> recommend(const Estimator& estimator, const Transform& given,
                              const SizeSearch& search) {
  check_request(given, search);
  const std::optional<Estimate> own = estimator.within(given, no_limit);
  std::vector<Advice> sizes;
  for (Estimate& estimate : best_sizes(estimator, given, search)) {
    Advice& advice = sizes.emplace_back(std::move(estimate.advice));
    if (own) advice.estimated_speedup = own->cycles / estimate.cycles;
    if (search.max_memory_bytes)
      advice.max_batch = estimator.largest_batch(advice.transform, *search.max_memory_bytes);
  }
  if (sizes.empty()) explain_failure(estimator, given, search);
  return sizes;
}

}  // namespace
}  // namespace advisor

std::vector<Advice> recommend_sizes(Borrowed<cl_device_id> device, const Transform& transform,
                                    const SizeSearch& search, const Options& options) {
  return advisor::recommend({driver::opencl::profile_of(device.get()), options}, transform, search);
}

std::vector<Advice> recommend_sizes(const Transform& transform, const SizeSearch& search,
                                    const Options& options) {
  return advisor::recommend({named_profile(options.profile), options}, transform, search);
}

}  // namespace fftsmith
