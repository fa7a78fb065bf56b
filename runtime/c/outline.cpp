#include <deque>
#include <utility>

#include "boundary.hpp"

using namespace fftsmith;
using namespace fftsmith::c;

namespace {

/// The C view of an outline, with everything that it points to. Deques keep their items in place.
class OwningOutline : public fftsmith_outline {
 public:
  explicit OwningOutline(Outline outline)
      : fftsmith_outline{}, outline_(std::move(outline)), json_(to_json(outline_)) {
    for (const StepOutline& step : outline_.steps) step_pointers_.push_back(add_step(step));
    for (const StepOutline& step : outline_.filter_steps) step_pointers_.push_back(add_step(step));
    device = outline_.device.c_str();
    json = json_.c_str();
    schedule = static_cast<fftsmith_schedule>(outline_.schedule);
    split_threshold = outline_.split_threshold;
    input_bytes = outline_.input_bytes;
    output_bytes = outline_.output_bytes;
    scratch_bytes = outline_.scratch_bytes;
    table_bytes = outline_.table_bytes;
    step_count = outline_.steps.size();
    steps = step_pointers_.data();
    rank = outline_.input_shape.size();
    output_rank = outline_.output_shape.size();
    input_shape = outline_.input_shape.data();
    output_shape = outline_.output_shape.data();
    spectrum_bytes = outline_.spectrum_bytes;
    filter_step_count = outline_.filter_steps.size();
    filter_steps = steps + step_count;
  }
  OwningOutline(const OwningOutline&) = delete;
  OwningOutline& operator=(const OwningOutline&) = delete;

 private:
  const fftsmith_step* add_step(const StepOutline& step) {
    auto& axes = axis_pointers_.emplace_back();
    for (std::size_t axis = 0; axis < step.lengths.size(); ++axis) {
      const auto& radices = step.radices.at(axis);
      axes_.push_back({step.lengths[axis], radices.size(), radices.data()});
      axes.push_back(&axes_.back());
    }
    steps_.push_back({.kernel = step.kernel.c_str(),
                      .summary = step.summary.c_str(),
                      .axis_count = axes.size(),
                      .axes = axes.data(),
                      .reads = step.reads.c_str(),
                      .writes = step.writes.c_str(),
                      .transforms_per_group = step.transforms_per_group,
                      .group_size = step.group_size,
                      .groups = step.groups,
                      .local_bytes = step.local_bytes,
                      .source = step.source.c_str(),
                      .repeats = step.repeats,
                      .shares_launch = step.shares_launch});
    return &steps_.back();
  }

  Outline outline_;
  std::string json_;
  std::deque<fftsmith_step_axis> axes_;
  std::deque<std::vector<const fftsmith_step_axis*>> axis_pointers_;
  std::deque<fftsmith_step> steps_;
  std::vector<const fftsmith_step*> step_pointers_;
};

}  // namespace

fftsmith_status fftsmith_plan_outline(const fftsmith_plan* plan, fftsmith_direction direction,
                                      const fftsmith_outline** outline) {
  return hand_out(outline, "outline", [&] {
    return new OwningOutline(pointee(plan, "plan").outline(to_direction(direction)));
  });
}

fftsmith_status fftsmith_cuda_plan_outline(const fftsmith_cuda_plan* plan,
                                           fftsmith_direction direction,
                                           const fftsmith_outline** outline) {
  return hand_out(outline, "outline", [&] {
    return new OwningOutline(pointee(plan, "plan").outline(to_direction(direction)));
  });
}

fftsmith_status fftsmith_device_outline(cl_device_id device, const fftsmith_transform* transform,
                                        const fftsmith_options* options,
                                        const fftsmith_outline** outline) {
  return hand_out(outline, "outline", [&] {
    return new OwningOutline(
        fftsmith::outline(device, pointee(transform, "transform"), or_defaults(options)));
  });
}

fftsmith_status fftsmith_profile_outline(const fftsmith_transform* transform,
                                         const fftsmith_options* options,
                                         const fftsmith_outline** outline) {
  return hand_out(outline, "outline", [&] {
    return new OwningOutline(
        fftsmith::outline(pointee(transform, "transform"), or_defaults(options)));
  });
}

void fftsmith_outline_destroy(const fftsmith_outline* outline) {
  delete static_cast<const OwningOutline*>(outline);
}
