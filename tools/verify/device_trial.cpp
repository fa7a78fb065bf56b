#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <stdexcept>

#include "tools/common/devices.hpp"
#include "tools/verify/reference.hpp"
#include "tools/verify/trial.hpp"

namespace fftsmith::verify {
namespace {

constexpr std::size_t most_items = std::size_t{1} << 20;

constexpr std::string_view kernels = R"(
enum { TONES, IMPULSES, OF_EACH = 3 };

// The words that describe a problem.
#define SEED job[0]
#define ELEMENTS job[1]
#define POINTS job[2]
#define RANK job[3]
#define LENGTH(axis) job[4 + axis]
typedef __constant const ulong* job_t;

ulong place_of(job_t job, ulong member, int set, int number) {
  ulong bits = SEED + (member * 2 + set) * OF_EACH + number;
  for (int round = 0; round < 3; ++round) bits = (bits ^ bits >> 29) * 0x9E3779B97F4A7C15UL + 1;
  return (bits >> 8) % POINTS;
}

// The entry of the transform's matrix for two row-major places, with the phase reduced exactly.
double2 wave(job_t job, ulong row, ulong column, double sign) {
  double turns = 0;
  for (int axis = RANK - 1; axis >= 0; --axis) {
    const ulong length = LENGTH(axis);
    turns += (double)((row % length) * (column % length) % length) / length;
    turns -= rint(turns);
    row /= length;
    column /= length;
  }
  return (double2)(cospi(2 * turns), sign * sinpi(2 * turns));
}

// Waves for one set of places and spikes at the other's. A transform exchanges the two.
double2 waves_and_spikes(job_t job, ulong element, int waves, int spikes, double sign) {
  const ulong member = element / POINTS, place = element % POINTS;
  double2 sum = 0;
  for (int number = 0; number < OF_EACH; ++number) {
    sum += wave(job, place, place_of(job, member, waves, number), sign);
    if (place == place_of(job, member, spikes, number)) sum.x += sqrt((double)POINTS);
  }
  return sum;
}

__kernel void generate(job_t job, __global value_t* input, __global value_t* output, double sign) {
  for (ulong i = get_global_id(0); i < ELEMENTS; i += get_global_size(0)) {
    const double2 value = waves_and_spikes(job, i, TONES, IMPULSES, -sign);
    output[i] = NAN;
    input[i] = (value_t)(value.x, value.y);
  }
}

// Each item sums the squares of its errors, and of its expected values.
__kernel void compare(job_t job, __global const value_t* output, double sign, double gain,
                      __global double2* sums) {
  double2 sum = 0;
  for (ulong i = get_global_id(0); i < ELEMENTS; i += get_global_size(0)) {
    const double2 expected = gain * waves_and_spikes(job, i, IMPULSES, TONES, sign);
    const double2 error = convert_double2(output[i]) - expected;
    sum += (double2)(dot(error, error), dot(expected, expected));
  }
  sums[get_global_id(0)] = sum;
}
)";

/// A thread keeps its last program, so that a sweep compiles once.
cl::Program kernels_for(const cl::Context& context, Precision precision) {
  thread_local cl::Program last;
  thread_local Precision last_precision = precision;
  if (last() == nullptr || last.getInfo<CL_PROGRAM_CONTEXT>()() != context() ||
      last_precision != precision) {
    last = {context,
            fmt::format("#pragma OPENCL EXTENSION cl_khr_fp64 : enable\ntypedef {}2 value_t;\n{}",
                        precision == Precision::float32 ? "float" : "double", kernels),
            true};
    last_precision = precision;
  }
  return last;
}

}  // namespace

void require_closed_form(const Problem& problem) {
  const Transform& transform = problem.transform;
  if (transform.kind != Kind::complex || !tools::is_plain(transform) ||
      axes_of(transform).size() != transform.shape.size() || problem.input_offset > 0 ||
      problem.output_offset > 0 || problem.options.caller_scratch) {
    throw std::invalid_argument(
        "a check on the device is for complex transforms of all axes, with default layouts, no "
        "offsets and the plan's own scratch");
  }
}

Verdict run_device_trial(const cl::CommandQueue& queue, const Plan& plan, const Problem& problem,
                         Direction direction) {
  if (queue.getInfo<CL_QUEUE_DEVICE>().getInfo<CL_DEVICE_DOUBLE_FP_CONFIG>() == 0) {
    throw std::runtime_error("a check on the device needs double precision");
  }
  const Transform& transform = problem.transform;
  const cl::Context context = queue.getInfo<CL_QUEUE_CONTEXT>();
  const cl::Program program = kernels_for(context, transform.precision);
  const std::size_t elements = product(transform.shape) * transform.batch;
  std::vector<cl_ulong> words{problem.seed, elements, product(transform.shape),
                              transform.shape.size()};
  words.insert(words.end(), transform.shape.begin(), transform.shape.end());
  const cl::Buffer job(context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR,
                       words.size() * sizeof(cl_ulong), words.data());
  const std::size_t items = std::min(std::bit_ceil(elements / 8), most_items);
  cl::CommandQueue launcher = queue;
  const cl::EnqueueArgs everywhere(launcher, cl::NDRange(items));
  const cl::Buffer input = tools::allocate(context, plan.outline().input_bytes);
  const cl::Buffer output = transform.placement == Placement::in_place
                                ? input
                                : tools::allocate(context, plan.outline().output_bytes);
  const cl::Buffer sums = tools::allocate(context, items * sizeof(cl_double2));
  const double sign = direction == Direction::forward ? -1 : 1;

  cl::KernelFunctor<cl::Buffer, cl::Buffer, cl::Buffer, double>(program, "generate")(
      everywhere, job, input, output, sign);
  plan.enqueue(queue, direction, {input, output}).wait();
  cl::KernelFunctor<cl::Buffer, cl::Buffer, double, double, cl::Buffer>(program, "compare")(
      everywhere, job, output, sign, gain(transform, direction), sums);

  std::vector<cl_double2> parts(items);
  queue.enqueueReadBuffer(sums, CL_TRUE, 0, items * sizeof(cl_double2), parts.data());
  double error = 0;
  double size = 0;
  for (const cl_double2& part : parts) {
    error += part.s[0];
    size += part.s[1];
  }
  return judge_error(error == 0 ? 0 : std::sqrt(error / size), transform, direction);
}

}  // namespace fftsmith::verify
