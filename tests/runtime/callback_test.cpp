#include <fmt/core.h>

#include "tests/runtime/fixture.hpp"

namespace fftsmith::test {
namespace {

using verify::Side;

/// Counts its calls for each index, and doubles the value.
Callback counting_load(const Side& side) {
  const char* const type = side.complex ? "float2" : "float";
  const char* const value = side.planar
                                ? "(float2)(((__global float*)in)[i], ((__global float*)im)[i])"
                                : "((__global VALUE*)in)[i]";
  return {"counted_load", fmt::format(R"(
    #define VALUE {0}
    {0} counted_load(__global void* in, {1} uint i, __global void* calls) {{
      atomic_inc((__global int*)calls + i);
      return 2 * {2};
    }})",
                                      type, side.planar ? "__global void* im," : "", value)};
}

/// The same, with a factor of -4.
Callback counting_store(const Side& side) {
  if (side.planar) {
    return {"counted_store", R"(
      void counted_store(__global void* re, __global void* im, uint i, __global void* calls,
                         float x, float y) {
        atomic_inc((__global int*)calls + i);
        ((__global float*)re)[i] = -4 * x;
        ((__global float*)im)[i] = -4 * y;
      })"};
  }
  return {"counted_store", fmt::format(R"(
    void counted_store(__global void* out, uint i, __global void* calls, {0} value) {{
      atomic_inc((__global int*)calls + i);
      ((__global {0}*)out)[i] = -4 * value;
    }})",
                                       side.complex ? "float2" : "float")};
}

/// A count for every index up to well past the side's end: 1 where it has an element.
std::vector<int> one_call_each(const Side& side, std::size_t offset) {
  std::vector<int> calls(2 * (offset + side.reach_forward()));
  for (const std::size_t place : side.places(offset)) calls[place] = 1;
  return calls;
}

/// A batch is given fewer members than were baked.
void expect_one_call_each(const Transform& transform, Options options) {
  const Side in = verify::input_side(transform);
  const Side out = verify::output_side(transform);
  Problem problem{transform, options, 3, 5};
  const Direction direction = verify::directions_of(problem).back();
  options.only_direction = direction;
  CAPTURE(transform.kind, transform.shape, options.profile);

  Transform with_callbacks = transform;
  if (transform.batch > 1) with_callbacks.batch += 2;
  with_callbacks.load_callback = counting_load(in);
  with_callbacks.store_callback = counting_store(out);
  problem.transform.forward_scale = problem.transform.inverse_scale = -8;
  const Plan plan = bake({with_callbacks, options});
  Trial trial(context(), problem);
  if (transform.filter) trial.prepare_filter(queue(), plan);
  Buffers buffers = trial.buffers();
  const std::vector<int> loads = one_call_each(in, buffers.input.offset());
  const std::vector<int> stores = one_call_each(out, buffers.output.offset());
  const cl::Buffer load_calls = zeros(loads.size() * sizeof(int));
  const cl::Buffer store_calls = zeros(stores.size() * sizeof(int));
  buffers.batch = transform.batch;
  buffers.load_data = load_calls;
  buffers.store_data = store_calls;

  plan.enqueue(queue(), direction, buffers).wait();
  expect_passed(trial.judge(queue(), direction));
  CHECK(download<int>(load_calls) == loads);
  CHECK(download<int>(store_calls) == stores);
}

Transform loaded_by(const std::string& source, std::size_t local_bytes = 0) {
  return {.shape = {4}, .load_callback = Callback{"fetch", source, local_bytes}};
}

/// The sum of the values that the load callback gave, which is bin 0.
float sum_loaded_by(const Plan& plan) {
  return apply<float>(plan, forward, std::vector<float>(8)).front();
}

}  // namespace

TEST_CASE("Callbacks run once for each element of a one-kernel plan") {
  const Options options = each_schedule();
  const Layout planar{{-2}, {}, true};
  expect_one_call_each(
      GENERATE_COPY(
          Transform{.shape = {12}, .batch = 11, .input = planar, .output = planar},
          Transform{.shape = {47}, .batch = 3},
          Transform{.shape = {12}, .batch = 3, .kind = Kind::real_to_complex},
          Transform{.shape = {12}, .batch = 3, .kind = Kind::complex_to_real},
          Transform{.shape = {9}, .batch = 3, .kind = Kind::complex_to_real},
          Transform{.shape = {7}, .batch = 3, .kind = Kind::dct1},
          Transform{.shape = {10}, .batch = 3, .kind = Kind::dst2},
          Transform{.shape = {5, 6}, .batch = 3, .kind = Kind::dct2},
          Transform{.shape = {11}, .batch = 3, .kind = Kind::real, .filter = Filter{{4}}}),
      options);
}

TEST_CASE("Callbacks run once for each element of a multi-pass plan") {
  const Options options = each_tiny_profile();
  expect_one_call_each(GENERATE(Transform{.shape = {96}, .batch = 2, .placement = in_place},
                                Transform{.shape = {107}},
                                Transform{.shape = {3, 140}, .kind = Kind::real_to_complex}),
                       options);
}

TEST_CASE("Memory behind a callback never serves as scratch") {
  Transform transform{.shape = {150}, .placement = in_place};
  transform.store_callback = counting_store(verify::output_side(transform));
  Options options = each_tiny_profile();
  options.max_scratch_bytes = 0;
  expect_error(ErrorCode::does_not_fit, "scratch", [&] { bake({transform, options}); });
}

TEST_CASE("A callback's new text gives a new plan") {
  for (const int value : {1, 3}) {
    const Transform transform = loaded_by(fmt::format(
        "float2 fetch(__global void* in, ulong i, __global void* data) {{ return {}; }}", value));
    CHECK(sum_loaded_by(bake({transform})) == static_cast<float>(4 * value));
  }
}

TEST_CASE("A callback can have local memory") {
  const Transform transform = loaded_by(R"(
    float2 fetch(__global void* in, uint i, __global void* data, __local void* room) {
      volatile __local float* mine = (__local float*)room + i;
      *mine = i;
      return *mine;
    })",
                                        4 * sizeof(float));
  CHECK(sum_loaded_by(bake({transform, each_schedule()})) == 0 + 1 + 2 + 3);
}

TEST_CASE("A callback that does not compile fails the bake with the compiler's log") {
  const Transform transform = loaded_by(
      "float2 fetch(__global void* in, uint i, __global void* data) { return never_declared; }");
  expect_error(ErrorCode::build_failed, "never_declared", [&] { bake({transform}); });
}

TEST_CASE("A callback's compile errors have its own line numbers") {
  Transform transform = loaded_by(
      "\nfloat2 fetch(__global void* in, uint i, __global void* data) {\n  return first;\n}");
  transform.store_callback = {
      "put", "void put(__global void* out, uint i, __global void* data, float2 v) {\n  second;\n}"};
  const cl::Platform platform(device().getInfo<CL_DEVICE_PLATFORM>());
  const bool ignores_line_directives = platform.getInfo<CL_PLATFORM_NAME>() == "NVIDIA CUDA";
  for (const auto& [place, line] :
       {std::pair("load callback:3:", "return first;"), std::pair("store callback:2:", "second;")})
    expect_error(ErrorCode::build_failed, ignores_line_directives ? line : place,
                 [&] { bake({transform}); });
}

TEST_CASE("Every work-item reaches a callback's barrier") {
  // Each sum is right only if the whole group has come to write its part.
  Transform transform = loaded_by(R"(
    float2 fetch(__global void* in, uint i, __global void* data, __local void* room) {
      __local float* parts = room;
      parts[get_local_id(0)] = i + 1;
      barrier(CLK_LOCAL_MEM_FENCE);
      float count = 0;
      for (uint item = 0; item < get_local_size(0); ++item) count += parts[item] > 0;
      barrier(CLK_LOCAL_MEM_FENCE);
      parts[get_local_id(0)] = 0;
      return count / get_local_size(0);
    })",
                                  1024 * sizeof(float));
  transform.shape = {1000};
  const Plan plan = bake({transform, each_schedule()});
  CHECK(apply<float>(plan, forward, std::vector<float>(2000)).front() == 1000);
}

TEST_CASE("A callback that gives a complex input a scalar fails the bake") {
  const Transform transform =
      loaded_by("float fetch(__global void* in, uint i, __global void* data) { return 1; }");
  expect_error(ErrorCode::build_failed, "float", [&] { bake({transform}); });
}

}  // namespace fftsmith::test
