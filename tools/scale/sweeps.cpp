// bench_sweeps [SIDE [CAP]]: a cube of single-precision reals under a cap on the device's memory,
// beside the pinned transfers of its two sweeps, one after another.

#include <fmt/format.h>

#include <CL/opencl.hpp>
#include <chrono>
#include <numbers>
#include <stdexcept>

#include "fftsmith/devices.hpp"
#include "fftsmith/host.hpp"
#include "tools/common/arithmetic.hpp"
#include "tools/common/numbers.hpp"

namespace {

using namespace fftsmith;
using Complex = std::complex<float>;

double seconds_of(const auto& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

/// Of an impulse at (1, 2, 3).
void verify(const std::vector<Complex>& half, std::size_t side) {
  std::vector<Complex> roots(6 * side);
  for (std::size_t k = 0; k < roots.size(); ++k)
    roots[k] = std::polar(1.0, -2 * std::numbers::pi * double(k) / double(side));
  const Complex* value = half.data();
  for (std::size_t row = 0; row < side * side; ++row) {
    const std::size_t phase = row / side + 2 * (row % side);
    for (std::size_t z = 0; z <= side / 2; ++z) {
      if (!(std::norm(*value++ - roots[phase + 3 * z]) < 1e-11F))
        throw std::runtime_error(fmt::format("row {} is wrong", row));
    }
  }
}

void run(std::size_t side, std::size_t cap) {
  const DeviceInfo device = choose_device();
  const HostPlan<float, Complex> plan({.shape = {side, side, side}}, {.max_device_bytes = cap});
  std::vector<float> cube(side * side * side);
  std::vector<Complex> half(side * side * (side / 2 + 1));
  cube.at((side + 2) * side + 3) = 1;
  plan.forward(cube, half);
  verify(half, side);

  constexpr std::size_t chunk = std::size_t{256} << 20;
  const cl::Context context{cl::Device(device.id)};
  const cl::CommandQueue queue(context);
  const cl::Buffer on_device(context, CL_MEM_READ_WRITE, chunk);
  const cl::Buffer pinned(context, CL_MEM_ALLOC_HOST_PTR, chunk);
  void* const mapped =
      queue.enqueueMapBuffer(pinned, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, chunk);
  const auto transfer = [&] {
    const std::size_t down = 2 * half.size() * sizeof(Complex);
    const std::size_t up = cube.size() * sizeof(float) + down / 2;
    for (std::size_t done = 0; done < up; done += chunk)
      queue.enqueueWriteBuffer(on_device, CL_FALSE, 0, std::min(chunk, up - done), mapped);
    for (std::size_t done = 0; done < down; done += chunk)
      queue.enqueueReadBuffer(on_device, CL_FALSE, 0, std::min(chunk, down - done), mapped);
    queue.finish();
  };
  transfer();

  std::vector<double> transformed;
  std::vector<double> transferred;
  for (int turn = 0; turn < 5; ++turn) {
    transformed.push_back(seconds_of([&] { plan.forward(cube, half); }));
    transferred.push_back(seconds_of(transfer));
  }
  queue.enqueueUnmapMemObject(pinned, mapped);
  queue.finish();
  const double ours = tools::median(transformed).value();
  const double bare = tools::median(transferred).value();
  fmt::print(
      "{0}x{0}x{0} single real in {1} of {2}: {3:.0f} ms, transfers {4:.0f} ms, ratio {5:.2f}\n",
      side, tools::format_bytes(cap), device.name, 1e3 * ours, 1e3 * bare, ours / bare);
}

}  // namespace

int main(int argc, char** argv) try {
  run(tools::parse_positive(argc > 1 ? argv[1] : "1024"),
      tools::parse_bytes(argc > 2 ? argv[2] : "1GiB"));
} catch (const std::exception& error) {
  fmt::print(stderr, "bench_sweeps: {}\n", error.what());
  return 1;
}
