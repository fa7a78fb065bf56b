// Times the same transforms through the clFFT drop-in and through the native interface.

#include <clFFT.h>
#include <fmt/core.h>

#include <CL/opencl.hpp>
#include <CLI/CLI.hpp>
#include <algorithm>
#include <chrono>
#include <functional>
#include <vector>

#include "fftsmith/fftsmith.hpp"
#include "tools/common/arithmetic.hpp"
#include "tools/common/devices.hpp"
#include "tools/common/flags.hpp"
#include "tools/common/numbers.hpp"

using namespace fftsmith;

namespace {

constexpr int rounds = 101;
constexpr double seconds_per_group = 0.01;

struct Case {
  tools::Shape shape;
  std::size_t batch;
};

using Enqueue = std::function<void()>;

void check(clfftStatus status) {
  if (status != CLFFT_SUCCESS) {
    throw std::runtime_error(fmt::format("the drop-in gave status {}", static_cast<int>(status)));
  }
}

/// The seconds for one enqueue, when `count` are issued back to back.
double time_group(const cl::CommandQueue& queue, const Enqueue& enqueue, int count) {
  const auto start = std::chrono::steady_clock::now();
  for (int i = 0; i < count; ++i) enqueue();
  queue.finish();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() / count;
}

/// The two take turns, and turns at going first, so that drift and noise hit both alike.
void compare(const cl::CommandQueue& queue, const Case& timed, const Enqueue& native,
             const Enqueue& drop_in) {
  time_group(queue, native, 1);
  time_group(queue, drop_in, 1);
  const int count = 1 + static_cast<int>(seconds_per_group / time_group(queue, native, 5));
  std::vector<double> native_times;
  std::vector<double> drop_in_times;
  std::vector<double> ratios;
  for (int round = 0; round < rounds; ++round) {
    if (round % 2 == 0) native_times.push_back(time_group(queue, native, count));
    drop_in_times.push_back(time_group(queue, drop_in, count));
    if (round % 2 == 1) native_times.push_back(time_group(queue, native, count));
    ratios.push_back(drop_in_times.back() / native_times.back());
  }
  fmt::print("{:>10} {:>8} {:>12.2f} {:>12.2f} {:>7.3f}\n", tools::format_shape(timed.shape),
             timed.batch, 1e6 * tools::median(native_times).value_or(0),
             1e6 * tools::median(drop_in_times).value_or(0), tools::median(ratios).value_or(0));
}

void run_case(cl::CommandQueue& queue, const Case& timed) {
  const auto context = queue.getInfo<CL_QUEUE_CONTEXT>();
  const Plan plan = bake(queue, {.shape = timed.shape, .batch = timed.batch});
  cl::Buffer input = tools::allocate(context, plan.outline().input_bytes);
  cl::Buffer output = tools::allocate(context, plan.outline().output_bytes);
  queue.enqueueFillBuffer(input, 1.0F, 0, plan.outline().input_bytes);

  const tools::Shape lengths(timed.shape.rbegin(), timed.shape.rend());
  clfftPlanHandle handle = 0;
  check(clfftCreateDefaultPlan(&handle, context(), static_cast<clfftDim>(lengths.size()),
                               lengths.data()));
  check(clfftSetResultLocation(handle, CLFFT_OUTOFPLACE));
  check(clfftSetPlanBatchSize(handle, timed.batch));
  compare(
      queue, timed,
      [&] {
        plan.enqueue_without_event(queue, Direction::forward, {input, output});
      },
      [&] {
        check(clfftEnqueueTransform(handle, CLFFT_FORWARD, 1, &queue(), 0, nullptr, nullptr,
                                    &input(), &output(), nullptr));
      });
  check(clfftTeardown());
}

void run(const std::string& device_choice, std::size_t bytes) {
  const tools::DeviceInfo info = tools::choose_device(device_choice);
  const cl::Device device(info.id);
  cl::CommandQueue queue(cl::Context(device), device);
  fmt::print("{}\nSingle complex, forward, out of place; medians of {} rounds\n", info.name,
             rounds);
  fmt::print("{:>10} {:>8} {:>12} {:>12} {:>7}\n", "shape", "batch", "native us", "drop-in us",
             "ratio");
  run_case(queue, {{1024}, 1});
  for (const tools::Shape& shape : {tools::Shape{1024}, {1009}, {1 << 20}, {512, 512}}) {
    const std::size_t batch = bytes / tools::checked_product(shape, sizeof(cl_float2));
    run_case(queue, {shape, std::max<std::size_t>(batch, 1)});
  }
}

}  // namespace

int main(int argc, char** argv) {
  CLI::App app("Times the clFFT drop-in beside the native interface.");
  std::string device;
  std::size_t bytes = 64 << 20;
  tools::add_device_flag(app, device);
  tools::add_parsed(app, "--input-size", "BYTES", "The input's size in the batched rows (64MiB)",
                    bytes, tools::parse_bytes);
  app.callback([&] { run(device, bytes); });
  return tools::parse_and_run(app, argc, argv);
}
