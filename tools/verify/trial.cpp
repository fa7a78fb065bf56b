#include "tools/verify/trial.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdint>
#include <limits>
#include <random>
#include <utility>

#include "tools/verify/reference.hpp"

namespace fftsmith::verify {
namespace {

constexpr std::size_t scratch_alignment = 16;

std::size_t divide_up(std::size_t number, std::size_t divisor) {
  return (number + divisor - 1) / divisor;
}

/// Uniform in [-1, 1), using every bit of the precision. The standard distributions would give
/// other values with another C++ library.
double random_scalar(std::mt19937_64& engine, Precision precision) {
  const double value = static_cast<double>(static_cast<std::int64_t>(engine())) * 0x1p-63;
  return precision == Precision::float32 ? static_cast<float>(value) : value;
}

}  // namespace

Trial::Trial(const cl::Context& context, Problem problem, std::size_t scratch_bytes)
    : problem_(std::move(problem)),
      input_{input_side(problem_.transform)},
      output_{output_side(problem_.transform)} {
  if (problem_.transform.placement == Placement::in_place) {
    allocate_in_place();
  } else {
    allocate(input_, "input", problem_.input_offset);
    allocate(output_, "output", problem_.output_offset);
  }
  fill_input();
  for (WatchedBuffer& memory : memory_) memory.upload(context);
  if (scratch_bytes > 0) allocate_scratch(context, scratch_bytes);
}

void Trial::allocate(Operand& operand, const std::string& name, std::size_t offset) {
  const Side& side = operand.side;
  operand.offset = problem_.guard + offset + side.reach_back();
  operand.first_plane = memory_.size();
  const std::size_t scalars =
      (operand.offset + side.reach_forward() + problem_.guard) * side.width();
  memory_.emplace_back(name, problem_.transform.precision, scalars);
  if (side.planar) memory_.emplace_back("imaginary " + name, problem_.transform.precision, scalars);
}

/// Element 0 of both sides is at one place, counted here in elements of the wider side.
void Trial::allocate_in_place() {
  const Side& in = input_.side;
  const Side& out = output_.side;
  const std::size_t width = std::max(in.width(), out.width());
  const std::size_t back = std::max(in.reach_back() * in.width(), out.reach_back() * out.width());
  const std::size_t forward =
      std::max(in.reach_forward() * in.width(), out.reach_forward() * out.width());
  const std::size_t origin =
      (problem_.guard + problem_.input_offset + divide_up(back, width)) * width;
  input_.offset = origin / in.width();
  output_.offset = origin / out.width();
  const std::size_t scalars = origin + forward + problem_.guard * width;
  memory_.emplace_back("data", problem_.transform.precision, scalars);
  if (in.planar || out.planar) {
    memory_.emplace_back("imaginary data", problem_.transform.precision, scalars);
  }
}

void Trial::allocate_scratch(const cl::Context& context, std::size_t bytes) {
  const std::size_t scalar = scalar_bytes(problem_.transform.precision);
  const std::size_t guard = problem_.guard * scratch_alignment / scalar;
  const std::size_t usable = divide_up(bytes, scalar);
  WatchedBuffer& scratch =
      memory_.emplace_back("scratch", problem_.transform.precision, guard + usable + guard);
  for (std::size_t i = 0; i < usable; ++i) scratch.allow_change(guard + i);
  scratch.upload(context);
  scratch_ = {scratch.buffer(), guard * scalar};
}

template <class Visit>
void Trial::for_each_scalar(const Operand& operand, Visit visit) {
  const Side& side = operand.side;
  for (const std::size_t place : side.places(operand.offset)) {
    for (std::size_t plane = 0; plane < side.planes(); ++plane) {
      for (std::size_t part = 0; part < side.width(); ++part) {
        visit(memory_[operand.first_plane + plane], place * side.width() + part);
      }
    }
  }
}

void Trial::fill_input() {
  const Transform& transform = problem_.transform;
  const bool expendable =
      transform.placement == Placement::in_place || transform.may_overwrite_input;
  std::mt19937_64 engine(problem_.seed);
  for_each_scalar(input_, [&](WatchedBuffer& memory, std::size_t place) {
    memory.set(place, random_scalar(engine, transform.precision));
    if (expendable) memory.allow_change(place);
  });
  for_each_scalar(output_,
                  [](WatchedBuffer& memory, std::size_t place) { memory.allow_change(place); });
}

Buffers Trial::buffers() const {
  const auto view = [&](const Operand& operand, std::size_t plane) -> BufferView {
    if (plane >= operand.side.planes()) return {};
    return {memory_[operand.first_plane + plane].buffer(), operand.offset};
  };
  return {.input = view(input_, 0),
          .output = view(output_, 0),
          .input_imag = view(input_, 1),
          .output_imag = view(output_, 1),
          .scratch = scratch_};
}

template <class Real>
Values<Real> Trial::gather(const Operand& operand, Snapshot snapshot) const {
  const Side& side = operand.side;
  const WatchedBuffer& real = memory_[operand.first_plane];
  const WatchedBuffer& imag = memory_[operand.first_plane + side.planes() - 1];
  Values<Real> values;
  values.reserve(product(side.lengths));
  for (const std::size_t place : side.places(operand.offset)) {
    const std::size_t first = place * side.width();
    values.emplace_back((real.*snapshot)(first),
                        side.complex ? (imag.*snapshot)(first + side.width() - 1) : 0);
  }
  return values;
}

template <class Real>
double Trial::error(Direction direction) const {
  const Values<Real> expected =
      reference(problem_.transform, direction, gather<Real>(input_, &WatchedBuffer::before));
  return relative_error(gather<Real>(output_, &WatchedBuffer::after), expected);
}

Verdict Trial::judge(const cl::CommandQueue& queue, Direction direction) {
  Verdict verdict;
  const auto report = [&](const std::string& fault) {
    verdict.faults.push_back((direction == Direction::forward ? "forward: " : "inverse: ") + fault);
  };
  for (WatchedBuffer& memory : memory_) {
    memory.download(queue);
    if (const auto trespass = memory.trespass()) report(*trespass);
  }
  const double measured = problem_.transform.precision == Precision::float32
                              ? error<double>(direction)
                              : error<long double>(direction);
  verdict.error = measured / error_bound(problem_.transform);
  if (measured == std::numeric_limits<double>::infinity()) {
    report("the output is not finite: an element was left unwritten, or a gap was read");
  } else if (verdict.error > 1) {
    report(fmt::format("the error is {:.3g}, {:.3g} times the bound", measured, verdict.error));
  }
  return verdict;
}

Verdict run_trial(const cl::CommandQueue& queue, const Plan& plan, const Problem& problem,
                  Direction direction) {
  Trial trial(queue.getInfo<CL_QUEUE_CONTEXT>(), problem,
              problem.options.caller_scratch ? plan.scratch_bytes() : 0);
  plan.enqueue(queue, direction, trial.buffers()).wait();
  return trial.judge(queue, direction);
}

Verdict run_trial(const cl::CommandQueue& queue, const Problem& problem) {
  const Plan plan = bake(queue, problem.transform, problem.options);
  Verdict all;
  for (const Direction direction : directions_of(problem)) {
    const Verdict one = run_trial(queue, plan, problem, direction);
    all.error = std::max(all.error, one.error);
    all.faults.insert(all.faults.end(), one.faults.begin(), one.faults.end());
  }
  return all;
}

}  // namespace fftsmith::verify
