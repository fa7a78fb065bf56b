#include "tools/bench/suites.hpp"

#include <algorithm>
#include <cmath>

#include "tools/bench/geometry.hpp"
#include "tools/bench/results.hpp"
#include "tools/bench/signal.hpp"

namespace fftsmith::bench {
namespace {

using Problems = std::vector<tools::Problem>;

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
  for (tools::Problem problem : table({{{"2^24", "354294"}}})) {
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
  while (smooth && !is_smooth(length)) --length;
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
    if (inverse) problems[row].direction = Direction::inverse;
    if (random.chance(0.5))
      transform.kind = inverse ? Kind::complex_to_real : Kind::real_to_complex;
    if (random.chance(0.5)) transform.precision = Precision::float64;
    if (random.chance(0.5)) transform.placement = Placement::in_place;
  }
  return problems;
}

}  // namespace

Problems make_suite(Suite suite, std::uint64_t seed) {
  if (suite == Suite::random) return random_suite(seed);
  if (suite == Suite::scratch) return scratch_suite();
  return suite == Suite::gpu ? gpu_suite() : cpu_suite();
}

void fill_batch(Transform& transform, std::size_t input_bytes) {
  if (transform.batch != filling_batch) return;
  transform.batch = 1;
  transform.batch = std::max<std::size_t>(1, input_bytes / Geometry(transform).input.bytes);
}

}  // namespace fftsmith::bench
