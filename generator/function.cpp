// Plans a transform for one work-group or work-item of a user's kernel.

#include <fmt/ranges.h>

#include <algorithm>
#include <limits>

#include "generator/emit/function_text.hpp"
#include "generator/model/fail.hpp"
#include "generator/model/tokens.hpp"
#include "generator/plan/choices.hpp"
#include "generator/plan/whole_transform.hpp"
#include "generator/program.hpp"

namespace fftsmith {
namespace {

constexpr Int most_points_of_an_item = 64;

void check(const Transform& transform, const FunctionOptions& function,
           const DeviceProfile& profile) {
  constexpr ErrorCode invalid = ErrorCode::invalid_argument;
  check_enumerator(function.form, FunctionForm::item, invalid, "FunctionForm");
  if (!is_identifier(function.name))
    fail(invalid, "the function's name {:?} is not an identifier", function.name);
  const Int most = function.form == FunctionForm::item ? 1 : profile.max_group_size;
  if (function.group_size && (*function.group_size == 0 || *function.group_size > as_size(most)))
    fail(invalid, "the group size is {}; this function takes 1 to {}", *function.group_size, most);
  const Transform plain{.shape = transform.shape,
                        .axes = transform.axes,
                        .kind = transform.kind,
                        .precision = transform.precision,
                        .placement = transform.placement,
                        .norm = transform.norm,
                        .forward_scale = transform.forward_scale,
                        .inverse_scale = transform.inverse_scale,
                        .axis_kinds = transform.axis_kinds};
  if (transform != plain || validate(transform).axes.size() != transform.shape.size()) {
    fail(ErrorCode::invalid_transform,
         "a device function transforms all axes of one packed array; it takes no batch, layouts, "
         "filter, windows, quantity, frames or callbacks");
  }
}

class FunctionPlanner {
 public:
  FunctionPlanner(DeviceProfile profile, FunctionForm form)
      : profile_(std::move(profile)), form_(form) {
    profile_.schedule = Schedule::cooperative;
    profile_.shares_launches = profile_.limits_registers = false;
    profile_.max_cluster_size = profile_.compute_units = 1;
    // So that one step wins wherever there is one.
    profile_.launch_cycles = 1e12;
    if (form == FunctionForm::item) profile_.max_group_size = 1;
  }

  [[nodiscard]] const DeviceProfile& profile() const { return profile_; }

  /// None if it does not fit.
  [[nodiscard]] std::optional<FunctionPlan> plan(const Transform& transform, Direction direction,
                                                 std::optional<Int> group_size) const {
    const Geometry geometry = validate(transform);
    if (form_ == FunctionForm::item && product(geometry.lengths) > most_points_of_an_item)
      return {};
    FunctionPlan plan{.kernel = {},
                      .form = form_,
                      .meets_held_values = form_ == FunctionForm::held,
                      .input_elements = product(geometry.input.lengths),
                      .output_elements = product(geometry.output.lengths)};
    if (solve(plan, transform, geometry, direction, group_size)) return plan;
    if (std::exchange(plan.meets_held_values, false) &&
        solve(plan, transform, geometry, direction, group_size))
      return plan;
    return {};
  }

  /// Along the last axis; 0 if none does.
  [[nodiscard]] Int longest_that_fits(Transform transform, Direction direction) const {
    transform.shape.back() = 1;
    Int others = 1;
    for (const std::size_t length : transform.shape) others *= static_cast<Int>(length);
    const Int most =
        form_ == FunctionForm::item ? most_points_of_an_item : profile_.local_bytes / 4;
    const auto fits = [&](Int length) {
      transform.shape.back() = as_size(length);
      return plan(transform, direction, {}).has_value();
    };
    // A length with a large prime factor takes no less room than the next without one.
    Int length = most / others;
    Int above = length + 1;
    for (; length > 1 && !(is_smooth(length) && fits(length)); --length) {
      if (is_smooth(length)) above = length;
    }
    if (length <= 1) return 0;
    while (--above > length && !fits(above)) {
    }
    return above;
  }

 private:
  bool solve(FunctionPlan& plan, const Transform& transform, const Geometry& geometry,
             Direction direction, std::optional<Int> group_size) const {
    DeviceProfile room = profile_;
    if (form_ != FunctionForm::item && !plan.meets_held_values) {
      // The data lie in local memory too.
      room.local_bytes -=
          round_up(std::max(geometry.input.end_byte(), geometry.output.end_byte()), 16);
    }
    if (room.local_bytes <= 0) return false;
    Planner planner(room, 0);
    Attempt solution = solve_transform(planner, transform, geometry, {direction}, 1);
    if (!solution || solution->steps.size() > 1) return false;
    if (auto* whole = std::get_if<FusedKernel>(&solution->steps.front())) {
      plan.kernel = std::move(*whole);
      for (FftKernel& part : plan.kernel.parts)
        part.choice.group_size = group_size.value_or(part.choice.group_size);
      return !plan.meets_held_values;
    }
    auto& kernel = std::get<FftKernel>(solution->steps.front());
    if (!choose(kernel, planner, plan.meets_held_values, group_size)) return false;
    plan.kernel = {.parts = {std::move(kernel)}};
    return true;
  }

  /// For throughput, since the user's kernel will have many groups.
  static bool choose(FftKernel& kernel, const Planner& planner, bool meets_held_values,
                     std::optional<Int> group_size) {
    Problem& problem = kernel.problem;
    if (meets_held_values &&
        (problem.axes.size() > 1 || problem.in.format == Format::real || problem.real ||
         problem.in.has_positions() || problem.out.has_positions()))
      return false;
    problem.in.dearness = problem.out.dearness = 0;
    KernelShape shape = shape_of(problem);
    shape.lines = Int{1} << 20;
    double least = std::numeric_limits<double>::infinity();
    for_each_choice(shape, planner.profile(), *kernel.choice.scheduler, {1},
                    [&](KernelChoice choice, const Workload& work) {
                      choice.group_size = group_size.value_or(choice.group_size);
                      if (meets_held_values && !is_striped(choice, shape.lengths.front())) return;
                      const double cycles = planner.model().cycles(shape, choice, work);
                      if (cycles < least) kernel.choice = choice;
                      least = std::min(least, cycles);
                    });
    return least < std::numeric_limits<double>::infinity();
  }

  /// Passes that meet memory deal out their butterflies in its order.
  static bool is_striped(const KernelChoice& choice, Int length) {
    const Factoring& axis = choice.axes.front();
    return !choice.stage_in && !choice.stage_out && !axis.is_permuted() &&
           length / axis.radices.front() % choice.group_size == 0 &&
           length / axis.radices.back() % choice.group_size == 0;
  }

  DeviceProfile profile_;
  FunctionForm form_;
};

}  // namespace

DeviceFunction generate_function(Transform transform, const FunctionOptions& function,
                                 const DeviceProfile& profile, const Options& options) {
  check(transform, function, profile);
  transform.placement = Placement::out_of_place;
  const Geometry geometry = validate(transform);
  check_device(transform, geometry, profile);
  const Direction direction = directions_of(transform, options.only_direction).front();
  const FunctionPlanner planner(profile, function.form);

  std::optional<Int> group_size(function.group_size);
  if (!group_size && direction == Direction::inverse) {
    Transform there = transform;
    if (there.kind == Kind::complex_to_real) there.kind = Kind::real_to_complex;
    if (const auto forward = planner.plan(there, Direction::forward, {}))
      group_size = forward->kernel.parts.front().choice.group_size;
  }
  if (std::optional<FunctionPlan> plan = planner.plan(transform, direction, group_size)) {
    return emit_function(std::move(*plan), planner.profile(), function.name,
                         (direction == Direction::inverse && transform.kind != Kind::complex_to_real
                              ? "the inverse of "
                              : "") +
                             title_of(transform, geometry));
  }
  if (geometry.axes.size() > 1 && !std::ranges::all_of(geometry.lengths, is_smooth))
    fail(ErrorCode::does_not_fit,
         "there is no function of {} for {}; with several axes, take lengths with no prime factor "
         "above 13",
         fmt::join(transform.shape, "x"), profile.name);
  if (std::ranges::count_if(geometry.lengths, [](Int length) { return length > 1; }) > 3)
    fail(ErrorCode::does_not_fit, "a function has at most three axes, not {}",
         geometry.axes.size());
  const Int longest = planner.longest_that_fits(transform, direction);
  const std::string holder =
      function.form == FunctionForm::item
          ? "one work-item"
          : fmt::format("the {} bytes of local memory of {}", profile.local_bytes, profile.name);
  fail(ErrorCode::does_not_fit, "a function of {} does not fit {}; {}",
       fmt::join(transform.shape, "x"), holder,
       longest == 0 ? "shorten its other axes"
                    : fmt::format("the longest {} that does is {}{}",
                                  transform.shape.size() > 1 ? "last axis" : "length", longest,
                                  longest > geometry.lengths.back()
                                      ? ", but a large prime factor takes more room"
                                      : ""));
}

DeviceFunction device_function(const Transform& transform, const FunctionOptions& function,
                               const Options& options) {
  const DeviceProfile named = named_profile(options.profile.empty() ? "gpu" : options.profile);
  return generate_function(transform, function, apply_options(named, options), options);
}

}  // namespace fftsmith
