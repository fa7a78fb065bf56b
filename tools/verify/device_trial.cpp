#include <fmt/format.h>

#include <algorithm>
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

ulong place_of(ulong member, int set, int number) {
  ulong bits = SEED + (member * 2 + set) * OF_EACH + number;
  for (int round = 0; round < 3; ++round) bits = (bits ^ bits >> 29) * 0x9E3779B97F4A7C15UL + 1;
  return (bits >> 8) % POINTS;
}

// The entry of the transform's matrix for two row-major places, with the phase reduced exactly.
double2 wave(ulong row, ulong column, double sign) {
  double turns = 0;
  for (int axis = RANK - 1; axis >= 0; --axis) {
    const ulong length = lengths[axis];
    turns += (double)((row % length) * (column % length) % length) / length;
    turns -= rint(turns);
    row /= length;
    column /= length;
  }
  return (double2)(cospi(2 * turns), sign * sinpi(2 * turns));
}

// Waves for one set of places and spikes at the other's. A transform exchanges the two.
double2 waves_and_spikes(ulong element, int waves, int spikes, double sign) {
  const ulong member = element / POINTS, place = element % POINTS;
  double2 sum = 0;
  for (int number = 0; number < OF_EACH; ++number) {
    sum += wave(place, place_of(member, waves, number), sign);
    if (place == place_of(member, spikes, number)) sum.x += sqrt((double)POINTS);
  }
  return sum;
}

__kernel void generate(__global value_t* input, __global value_t* output, double sign) {
  for (ulong i = get_global_id(0); i < ELEMENTS; i += get_global_size(0)) {
    const double2 value = waves_and_spikes(i, TONES, IMPULSES, -sign);
    output[i] = NAN;
    input[i] = (value_t)(value.x, value.y);
  }
}

// Each item sums the squares of its errors, and of its expected values.
__kernel void compare(__global const value_t* output, double sign, double gain,
                      __global double2* sums) {
  double2 sum = 0;
  for (ulong i = get_global_id(0); i < ELEMENTS; i += get_global_size(0)) {
    const double2 expected = gain * waves_and_spikes(i, IMPULSES, TONES, sign);
    const double2 error = convert_double2(output[i]) - expected;
    sum += (double2)(dot(error, error), dot(expected, expected));
  }
  sums[get_global_id(0)] = sum;
}
)";

cl::Program build_kernels(const cl::Context& context, const Problem& problem) {
  const Transform& transform = problem.transform;
  const std::string sizes = fmt::format(
      "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n"
      "typedef {}2 value_t;\n"
      "__constant ulong lengths[] = {{{}}};\n"
      "#define RANK {}\n#define POINTS {}UL\n#define ELEMENTS (POINTS * {})\n#define SEED {}UL\n",
      transform.precision == Precision::float32 ? "float" : "double",
      fmt::join(transform.shape, ", "), transform.shape.size(), product(transform.shape),
      transform.batch, problem.seed);
  return {context, sizes + std::string(kernels), true};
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
  const cl::Program program = build_kernels(context, problem);
  const std::size_t items = std::min(product(transform.shape) * transform.batch, most_items);
  cl::CommandQueue launcher = queue;
  const cl::EnqueueArgs everywhere(launcher, cl::NDRange(items));
  const cl::Buffer input = tools::allocate(context, plan.outline().input_bytes);
  const cl::Buffer output = transform.placement == Placement::in_place
                                ? input
                                : tools::allocate(context, plan.outline().output_bytes);
  const cl::Buffer sums = tools::allocate(context, items * sizeof(cl_double2));
  const double sign = direction == Direction::forward ? -1 : 1;

  cl::KernelFunctor<cl::Buffer, cl::Buffer, double>(program, "generate")(everywhere, input, output,
                                                                         sign);
  plan.enqueue(queue, direction, {input, output}).wait();
  cl::KernelFunctor<cl::Buffer, double, double, cl::Buffer>(program, "compare")(
      everywhere, output, sign, gain(transform, direction), sums);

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
