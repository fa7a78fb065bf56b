// Whatever the layout, and however it is cut, host arrays end as buffers do after an enqueue.

#include <cstring>
#include <map>

#include "fftsmith/fftsmith.hpp"
#include "tests/host/lines.hpp"
#include "tests/host/spy.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/device.hpp"

namespace fftsmith::test {
namespace {

using Floats = std::vector<float>;
constexpr Placement in_place = Placement::in_place;

// Each has an output of floats.
const std::map<std::string, Transform> transforms{
    {"gaps", {.shape = {4}, .batch = 23, .input = {{2}, 11}, .output = {{3}, 13}}},
    {"backwards", {.shape = {4}, .batch = 23, .input = {{-1}, 4}, .output = {{1}, -5}}},
    {"interleaved", {.shape = {4}, .batch = 23, .input = {{23}, 1}, .output = {{23}, 1}}},
    {"overlapping frames",
     {.shape = {8}, .batch = 23, .kind = Kind::real_to_complex, .input = {.batch_stride = 3}}},
    {"repeated input", {.shape = {4}, .batch = 23, .input = {.batch_stride = 0}}},
    {"looped axes", {.shape = {3, 11, 4}, .axes = {2}, .batch = 2, .input = {{1, 3, 33}}}},
    {"cropped and padded",
     {.shape = {11, 4, 4},
      .axes = {1, 2},
      .batch = 2,
      .input = {.shape = {12, 5, 3}},
      .output = {.shape = {11, 2, 4}}}},
    {"integers",
     {.shape = {4}, .batch = 23, .input = {.type = Scalar::int16, .scale = 1.0 / 32768}}},
    {"in place with gaps", {.shape = {4}, .batch = 23, .placement = in_place, .input = {{2}, 9}}},
    {"real in place",
     {.shape = {11, 6},
      .axes = {1},
      .batch = 2,
      .kind = Kind::real_to_complex,
      .placement = in_place}},
    {"widening in place",
     {.shape = {4},
      .batch = 23,
      .placement = in_place,
      .input = {.type = Scalar::int16, .scale = 1.0 / 32768}}},
    {"from a half spectrum", {.shape = {3, 4}, .batch = 23, .kind = Kind::complex_to_real}},
    {"backward filter",
     {.shape = {6},
      .batch = 23,
      .kind = Kind::real,
      .filter = Filter{.shape = {3}, .layout = {{-1}}}}}};

/// Random memory for one side.
struct Side {
  Side(const Operand& operand, std::size_t batch, std::size_t room = 0) {
    const auto back = [](std::ptrdiff_t stride, std::size_t length) {
      return stride < 0 ? static_cast<std::size_t>(-stride) * (length - 1) : 0;
    };
    std::size_t last = static_cast<std::size_t>(std::abs(operand.batch_stride)) * (batch - 1);
    offset = back(operand.batch_stride, batch);
    for (std::size_t axis = 0; axis < operand.shape.size(); ++axis) {
      offset += back(operand.strides[axis], operand.shape[axis]);
      last += static_cast<std::size_t>(std::abs(operand.strides[axis])) * (operand.shape[axis] - 1);
    }
    bytes = (last + 1) * operand.element_bytes;
    const Lines values = random_lines(std::max(bytes, room) / sizeof(Complex) + 2);
    memory.resize(2 * values.size());
    std::memcpy(memory.data(), values.data(), memory.size() * sizeof(float));
  }

  [[nodiscard]] std::span<std::byte> first(std::size_t count) {
    return std::as_writable_bytes(std::span(memory)).first(count);
  }
  [[nodiscard]] cl::Buffer upload(const cl::Context& context) {
    return {context, CL_MEM_COPY_HOST_PTR, memory.size() * sizeof(float), memory.data()};
  }

  std::size_t offset;
  std::size_t bytes;
  Floats memory;
};

/// All of the output's memory.
Floats enqueued(const Transform& transform, Side input, Side output) {
  const Operands sides = operands(transform);
  const cl::Context context{cl::Device(test_device())};
  const cl::CommandQueue queue(context);
  const Plan plan = bake(queue, transform);
  const cl::Buffer in = input.upload(context);
  const cl::Buffer out = transform.placement == in_place ? in : output.upload(context);
  cl::Buffer spectrum;
  if (sides.filter) {
    Side filter(*sides.filter, 1);
    spectrum = cl::Buffer(context, CL_MEM_READ_WRITE, plan.outline().spectrum_bytes);
    plan.enqueue_filter(queue,
                        {.input = {filter.upload(context), filter.offset}, .spectrum = spectrum})
        .wait();
  }
  plan.enqueue(queue, sides.directions.front(),
               {.input = {in, input.offset}, .output = {out, output.offset}, .spectrum = spectrum});
  cl::copy(queue, out, output.memory.begin(), output.memory.end());
  return output.memory;
}

}  // namespace

TEST_CASE("host arrays of any layout end as buffers do") {
  const auto& [name, transform] = GENERATE(from_range(transforms));
  const Operands sides = operands(transform);
  const bool is_in_place = transform.placement == in_place;
  const std::size_t room = is_in_place ? std::max(sides.input.bytes, sides.output.bytes) : 0;
  const Side fresh_input(sides.input, transform.batch, room);
  const Side fresh_output(sides.output, transform.batch, room);
  const Floats expected = enqueued(transform, fresh_input, fresh_output);

  for (const bool shares : {true, false}) {
    for (const bool is_cut : {false, true}) {
      CAPTURE(name, shares, is_cut);
      Spy spy(shares);
      if (is_cut) spy.max_buffer_bytes = 400;
      Side input = fresh_input;
      Side output = fresh_output;
      Side filter(sides.filter.value_or(sides.input), 1);
      UntypedHostPlan(transform, on_test_device())
          .run(sides.directions.front(),
               {(is_in_place ? output : input).first(input.bytes), output.first(output.bytes),
                filter.first(sides.filter ? filter.bytes : 0)});
      CHECK(are_close(output.memory, expected));
      CHECK(input.memory == fresh_input.memory);
      if (shares && !is_cut) CHECK(spy.pinned_bytes == 0);
    }
  }
}

}  // namespace fftsmith::test
