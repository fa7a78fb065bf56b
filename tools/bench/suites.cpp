#include "tools/bench/suites.hpp"

#include <algorithm>
#include <cmath>

#include "tools/bench/signal.hpp"
#include "tools/common/arithmetic.hpp"

namespace fftsmith::bench {
namespace {

using Problems = std::vector<Problem>;

/// Rows that differ in their shape alone.
struct Block {
  std::vector<const char*> shapes;
  Kind kind = Kind::complex;
  Precision precision = Precision::float32;
  std::size_t batch = filling_batch;
};

Problems table(const std::vector<Block>& blocks) {
  Problems problems;
  for (const Block& block : blocks) {
    for (const char* shape : block.shapes) {
      problems.push_back({{.shape = tools::parse_shape(shape),
                           .batch = block.batch,
                           .kind = block.kind,
                           .precision = block.precision}});
    }
  }
  return problems;
}

Problems gpu_suite() {
  return table({
      {{"16", "256", "1024", "4096", "8192", "16384", "32768", "65536", "2^20", "2^24"}},
      {{"1000", "2187", "5005", "354294", "1000000"}},
      {{"127", "1009", "4093", "100003"}},
      {{"256", "2048", "4096", "8192", "2^20", "1000", "1009"}, Kind::complex, Precision::float64},
      {{"1024", "16384", "2^20", "1001"}, Kind::real_to_complex},
      {{"64x64", "1024x1024", "4096x4096"}},
      {{"1080x1920"}, Kind::real_to_complex},
      {{"32x32x32", "256x256x256"}},
      {{"100x100x100"}, Kind::real_to_complex},
      {{"128x128x128"}, Kind::complex, Precision::float64},
      {{"1024"}, Kind::complex, Precision::float32, 1},
      {{"96x96x96"}, Kind::real_to_complex, Precision::float32, 1},
  });
}

Problems cpu_suite() {
  return table({
      {{"64", "1024", "4096", "65536", "2^20", "1000", "1009"}},
      {{"1024"}, Kind::complex, Precision::float64},
      {{"1024"}, Kind::real_to_complex},
      {{"512x512"}},
      {{"100x100x100"}, Kind::real_to_complex},
  });
}

Problems scratch_suite() {
  Problems problems;
  for (Problem problem : table({{{"2^24", "354294"}}})) {
    problem.transform.placement = Placement::in_place;
    problems.push_back(problem);
    problem.options.max_scratch_bytes = 0;
    problems.push_back(problem);
  }
  return problems;
}

/// From 16 up, each octave as likely as the next.
std::size_t random_length(Random& random, double longest, bool smooth) {
  auto length = static_cast<std::size_t>(16 * std::pow(longest / 16, random.uniform()));
  while (smooth && !tools::is_smooth(length)) --length;
  return length;
}

tools::Shape random_shape(Random& random, std::size_t third) {
  if (third < 2) return {random_length(random, 1 << 20, third == 0)};
  tools::Shape shape(random.chance(0.5) ? 2 : 3);
  const bool smooth = random.chance(0.5);
  for (std::size_t& length : shape) {
    length = random_length(random, shape.size() == 2 ? 2048 : 256, smooth);
  }
  return shape;
}

Problems random_suite(std::uint64_t seed) {
  constexpr std::size_t rows_in_a_third = 20;
  Random random(seed);
  Problems problems(3 * rows_in_a_third);
  for (std::size_t row = 0; row < problems.size(); ++row) {
    Transform& transform = problems[row].transform;
    transform.shape = random_shape(random, row / rows_in_a_third);
    transform.batch = filling_batch;
    const bool inverse = random.chance(0.5);
    if (inverse) problems[row].options.only_direction = Direction::inverse;
    if (random.chance(0.5))
      transform.kind = inverse ? Kind::complex_to_real : Kind::real_to_complex;
    if (random.chance(0.5)) transform.precision = Precision::float64;
    if (random.chance(0.5)) transform.placement = Placement::in_place;
  }
  return problems;
}

Problem conversion(const char* shape, Layout input, Layout output, Kind kind = Kind::real) {
  return {{.shape = tools::parse_shape(shape),
           .axes = Axes::none(),
           .batch = filling_batch,
           .kind = kind,
           .input = std::move(input),
           .output = std::move(output)}};
}

/// The input's first axis is its fastest.
Problem transposition(const char* shape, Scalar from, Scalar to, Kind kind = Kind::real) {
  const auto rows = static_cast<std::ptrdiff_t>(tools::parse_shape(shape).front());
  return conversion(shape, {.strides = {1, rows}, .type = from}, {.type = to}, kind);
}

Problems conversion_suite() {
  using enum Scalar;
  const auto pair = [](Scalar from, Scalar to) {
    return conversion("2^20", {.type = from}, {.type = to});
  };
  const auto unaligned = [](Scalar from, Scalar to) {
    return Problem{conversion("1000003", {.type = from}, {.type = to}).transform, {}, 1, 3};
  };
  // Rows with one type of input are together, and share their data.
  return {pair(float32, float16),
          pair(float32, bfloat16),
          pair(float32, float64),
          pair(float32, int8),
          pair(float32, boolean),
          conversion("2^20", {}, {.type = int16, .scale = 1.0 / 64}),
          unaligned(float32, float16),
          conversion("2^20", {.planar = true}, {}, Kind::complex),
          transposition("2048x2048", float32, float32),
          transposition("1999x2001", float32, float32),
          transposition("2048x2048", float32, float16),
          transposition("2048x2048", float32, float32, Kind::complex),
          pair(float64, float32),
          pair(float64, float16),
          pair(float16, float32),
          pair(float16, uint8),
          transposition("2048x2048", float16, float16),
          pair(int64, int32),
          pair(int16, float32),
          unaligned(int16, float32),
          conversion("2^20", {.type = int16}, {.planar = true}, Kind::complex),
          conversion("2^20", {.type = uint8, .scale = 1 / 127.5, .bias = 127.5}, {}, Kind::complex),
          pair(uint8, int8),
          unaligned(uint8, int8),
          transposition("2048x2048", uint8, uint8),
          transposition("3x1048576", uint8, float32)};
}

Problems fused_suite() {
  const auto reading = [](const char* shape, const Layout& input) {
    return Problem{{.shape = tools::parse_shape(shape), .batch = filling_batch, .input = input}};
  };
  const auto convolution = [](const char* shape, Kind kind, ConvolutionMode mode,
                              const char* filter) {
    return Problem{{.shape = tools::parse_shape(shape),
                    .batch = filling_batch,
                    .kind = kind,
                    .filter = Filter{.shape = tools::parse_shape(filter), .mode = mode}}};
  };
  return {reading("1024", {.type = Scalar::int16}),
          reading("4096", {.shape = {1024}}),
          reading("1024x1024", {.shape = {512, 512}}),
          convolution("4096", Kind::complex, ConvolutionMode::circular, "4096"),
          convolution("1024x1024", Kind::complex, ConvolutionMode::circular, "1024x1024"),
          convolution("4096", Kind::real, ConvolutionMode::circular, "4096"),
          convolution("3968", Kind::complex, ConvolutionMode::full, "129"),
          convolution("1000x1000", Kind::real, ConvolutionMode::same, "25x25")};
}

Problems growth_suite(std::size_t input_bytes) {
  Problems problems;
  for (Problem large : table({{{"1024", "100000", "1009", "512x512"}}})) {
    fill_batch(large.transform, input_bytes / 10);
    problems.push_back(large);
    large.transform.batch *= 10;
    problems.push_back(large);
  }
  for (const Problem& small :
       table({{{"1000", "10000", "100000", "1000000", "1009", "100x1000"}}})) {
    Problem large = small;
    large.transform.shape.front() *= 10;
    fill_batch(large.transform, input_bytes);
    problems.emplace_back(small).transform.batch = large.transform.batch;
    problems.push_back(large);
  }
  return problems;
}

Problems rows_of(Suite suite, std::uint64_t seed, std::size_t input_bytes) {
  if (suite == Suite::random) return random_suite(seed);
  if (suite == Suite::scratch) return scratch_suite();
  if (suite == Suite::conversion) return conversion_suite();
  if (suite == Suite::fused) return fused_suite();
  if (suite == Suite::growth) return growth_suite(input_bytes);
  return suite == Suite::gpu ? gpu_suite() : cpu_suite();
}

}  // namespace

Problems make_suite(Suite suite, std::uint64_t seed, std::size_t input_bytes) {
  Problems problems = rows_of(suite, seed, input_bytes);
  for (Problem& problem : problems) fill_batch(problem.transform, input_bytes);
  return problems;
}

void fill_batch(Transform& transform, std::size_t input_bytes) {
  if (transform.batch != filling_batch) return;
  transform.batch = 1;
  const Operands sides = operands(transform);
  const std::size_t member_bytes = std::max(
      packed_bytes(sides.input, 1), is_plain(transform) ? 0 : packed_bytes(sides.output, 1));
  transform.batch = std::max<std::size_t>(1, input_bytes / member_bytes);
}

}  // namespace fftsmith::bench
