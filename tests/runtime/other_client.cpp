// A client that configures opencl.hpp its own way: version 3.0 and no exceptions. It also uses raw
// handles, and exits with plans alive.

#define CL_HPP_TARGET_OPENCL_VERSION 300
#define CL_HPP_MINIMUM_OPENCL_VERSION 110
#include <CL/opencl.hpp>
#include <array>
#include <cstdlib>
#include <fftsmith/fftsmith.hpp>
#include <optional>

namespace {

// Constructed before anything in the library, so destroyed after it.
std::optional<fftsmith::Plan> static_plan;

}  // namespace

int main() {
  using Signal = std::array<float, 8>;
  const cl::Device device = cl::Device::getDefault();
  const cl::Context context(device);
  const cl::CommandQueue queue(context, device);
  Signal signal{1, 0, 1, 0, 1, 0, 1, 0};
  const cl::Buffer buffer(context, CL_MEM_COPY_HOST_PTR, sizeof signal, signal.data());
  const fftsmith::Transform transform{.shape = {4}, .placement = fftsmith::Placement::in_place};

  static_plan = fftsmith::bake(context, device, transform);
  const cl::Event first(
      static_plan->enqueue(queue, fftsmith::Direction::forward, {buffer}).release());
  const fftsmith::Plan never_destroyed = fftsmith::bake(queue(), transform);
  never_destroyed.enqueue(queue(), fftsmith::Direction::forward, {buffer()}, {first()}).wait();

  queue.enqueueReadBuffer(buffer, CL_TRUE, 0, sizeof signal, signal.data());
  std::exit(signal == Signal{4, 0, 4, 0, 4, 0, 4, 0} ? EXIT_SUCCESS : EXIT_FAILURE);
}
