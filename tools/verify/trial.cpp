#include "tools/verify/trial.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <random>
#include <stdexcept>
#include <utility>

#include "tools/common/arithmetic.hpp"
#include "tools/verify/callbacks.hpp"
#include "tools/verify/reference.hpp"

namespace fftsmith::verify {
namespace {

constexpr std::size_t scratch_alignment = 16;

/// The value nearest to `ideal` that explains a scalar of the output. What is left between the two
/// is the error of the computation, as opposed to that of a narrow type.
long double nearest_explanation(const Side& side, Bits bits, long double ideal,
                                const Transform& transform) {
  const Precision precision = transform.precision;
  if (side.type == Scalar::boolean) return bits == (ideal != 0 ? 1 : 0) ? ideal : ideal + 1;
  if (is_floating(side.type) && scalar_bytes(side.type) >= scalar_bytes(precision)) {
    return number_in(side.type, bits) * side.scale;
  }
  const Interval sources = numbers_stored_as(side.type, bits, tools::is_conversion(transform));
  // Adding the bias rounds too.
  const long double slack = std::abs(side.bias) * epsilon_of(precision);
  const long double low = sources.low - slack - side.bias;
  const long double high = sources.high + slack - side.bias;
  return std::isnan(low) ? low : std::clamp(ideal / side.scale, low, high) * side.scale;
}

/// The same for a magnitude, of which the output holds the transform's quantity.
long double nearest_magnitude(const Side& side, Bits bits, long double ideal,
                              const Transform& transform) {
  const auto explain = [&](long double value) {
    return nearest_explanation(side, bits, value, transform);
  };
  if (transform.quantity == Quantity::magnitude) return explain(ideal);
  if (transform.quantity == Quantity::power) return std::sqrt(std::abs(explain(ideal * ideal)));
  // A logarithm's last digits stand for more of the magnitude's, the further that is from 1.
  // OpenCL allows log10() three units in the last place, and the product adds one.
  const long double wanted = 20 * std::log10(ideal);
  long double stored = explain(wanted);
  if (const long double slack = 4 * epsilon_of(transform.precision) * std::abs(stored);
      std::isfinite(slack))
    stored = std::clamp(wanted, stored - slack, stored + slack);
  return std::pow(10.0L, stored / 20);
}

/// Steps through the scalars of packed values: both parts of each, or the real part alone.
template <class Real>
class Parts {
 public:
  Parts(Values<Real>& values, const Side& side)
      : parts_(reinterpret_cast<Real*>(values.data())), step_(side.complex ? 1 : 2) {}
  Real& next() { return *std::exchange(parts_, parts_ + step_); }

 private:
  Real* parts_;
  std::size_t step_;
};

/// Comes before the host fills its copies, which could exhaust it or overflow their sizes.
void require_room(const cl::Device& device, const Outline& outline, const Problem& problem) {
  const std::size_t most = device.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>();
  const auto fits = [&](const Side& side, std::size_t bytes, std::size_t offset) {
    return bytes + (2.0L * problem.guard + offset) * side.element_bytes() <= most;
  };
  if (!fits(input_side(problem.transform), outline.input_bytes, problem.input_offset) ||
      !fits(output_side(problem.transform), outline.output_bytes, problem.output_offset)) {
    throw std::runtime_error(
        fmt::format("the data, with guards and offsets, exceed the device's largest buffer of {}",
                    tools::format_bytes(most)));
  }
}

const Outline& outline_of(const AnyPlan& plan) {
  return std::visit([](const auto& baked) -> const Outline& { return baked.outline(); }, plan);
}

std::string fault_in(Direction direction, const std::string& fault) {
  return fmt::format("{}: {}", tools::name_of(direction, tools::direction_names), fault);
}

}  // namespace

Verdict judge_error(double error, const Transform& transform, Direction direction) {
  const double share = error / error_bound(transform);
  if (share <= 1) return {share};
  const std::string fault =
      std::isfinite(error)
          ? fmt::format("the error is {:.3g}, {:.3g} times the bound", error, share)
          : "the output is not finite: an element was left unwritten, or a gap was read";
  return {share, {fault_in(direction, fault)}};
}

template <class Visit>
void Trial::Operand::for_each_scalar(Visit visit) const {
  for (const std::size_t place : side.places(offset)) {
    for (std::size_t plane = 0; plane < side.planes(); ++plane) {
      for (std::size_t part = 0; part < side.width(); ++part) {
        visit(first_plane + plane, Cell{side.type, place * side.width() + part});
      }
    }
  }
}

Trial::Trial(const std::optional<cl::Context>& context, Problem problem, std::size_t scratch_bytes)
    : problem_(std::move(problem)),
      input_{input_side(problem_.transform)},
      output_{output_side(problem_.transform)} {
  const Transform& transform = problem_.transform;
  const bool in_place = transform.placement == Placement::in_place;
  if (in_place) {
    allocate({&input_, &output_}, "data", problem_.input_offset);
  } else {
    allocate({&input_}, "input", problem_.input_offset);
    allocate({&output_}, "output", problem_.output_offset);
  }
  fill(input_, problem_.seed, in_place || transform.may_overwrite_input);
  output_.for_each_scalar([&](std::size_t plane, Cell cell) { memory_[plane].allow_change(cell); });
  if (transform.filter) {
    filter_.side = filter_side(transform);
    allocate({&filter_}, "filter", problem_.input_offset);
    fill(filter_, ~problem_.seed, false);
  }
  for (WatchedBuffer& memory : memory_) memory.upload(context);
  if (scratch_bytes > 0) scratch_ = allocate_opaque(context, "scratch", scratch_bytes);
}

/// Element 0 of the operands is at one place, a multiple of the widest one's elements.
void Trial::allocate(std::initializer_list<Operand*> sharing, const std::string& name,
                     std::size_t offset) {
  std::size_t widest = 1;
  std::size_t back = 0;
  std::size_t forward = 0;
  for (const Operand* operand : sharing) {
    const Side& side = operand->side;
    widest = std::max(widest, side.element_bytes());
    back = std::max(back, side.reach_back() * side.element_bytes());
    forward = std::max(forward, side.reach_forward() * side.element_bytes());
  }
  const std::size_t origin = (problem_.guard + offset + tools::divide_up(back, widest)) * widest;
  for (Operand* operand : sharing) {
    operand->offset = origin / operand->side.element_bytes();
    operand->first_plane = memory_.size();
  }
  const Scalar type = (*sharing.begin())->side.type;
  const std::size_t bytes = origin + forward + problem_.guard * widest;
  memory_.emplace_back(name, type, bytes);
  if (std::ranges::any_of(sharing, [](const Operand* operand) { return operand->side.planar; }))
    memory_.emplace_back("imaginary " + name, type, bytes);
}

/// Memory whose contents are the plan's own business.
Trial::Place Trial::allocate_opaque(const std::optional<cl::Context>& context,
                                    const std::string& name, std::size_t bytes) {
  const std::size_t guard = problem_.guard * scratch_alignment;
  WatchedBuffer& memory =
      memory_.emplace_back(name, scalar_of(problem_.transform.precision), guard + bytes + guard);
  for (std::size_t i = 0; i < bytes; ++i) memory.allow_change({Scalar::uint8, guard + i});
  memory.upload(context);
  return {{memory.buffer(), guard}, context ? nullptr : memory.pointer() + guard};
}

void Trial::fill(const Operand& operand, std::uint64_t seed, bool expendable) {
  std::mt19937_64 engine(seed);
  operand.for_each_scalar([&](std::size_t plane, Cell cell) {
    memory_[plane].set(cell, random_scalar(cell.type, engine()));
    if (expendable) memory_[plane].allow_change(cell);
  });
}

Trial::Place Trial::place_of(const Operand* operand, std::size_t plane) const {
  if (operand == nullptr || plane >= operand->side.planes()) return {};
  const WatchedBuffer& memory = memory_[operand->first_plane + plane];
  std::byte* const base = memory.pointer();
  return {{memory.buffer(), operand->offset},
          base == nullptr ? nullptr : base + operand->offset * operand->side.element_bytes()};
}

template <class AnyBuffers>
AnyBuffers Trial::bound(const Operand& input, const Operand* output) const {
  const auto as = [](const Place& place) {
    if constexpr (std::is_same_v<AnyBuffers, Buffers>) {
      return place.view;
    } else {
      return place.pointer;
    }
  };
  return {.input = as(place_of(&input, 0)),
          .output = as(place_of(output, 0)),
          .input_imag = as(place_of(&input, 1)),
          .output_imag = as(place_of(output, 1)),
          .scratch = as(scratch_),
          .spectrum = as(spectrum_)};
}

Buffers Trial::buffers() const { return bound<Buffers>(input_, &output_); }

cuda::Buffers Trial::pointers() const { return bound<cuda::Buffers>(input_, &output_); }

void Trial::prepare_filter(const QueueOrCuda& queue, const AnyPlan& plan) {
  spectrum_ = allocate_opaque(queue.context(), "spectrum", outline_of(plan).spectrum_bytes);
  if (queue) {
    std::get<Plan>(plan).enqueue_filter(*queue, bound<Buffers>(filter_, nullptr)).wait();
  } else {
    std::get<cuda::Plan>(plan).enqueue_filter(nullptr, bound<cuda::Buffers>(filter_, nullptr));
  }
  memory_.back().freeze(queue);
}

/// The values that an operand stood for before the run.
template <class Real>
Values<Real> Trial::given(const Operand& operand) const {
  const Side& side = operand.side;
  Values<Real> values(product(side.lengths));
  Parts<Real> parts(values, side);
  operand.for_each_scalar([&](std::size_t plane, Cell cell) {
    const long double number = number_in(cell.type, memory_[plane].before(cell));
    parts.next() = static_cast<Real>((number - side.bias) * side.scale);
  });
  return values;
}

template <class Real>
double Trial::error(Direction direction) const {
  const Transform& transform = problem_.transform;
  const bool negates = problem_.callbacks == tools::CallbackForm::place;
  Values<Real> input = given<Real>(input_);
  if (negates) negate_some(input);
  Expectation<Real> expected =
      transform.filter ? expect_convolution(transform, std::move(input), given<Real>(filter_))
                       : expect_transform(transform, direction, std::move(input));
  const bool is_measured = transform.quantity != Quantity::value;
  if (negates && !is_measured) negate_some(expected.values);
  if (is_measured) {
    for (auto& value : expected.values) value = std::abs(value);
  }
  Values<Real> actual = expected.values;
  Parts<Real> parts(actual, output_.side);
  output_.for_each_scalar([&](std::size_t plane, Cell cell) {
    Real& part = parts.next();
    part = static_cast<Real>((is_measured ? nearest_magnitude : nearest_explanation)(
        output_.side, memory_[plane].after(cell), part, transform));
  });
  for (std::size_t i = 0; !expected.weights.empty() && i < actual.size(); ++i) {
    actual[i] *= expected.weights[i % expected.weights.size()];
    expected.values[i] *= expected.weights[i % expected.weights.size()];
  }
  return relative_error(actual, expected.values, expected.least_energy);
}

Verdict Trial::judge(const QueueOrCuda& queue, Direction direction) {
  for (WatchedBuffer& memory : memory_) memory.download(queue);
  const double measured = problem_.transform.precision == Precision::float32
                              ? error<double>(direction)
                              : error<long double>(direction);
  Verdict verdict = judge_error(measured, problem_.transform, direction);
  for (const WatchedBuffer& memory : memory_) {
    if (const auto trespass = memory.trespass()) {
      verdict.faults.push_back(fault_in(direction, *trespass));
    }
  }
  return verdict;
}

Verdict run_trial(const QueueOrCuda& queue, const AnyPlan& plan, const Problem& problem,
                  Direction direction) {
  if (queue && problem.on_device)
    return run_device_trial(*queue, std::get<Plan>(plan), problem, direction);
  if (queue) require_room(queue->getInfo<CL_QUEUE_DEVICE>(), outline_of(plan), problem);
  // One value of a long convolution is a single draw from its errors, which says little of their
  // size. So the error is that of enough runs, each on data of its own.
  constexpr std::size_t least_values = 64;
  const Transform& transform = problem.transform;
  const std::size_t runs =
      transform.filter ? tools::divide_up(least_values, product(output_side(transform).lengths))
                       : 1;
  double squares = 0;
  std::vector<std::string> trespasses;
  Problem one = problem;
  for (std::size_t run = 0; run < runs; ++run, ++one.seed) {
    Trial trial(queue.context(), one,
                problem.options.caller_scratch ? outline_of(plan).scratch_bytes : 0);
    if (transform.filter) trial.prepare_filter(queue, plan);
    const auto with_batch = [&](auto buffers) {
      buffers.batch = transform.batch;
      return buffers;
    };
    if (queue) {
      std::get<Plan>(plan).enqueue(*queue, direction, with_batch(trial.buffers())).wait();
    } else {
      std::get<cuda::Plan>(plan).enqueue(nullptr, direction, with_batch(trial.pointers()));
    }
    Verdict verdict = trial.judge(queue, direction);
    if (runs == 1) return verdict;
    squares += verdict.error * verdict.error;
    // A fault of the error comes first.
    if (trespasses.empty())
      trespasses.assign(verdict.faults.begin() + (verdict.error <= 1 ? 0 : 1),
                        verdict.faults.end());
  }
  Verdict all = judge_error(std::sqrt(squares / static_cast<double>(runs)) * error_bound(transform),
                            transform, direction);
  all.faults.insert(all.faults.end(), trespasses.begin(), trespasses.end());
  return all;
}

Verdict run_trial(const QueueOrCuda& queue, const Problem& problem) {
  const Transform transform = with_callbacks(problem);
  const AnyPlan plan = queue ? AnyPlan(bake(*queue, transform, problem.options))
                             : cuda::bake(tools::first_cuda_device, transform, problem.options);
  Verdict all;
  const auto run = [&](const Problem& given, Direction direction, const std::string& remark) {
    const Verdict one = run_trial(queue, plan, given, direction);
    all.error = std::max(all.error, one.error);
    for (const std::string& fault : one.faults) all.faults.push_back(fault + remark);
  };
  for (const Direction direction : directions_of(problem)) run(problem, direction, "");
  if (const std::size_t batch = problem.transform.batch; batch > 1 && !problem.on_device) {
    Problem fewer = problem;
    fewer.transform.batch = batch - 1 - problem.seed % (batch / 2);
    run(fewer, problem.direction(),
        fmt::format(", enqueued with a batch of {}", fewer.transform.batch));
  }
  return all;
}

}  // namespace fftsmith::verify
