// What the command does not reach. tests/tools/test_advise.py has the rest.

#include <CL/opencl.hpp>
#include <algorithm>
#include <cmath>

#include "fftsmith/fftsmith.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/device.hpp"

namespace fftsmith::test {

TEST_CASE("Advisor: the next fast length is the least with no prime factor above 7") {
  const auto is_fast = [](std::size_t n) {
    for (const std::size_t prime : {2U, 3U, 5U, 7U}) {
      while (n % prime == 0) n /= prime;
    }
    return n == 1;
  };
  for (std::size_t length = 1, fast = 1; length < 3000; ++length) {
    while (fast < length || !is_fast(fast)) ++fast;
    REQUIRE(next_fast_length(length) == fast);
  }
  constexpr std::size_t longest = std::size_t{1} << 44;
  CHECK(next_fast_length(longest - 1) == longest);
  CHECK_THROWS_WITH(next_fast_length(longest + 1), ContainsSubstring("it must be 1 to"));
  CHECK_THROWS_WITH(next_fast_length(0), ContainsSubstring("it must be 1 to"));
}

TEST_CASE("Advisor: what cannot carry over to other sizes is refused") {
  const Options options{.profile = "gpu"};
  for (const Transform& transform : {Transform{.shape = {9}, .input = {.strides = {2}}},
                                     Transform{.shape = {9}, .output = {.batch_stride = 20}},
                                     Transform{.shape = {9}, .load_callback = Callback{"f", "f"}},
                                     Transform{.shape = {9}, .filter = Filter{{3}}}}) {
    CHECK_THROWS_WITH(recommend_sizes(transform, {}, options), ContainsSubstring("carry over"));
  }
  CHECK_THROWS_WITH(recommend_sizes({.shape = {9}}, {.max_growth_percent = NAN}, options),
                    ContainsSubstring("0 or more"));
}

TEST_CASE("Advisor: planes and storage types count towards memory, and can be timed") {
  const Transform transform{.shape = {4},
                            .batch = 100,
                            .input = {.planar = true, .type = Scalar::int8},
                            .output = {.planar = true}};
  std::vector<double> progress;
  const Options options{.progress = [&](double done) { progress.push_back(done); }};
  const cl::Device device(test_device());
  const Advice found =
      find_sizes(cl::Context(device), device, transform, {.max_growth_percent = 0}, options).at(0);
  CHECK(found.memory_bytes == 400 * (2 + 8) + outline(device, transform).table_bytes);
  CHECK(found.timing.value_or(Advice::Timing{}).seconds > 0);
  CHECK(std::ranges::is_sorted(progress));
  CHECK(progress.back() == 1);
}

}  // namespace fftsmith::test
