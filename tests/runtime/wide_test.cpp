// Indices of 64 bits, with no large buffer: callbacks fold a far stride back to a near one.

#include <fmt/core.h>

#include "tests/runtime/fixture.hpp"

namespace fftsmith::test {
namespace {

constexpr std::ptrdiff_t far_stride = (std::ptrdiff_t{1} << 32) + 1000;

/// Puts the members of the batch `far_stride` apart, as far as the kernels can tell.
Transform spread_out(Transform transform) {
  const Operands sides = operands(transform);
  const auto element = [](const Operand& side) {
    return fmt::format("((__global {0}*)data)[i / {1}UL * {2} + i % {1}UL]",
                       side.complex ? "float2" : "float", far_stride, side.batch_stride);
  };
  transform.input.batch_stride = transform.output.batch_stride = far_stride;
  transform.load_callback = {
      "fetch",
      fmt::format("{} fetch(__global void* data, ulong i, __global void* user) {{ return {}; }}",
                  sides.input.complex ? "float2" : "float", element(sides.input))};
  transform.store_callback = {
      "put",
      fmt::format("void put(__global void* data, ulong i, __global void* user, {} v) {{ {} = v; }}",
                  sides.output.complex ? "float2" : "float", element(sides.output))};
  return transform;
}

}  // namespace

TEST_CASE("Members that lie more than 2^32 elements apart are transformed right") {
  Options options = each_schedule();
  options.only_direction = forward;
  options.split_threshold = 64;
  const Transform transform =
      GENERATE(Transform{.shape = {47}, .batch = 3}, Transform{.shape = {96}, .batch = 3},
               Transform{.shape = {6, 10}, .batch = 3, .kind = Kind::real_to_complex},
               Transform{.shape = {5, 6}, .batch = 3, .kind = Kind::dct2});
  CAPTURE(transform.shape, options.schedule);
  const Plan plan = bake({spread_out(transform), options});
  for (const StepOutline& step : plan.outline().steps)
    CHECK(step.source.find("typedef long index_t") != std::string::npos);
  Trial trial(context(), {transform, options});
  plan.enqueue(queue(), forward, trial.buffers()).wait();
  expect_passed(trial.judge(queue(), forward));
}

}  // namespace fftsmith::test
