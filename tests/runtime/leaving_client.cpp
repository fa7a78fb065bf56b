// Uses an adaptive plan until its kernels are being built, and leaves at once: as its argument
// says, by destroying the plan, by returning with it alive, or by exit() on another thread that
// uses it. With "idle" it uses the plan once, and fails if anything is built for that.

#include <CL/opencl.hpp>
#include <atomic>
#include <cstdlib>
#include <random>
#include <string_view>
#include <thread>

#include "fftsmith/fftsmith.hpp"
#include "tests/support/device.hpp"
#include "tests/support/interpose.hpp"

namespace {

std::atomic<int> builds = 0;

}  // namespace

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
FFTSMITH_EXPORT cl_int clBuildProgram(cl_program program, cl_uint count,
                                      const cl_device_id* devices, const char* options,
                                      void(CL_CALLBACK* notify)(cl_program, void*), void* data) {
  ++builds;
  return fftsmith::test::loaders(clBuildProgram, __func__)(program, count, devices, options, notify,
                                                           data);
}

int main(int argc, char** argv) try {
  using namespace fftsmith;
  const std::string_view way = argc > 1 ? argv[1] : "";
  const cl::Device device(test_device());
  const cl::Context context(device);
  const cl::CommandQueue queue(context, device);
  // No driver's cache has a kernel with this scale.
  const double scale = 1 + std::random_device()() / 0x1p32;
  static std::optional<Plan> kept;
  const Plan& plan =
      kept.emplace(bake(queue, {.shape = {1024}, .batch = 256, .forward_scale = scale},
                        {.effort = Effort::adaptive}));
  std::vector<float> zeros(plan.outline().input_bytes / sizeof(float));
  const cl::Buffer input(queue, zeros.begin(), zeros.end(), true);
  const cl::Buffer output(context, CL_MEM_READ_WRITE, plan.outline().output_bytes);

  builds = 0;
  for (int runs = 0; builds == 0 && runs < (way == "idle" ? 1 : 100'000); ++runs)
    plan.enqueue(queue, Direction::forward, {input, output}).wait();
  if (way == "idle") std::this_thread::sleep_for(std::chrono::milliseconds(500));
  if ((builds == 0) != (way == "idle")) return EXIT_FAILURE;
  if (way == "destroy") kept.reset();
  if (way == "exit") {
    std::thread([&] {
      plan.enqueue(queue, Direction::forward, {.batch = 0}).wait();
      std::exit(EXIT_SUCCESS);
    }).join();
  }
  return EXIT_SUCCESS;
} catch (const std::exception&) {
  return EXIT_FAILURE;
}
