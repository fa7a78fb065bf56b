#include "tests/runtime/fixture.hpp"
#include "tests/runtime/spy.hpp"

namespace fftsmith::test {
namespace {

/// The error comes before anything is enqueued.
void expect_refusal(const Plan& plan, const Buffers& buffers, const std::string& words) {
  const Spy spy;
  expect_error(ErrorCode::invalid_buffer, words, [&] { plan.enqueue(queue(), forward, buffers); });
  CHECK(spy.launches == 0);
}

constexpr std::size_t element = sizeof(std::complex<float>);
constexpr std::size_t elements = 9 * 1024;
constexpr std::size_t bytes = elements * element;

Plan out_of_place_plan() { return bake({{.shape = {1024}, .batch = 9}, {.profile = "gpu"}}); }

}  // namespace

TEST_CASE("Short and missing buffers are refused") {
  const Plan plan = out_of_place_plan();
  CHECK(plan.outline().input_bytes == bytes);
  CHECK(plan.outline().output_bytes == bytes);
  const cl::Buffer input = zeros(bytes);
  const cl::Buffer output = zeros(bytes);
  const cl::Buffer one_short = zeros(bytes - element);
  expect_refusal(plan, {one_short, output}, "input");
  expect_refusal(plan, {input, one_short}, "output");
  expect_refusal(plan, {input, one_short}, std::to_string(bytes));
  expect_refusal(plan, {input, {output, 1}}, "output");
  expect_refusal(plan, {{input, SIZE_MAX / element + 1}, output}, "input");
  expect_refusal(plan, {.input = input}, "output");
  expect_refusal(plan, {.output = output}, "input");
}

TEST_CASE("Negative strides and planes are checked too") {
  const Plan plan =
      bake({{.shape = {4}, .input = {{-1}}, .output = {.planar = true}}, {.profile = "gpu"}});
  const cl::Buffer input = zeros(4 * element);
  const cl::Buffer real = zeros(4 * sizeof(float));
  const cl::Buffer imag = zeros(4 * sizeof(float));
  plan.enqueue(queue(), forward, {{input, 3}, real, {}, imag}).wait();
  expect_refusal(plan, {{input, 2}, real, {}, imag}, "input");
  expect_refusal(plan, {{input, 3}, real, {}, {imag, 1}}, "output");
  expect_refusal(plan, {{input, 3}, real}, "output");
  expect_refusal(plan, {{input, 3}, real, {}, real}, "overlap");
}

TEST_CASE("Out of place, the sides may share a buffer but not overlap") {
  const Plan plan = out_of_place_plan();
  cl::Buffer both = zeros(2 * bytes);
  plan.enqueue(queue(), forward, {both, {both, elements}}).wait();
  expect_refusal(plan, {both, both}, "overlap");
  expect_refusal(plan, {both, {both, elements - 1}}, "overlap");

  const cl_buffer_region middle{bytes / 2, bytes};
  const cl::Buffer part = both.createSubBuffer(0, CL_BUFFER_CREATE_TYPE_REGION, &middle);
  expect_refusal(plan, {both, part}, "overlap");

  const cl_buffer_region lower{0, bytes};
  const cl_buffer_region upper{bytes, bytes};
  const cl::Buffer first = both.createSubBuffer(0, CL_BUFFER_CREATE_TYPE_REGION, &lower);
  const cl::Buffer second = both.createSubBuffer(0, CL_BUFFER_CREATE_TYPE_REGION, &upper);
  plan.enqueue(queue(), forward, {first, second}).wait();
  expect_refusal(plan, {both, second}, "sub-buffer");
}

TEST_CASE("A host pointer must be aligned to an element") {
  const Plan plan = out_of_place_plan();
  std::vector<float> host(2 * elements + 2);
  const auto buffer_at = [&](std::size_t start) {
    return cl::Buffer(context(), CL_MEM_USE_HOST_PTR, bytes, &host[start]);
  };
  expect_refusal(plan, {buffer_at(1), zeros(bytes)}, "not aligned to 8 bytes");
  plan.enqueue(queue(), forward, {buffer_at(2), zeros(bytes)}).wait();
}

TEST_CASE("Buffers that the transform has no use for are refused") {
  const Plan plan = out_of_place_plan();
  const cl::Buffer in = zeros(bytes);
  const cl::Buffer out = zeros(bytes);
  const cl::Buffer extra = zeros(bytes);
  expect_refusal(plan, {.input = in, .output = out, .input_imag = extra}, "no planar input");
  expect_refusal(plan, {.input = in, .output = out, .output_imag = extra}, "no planar output");
  expect_refusal(plan, {.input = in, .output = out, .load_data = extra}, "no load callback");
  expect_refusal(plan, {.input = in, .output = out, .store_data = extra}, "no store callback");
  expect_refusal(plan, {.input = in, .output = out, .spectrum = extra}, "no filter");
}

TEST_CASE("A real plan names the size of its one buffer, and the kind of its inverse") {
  const Plan plan = bake({{.shape = {15}, .kind = Kind::real_to_complex, .placement = in_place}});
  expect_refusal(plan, {zeros(14 * sizeof(float))}, "8 complex floats need 64");
  expect_error(ErrorCode::invalid_argument, "complex_to_real",
               [&] { plan.enqueue(queue(), inverse, {zeros(64)}); });
}

TEST_CASE("Bad scratch is refused") {
  Problem problem = multi_pass_problem();
  problem.options.caller_scratch = true;
  const Plan plan = bake(problem);
  const cl::Buffer data = zeros(plan.outline().input_bytes + plan.scratch_bytes());
  const cl::Buffer one_short = zeros(plan.scratch_bytes() - element);
  const cl::Buffer ample = zeros(2 * plan.scratch_bytes());
  expect_refusal(plan, {.input = data}, "scratch");
  expect_refusal(plan, {.input = data, .scratch = one_short}, "scratch");
  expect_refusal(plan, {.input = data, .scratch = {ample, 4}}, "16");
  expect_refusal(plan, {.input = data, .scratch = data}, "overlap");
}

TEST_CASE("An in-place plan refuses a second buffer and a direction that was not baked") {
  const Plan plan = bake(multi_pass_problem());
  const cl::Buffer data = zeros(plan.outline().input_bytes);
  expect_refusal(plan, {data, zeros(plan.outline().output_bytes)}, "place");
  expect_error(ErrorCode::invalid_argument, "direction",
               [&] { plan.enqueue(queue(), inverse, {data}); });
}

TEST_CASE("Handles of another context, and null ones, are refused") {
  const Plan plan = out_of_place_plan();
  const cl::Buffer input = zeros(bytes);
  const cl::Buffer output = zeros(bytes);
  const cl::Context other(device());
  expect_refusal(plan, {input, cl::Buffer(other, CL_MEM_READ_WRITE, bytes)}, "context");
  expect_refusal(
      plan,
      {.input = input, .output = output, .load_data = cl::Buffer(other, CL_MEM_READ_WRITE, 4)},
      "context");
  expect_error(ErrorCode::invalid_argument, "context", [&] {
    plan.enqueue(cl::CommandQueue(other, device()), forward, {input, output});
  });
  expect_error(ErrorCode::invalid_argument, "queue", [&] {
    plan.enqueue(nullptr, forward, {input, output});
  });
  expect_error(ErrorCode::invalid_argument, "queue",
               [] { fftsmith::bake(nullptr, {.shape = {4}}); });
}

TEST_CASE("A description that contradicts itself is refused") {
  const auto expect_invalid = [](const Transform& transform, const std::string& words) {
    expect_error(ErrorCode::invalid_transform, words, [&] { bake({transform}); });
  };
  expect_invalid({}, "shape");
  expect_invalid({.shape = {4, 0}}, "length");
  expect_invalid({.shape = {4}, .batch = 0}, "batch");
  expect_invalid({.shape = {SIZE_MAX / 2, 4}}, "limit");
  expect_invalid({.shape = {4, 4}, .axes = {2}}, "axis 2");
  expect_invalid({.shape = {4, 4}, .axes = {1, 1}}, "twice");
  expect_invalid({.shape = {1}, .kind = Kind::dct1}, "at least 2");
  expect_invalid({.shape = {4, 4}, .input = {{1}}}, "stride");
  expect_invalid({.shape = {4, 4}, .output = {{3, 1}}}, "overlap");
  expect_invalid({.shape = {4}, .batch = 2, .output = {.batch_stride = 0}}, "overlap");
  expect_invalid({.shape = {4}, .kind = Kind::dct2, .input = {.planar = true}}, "planar");
}

TEST_CASE("Options that cannot be met are refused") {
  expect_error(ErrorCode::no_double, "double", [] {
    bake({{.shape = {4}, .precision = float64}, {.profile = "apple"}});
  });
  expect_error(ErrorCode::invalid_argument, "hopper", [] {
    bake({{.shape = {4}}, {.profile = "unheard-of"}});
  });
  expect_error(ErrorCode::invalid_argument, "inverse", [] {
    bake({{.shape = {4}, .kind = Kind::real_to_complex}, {.only_direction = inverse}});
  });
}

}  // namespace fftsmith::test
