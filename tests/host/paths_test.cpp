// The ways to the device: none where it shares the host's memory, and pinned buffers elsewhere.

#include <array>
#include <numeric>
#include <thread>

#include "fftsmith/host.hpp"
#include "tests/host/lines.hpp"
#include "tests/host/spy.hpp"
#include "tests/support/catch.hpp"

namespace fftsmith::test {
namespace {

constexpr std::size_t line_bytes = 8 * sizeof(Complex);
const Transform many_lines{.shape = {8}, .batch = batch};

/// Of the first `count` lines.
bool is_right(const HostPlan<Complex>& plan, std::size_t count = batch) {
  const auto input = std::span(signal).first(8 * count);
  Lines output(input.size());
  plan.forward(input, output, count);
  return are_close(output, dft_of(input, 8));
}

}  // namespace

TEST_CASE("nothing is copied for a device that shares the host's memory") {
  const Spy spy(true);
  const HostPlan<Complex> plan(many_lines, on_test_device({.piece_bytes = 1024}));
  const std::size_t tables = spy.device_bytes;
  CHECK(is_right(plan));
  CHECK(spy.wrapped_buffers == 2);
  CHECK(spy.pinned_bytes + spy.uploads + spy.downloads == 0);
  CHECK(spy.device_bytes == tables);
  CHECK(tables < batch * line_bytes / 10);
}

TEST_CASE("another device gets two pieces at a time, through pinned memory that is kept") {
  const Spy spy(false);
  const HostPlan<Complex> plan(many_lines, on_test_device({.piece_bytes = 2 * 101 * line_bytes}));
  CHECK(is_right(plan));
  CHECK(is_right(plan));
  CHECK(spy.wrapped_buffers == 0);
  CHECK(spy.pinned_bytes == 4 * 101 * line_bytes);
  CHECK(spy.uploads == 20);
  CHECK(spy.downloads == 20);
}

TEST_CASE("a host plan serves any batch up to its own") {
  const Spy spy(GENERATE(true, false));
  const HostPlan<Complex> plan(many_lines, on_test_device({.piece_bytes = 2 * 101 * line_bytes}));
  const std::size_t baked = spy.kernels;
  for (const std::size_t count : {0U, 1U, 100U, 101U, 102U, 1000U}) CHECK(is_right(plan, count));
  CHECK(spy.kernels == baked);
}

TEST_CASE("a host plan may start on the general kernel") {
  const Spy spy(GENERATE(true, false));
  const Effort effort = GENERATE(Effort::quick, Effort::adaptive);
  const HostPlan<Complex> plan(many_lines,
                               on_test_device({.piece_bytes = 8192, .bake = {.effort = effort}}));
  CHECK(is_right(plan));
  CHECK(is_right(plan, 7));
}

TEST_CASE("a host plan outlines one of its pieces") {
  const Spy spy(false);
  const UntypedHostPlan plan(many_lines, on_test_device({.piece_bytes = 2 * 101 * line_bytes}));
  const Outline& piece = plan.outline(Direction::inverse);
  CHECK(piece.input_bytes == 101 * line_bytes);
  CHECK(piece.steps.at(0).source.find(piece.steps.at(0).kernel) != std::string::npos);
}

TEST_CASE("a batch larger than the device is streamed") {
  Spy spy(GENERATE(true, false));
  SECTION("by its largest buffer") {
    spy.max_buffer_bytes = 4096;
    CHECK(is_right(HostPlan<Complex>(many_lines, on_test_device())));
  }
  SECTION("by a cap") {
    CHECK(is_right(HostPlan<Complex>(many_lines, on_test_device({.max_device_bytes = 8192}))));
    CHECK(spy.device_bytes <= 8192);
  }
  CHECK(spy.wrapped_buffers + spy.uploads >= 16);
}

TEST_CASE("what cannot be cut is refused with a cap that would do, for one piece at a time") {
  const Spy spy(GENERATE(true, false));
  std::size_t enough = 0;
  try {
    const HostPlan<Complex> plan(many_lines, on_test_device({.max_device_bytes = 100}));
  } catch (const PieceTooLarge& refusal) {
    CHECK(refusal.code() == ErrorCode::does_not_fit);
    CHECK_THAT(refusal.what(), ContainsSubstring("max_device_bytes allows 100"));
    enough = refusal.sizes().bytes;
  }
  REQUIRE(enough >= 2 * line_bytes);
  CHECK(is_right(HostPlan<Complex>(many_lines, on_test_device({.max_device_bytes = enough})), 9));
}

TEST_CASE("complex values that are aligned only as floats are copied") {
  const Spy spy(true);
  struct alignas(8) {
    float before = 0;
    std::array<Complex, 8> line;
  } memory;
  std::ranges::copy_n(signal.begin(), 8, memory.line.begin());
  Lines spectrum(8);
  HostPlan<Complex>({.shape = {8}}, on_test_device()).forward(memory.line, spectrum);
  CHECK(are_close(spectrum, dft_of(memory.line, 8)));
  CHECK(spy.wrapped_buffers == 0);
}

TEST_CASE("a host plan outlives a failure of the driver") {
  Spy spy(false);
  const HostPlan<Complex> plan(many_lines, on_test_device({.piece_bytes = 2 * 101 * line_bytes}));
  spy.uploads_to_failure = GENERATE(1, 2, 5, 10);
  CHECK_THROWS_WITH(is_right(plan), ContainsSubstring("cannot write a buffer"));
  CHECK(is_right(plan));
}

TEST_CASE("each of many small pieces has a thread, and one pinned buffer for both ways") {
  Spy spy(false);
  constexpr std::size_t piece_lines = (1 << 20) / line_bytes;
  const std::size_t pieces = GENERATE(9U, 33U);
  const std::size_t lines = pieces * piece_lines - 5;
  const bool in_place = GENERATE(false, true);
  const HostPlan<Complex> plan(
      {.shape = {8},
       .batch = lines,
       .placement = in_place ? Placement::in_place : Placement::out_of_place},
      on_test_device({.piece_bytes = (in_place ? 1U : 2U) << 20}));
  const std::size_t threads =
      pieces == 9 ? 4 : std::clamp(std::thread::hardware_concurrency(), 4U, 16U);
  CHECK(spy.pinned_bytes == threads << 20);

  // The spectrum of a line is its number, eight times.
  const auto wrong_values = [&](std::size_t count) {
    Lines input(8 * count);
    for (std::size_t line = 0; line < count; ++line) input[8 * line] = static_cast<float>(line);
    Lines apart(input.size());
    Lines& output = in_place ? input : apart;
    plan.forward(input, output, count);
    std::size_t at = 0;
    return std::ranges::count_if(output, [&](Complex value) {
      const std::size_t line = at++ / 8;
      return value != static_cast<float>(line);
    });
  };
  CHECK(wrong_values(lines) == 0);
  CHECK(spy.uploads == pieces);
  spy.uploads_to_failure = 7;
  CHECK_THROWS_WITH(wrong_values(lines), ContainsSubstring("cannot write a buffer"));
  CHECK(wrong_values(2 * piece_lines + 1) == 0);
}

TEST_CASE("the threads' pieces keep to a cap where one side is narrower") {
  const Spy spy(false);
  constexpr std::size_t cap = std::size_t{17} << 20;
  const UntypedHostPlan plan(
      {.shape = {8}, .batch = 1 << 19, .input = {.type = Scalar::int8}},
      on_test_device(
          {.max_device_bytes = cap, .piece_bytes = 1'100'000, .bake = {.effort = Effort::quick}}));
  const Outline& piece = plan.outline(Direction::forward);
  const std::size_t in_flight = spy.pinned_bytes / piece.output_bytes;
  CHECK(in_flight >= 4);
  CHECK(spy.device_bytes <= in_flight * (piece.input_bytes + piece.output_bytes) + 65536);
}

TEST_CASE("several threads copy a large piece, and skip the gaps") {
  const Spy spy(false);
  // Odd numbers, so that a thread's share ends within a row.
  constexpr std::size_t rows = 2003;
  constexpr std::size_t length = 1001;
  const std::size_t pitch = GENERATE(1001U, 1004U);
  const Layout layout{.batch_stride = static_cast<std::ptrdiff_t>(pitch)};
  const HostPlan<float> plan({.shape = {length},
                              .axes = Axes::none(),
                              .batch = rows,
                              .forward_scale = 2,
                              .input = layout,
                              .output = layout},
                             on_test_device({.piece_bytes = 6 << 20}));
  std::vector<float> input(rows * pitch);
  std::iota(input.begin(), input.end(), 1.0F);
  std::vector<float> output(input.size());
  plan.forward(input, output);
  std::size_t wrong = 0;
  for (std::size_t at = 0; at < input.size(); ++at)
    wrong += output[at] != (at % pitch < length ? 2 * input[at] : 0);
  CHECK(wrong == 0);
  CHECK(spy.uploads == 3);
}

}  // namespace fftsmith::test
