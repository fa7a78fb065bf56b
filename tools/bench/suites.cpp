#include "tools/bench/suites.hpp"

#include <algorithm>
#include <cmath>

#include "tools/bench/signal.hpp"
#include "tools/common/arithmetic.hpp"
#include "tools/common/flags.hpp"

namespace fftsmith::bench {
namespace {

using Problems = std::vector<Problem>;

/// From 16 up, each octave as likely as the next.
std::size_t random_length(Random& random, double longest, bool smooth) {
  auto length = static_cast<std::size_t>(16 * std::pow(longest / 16, random.uniform()));
  while (smooth && !tools::is_smooth(length)) --length;
  return length;
}

tools::Shape random_shape(Random& random, std::size_t rank, bool smooth) {
  const double longest = rank == 1 ? 1 << 20 : rank == 2 ? 2048 : 256;
  tools::Shape shape(rank);
  for (std::size_t& length : shape) length = random_length(random, longest, smooth);
  return shape;
}

std::size_t two_or_three(Random& random) { return random.chance(0.5) ? 2 : 3; }

Problems random_suite(std::uint64_t seed) {
  constexpr std::size_t rows_in_a_third = 20;
  Random random(seed);
  Problems problems(3 * rows_in_a_third);
  for (std::size_t row = 0; row < problems.size(); ++row) {
    Transform& transform = problems[row].transform;
    const std::size_t third = row / rows_in_a_third;
    const std::size_t rank = third < 2 ? 1 : two_or_three(random);
    transform.shape = random_shape(random, rank, third < 2 ? third == 0 : random.chance(0.5));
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

Problems growth_suite(std::size_t input_bytes) {
  Problems problems;
  for (const tools::Shape& shape : {tools::Shape{1024}, {100000}, {1009}, {512, 512}}) {
    Problem large{{.shape = shape, .batch = filling_batch}};
    fill_batch(large.transform, input_bytes / 10);
    problems.push_back(large);
    problems.emplace_back(large).transform.batch *= 10;
  }
  for (const tools::Shape& shape :
       {tools::Shape{1000}, {10000}, {100000}, {1000000}, {1009}, {100, 1000}}) {
    Problem large{{.shape = shape, .batch = filling_batch}};
    large.transform.shape.front() *= 10;
    fill_batch(large.transform, input_bytes);
    problems.emplace_back(large).transform.shape = shape;
    problems.push_back(large);
  }
  return problems;
}

}  // namespace

Problems make_suite(Suite suite, std::uint64_t seed, std::size_t input_bytes, bool on_gpu) {
  std::string name(tools::name_of(suite, suite_names));
  if (suite == Suite::applications) name += on_gpu ? "-gpu" : "-cpu";
  Problems problems = suite == Suite::random   ? random_suite(seed)
                      : suite == Suite::growth ? growth_suite(input_bytes)
                                               : tools::listed_suite(name, filling_batch);
  for (Problem& problem : problems) fill_batch(problem.transform, input_bytes);
  return problems;
}

std::vector<AdviceRequest> advice_requests(std::size_t count, std::uint64_t seed,
                                           std::size_t input_bytes, bool has_double) {
  Random random(seed);
  std::vector<AdviceRequest> requests(count);
  for (auto& [transform, crop] : requests) {
    transform.shape = random_shape(random, random.chance(0.5) ? 1 : two_or_three(random), false);
    if (random.chance(0.5)) transform.kind = Kind::real_to_complex;
    if (random.chance(0.25) && has_double) transform.precision = Precision::float64;
    crop = random.chance(1.0 / 3);
    transform.batch = filling_batch;
    fill_batch(transform, input_bytes);
    const double share = random.chance(1.0 / 3) ? 0 : random.uniform();
    transform.batch = static_cast<std::size_t>(
        std::lround(std::pow(static_cast<double>(transform.batch), share)));
  }
  return requests;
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
