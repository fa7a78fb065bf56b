#pragma once

#include <CL/opencl.hpp>
#include <complex>
#include <functional>
#include <string>
#include <vector>

#include "fftsmith/fftsmith.hpp"
#include "tests/support/catch.hpp"
#include "tools/verify/trial.hpp"

namespace fftsmith::test {

using verify::Problem;
using verify::run_trial;
using verify::Trial;

inline constexpr Precision float64 = Precision::float64;
inline constexpr Placement in_place = Placement::in_place;
inline constexpr Direction forward = Direction::forward;
inline constexpr Direction inverse = Direction::inverse;

/// The device that FFTSMITH_TEST_DEVICE names as --device would, with one context and one queue.
const cl::Device& device();
const cl::Context& context();
const cl::CommandQueue& queue();

/// Each runs its test case twice, once for each schedule. Tiny profiles split short lengths.
Options each_schedule();
Options each_tiny_profile();
/// For a test of the host's side, where one multi-pass plan that needs scratch will do.
Problem multi_pass_problem();

Plan bake(const Problem& problem);

void expect_passed(const verify::Verdict& verdict);
/// Bakes and runs in every direction: results within the bound, and nothing else touched.
Plan expect_right(const Problem& problem);
/// Expects an Error of this code whose message holds `words`.
void expect_error(ErrorCode code, const std::string& words, const std::function<void()>& action);

template <class Value>
cl::Buffer upload(std::vector<Value> values) {
  return {context(), CL_MEM_COPY_HOST_PTR, values.size() * sizeof(Value), values.data()};
}

template <class Value>
std::vector<Value> download(const cl::Buffer& buffer) {
  std::vector<Value> values(buffer.getInfo<CL_MEM_SIZE>() / sizeof(Value));
  queue().enqueueReadBuffer(buffer, CL_TRUE, 0, values.size() * sizeof(Value), values.data());
  return values;
}

inline cl::Buffer zeros(std::size_t bytes) { return upload(std::vector<char>(bytes)); }

/// Runs a packed, out-of-place plan on host data.
template <class Out, class In>
std::vector<Out> apply(const Plan& plan, Direction direction, const std::vector<In>& input) {
  const cl::Buffer output = zeros(plan.outline().output_bytes);
  plan.enqueue(queue(), direction, {upload(input), output}).wait();
  return download<Out>(output);
}

/// Seeded values between -1 and 1.
std::vector<float> noise(std::size_t count);

}  // namespace fftsmith::test
