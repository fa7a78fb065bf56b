// Indices of 64 bits, with no large buffer: callbacks fold a far stride back to a near one.

#include <fmt/core.h>

#include "tests/runtime/fixture.hpp"

namespace fftsmith::test {
namespace {

constexpr std::ptrdiff_t far_stride = (std::ptrdiff_t{1} << 32) + 1000;

/// Puts the points of the first axis `far_stride` apart, as far as the kernels can tell.
Transform spread_out(Transform transform) {
  const Operands sides = operands(transform);
  const auto element = [](const Operand& side) {
    return fmt::format("((__global {0}*)data)[i / {1}UL * {2} + i % {1}UL]",
                       side.complex ? "float2" : "float", far_stride, side.strides.front());
  };
  transform.input.strides = sides.input.strides;
  transform.output.strides = sides.output.strides;
  transform.input.strides.front() = transform.output.strides.front() = far_stride;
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

TEST_CASE("Rows that lie more than 2^32 elements apart are transformed right") {
  Options options = each_schedule();
  options.only_direction = forward;
  options.split_threshold = 64;
  const Transform transform = GENERATE(Transform{.shape = {3, 47}}, Transform{.shape = {96, 3}},
                                       Transform{.shape = {6, 10}, .kind = Kind::real_to_complex},
                                       Transform{.shape = {5, 6}, .kind = Kind::dct2});
  CAPTURE(transform.shape, options.schedule);
  const Plan plan = bake({spread_out(transform), options});
  CHECK_THAT(plan.outline().steps.front().source, ContainsSubstring("typedef long index_t"));
  CHECK_THAT(plan.outline().steps.back().source, ContainsSubstring("typedef long index_t"));
  Trial trial(context(), {transform, options});
  plan.enqueue(queue(), forward, trial.buffers()).wait();
  expect_passed(trial.judge(queue(), forward));
}

TEST_CASE("Members that lie more than 2^32 elements apart are taken one at a time") {
  const Transform rows{.shape = {3, 24}, .axes = {1}};
  const Plan plan = bake({spread_out(rows), each_schedule()});
  CHECK(plan.outline().steps.size() == 3);
  Trial trial(context(), {rows});
  plan.enqueue(queue(), forward, trial.buffers()).wait();
  expect_passed(trial.judge(queue(), forward));
}

}  // namespace fftsmith::test
