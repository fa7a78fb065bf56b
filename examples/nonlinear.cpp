// A kernel of our own with two FFTs inside: it squares the magnitudes of each line's spectrum, and
// so gives its autocorrelation. `nonlinear 65536` times that many lines beside a fused convolution.

#include <CL/opencl.hpp>
#include <chrono>
#include <complex>
#include <fftsmith/fftsmith.hpp>
#include <iostream>
#include <string>
#include <vector>

constexpr std::size_t length = 1024;

constexpr const char* kernel_source = R"(
__kernel __attribute__((reqd_work_group_size(fft_GROUP_SIZE, 1, 1)))
void autocorrelate(__global const float2* in, __global float2* out) {
  __local float2 work[(fft_LOCAL_BYTES > ifft_LOCAL_BYTES ? fft_LOCAL_BYTES : ifft_LOCAL_BYTES) / 8];
  const size_t first = get_group_id(0) * 1024 + get_local_id(0);
  float2 held[fft_INPUT_VALUES];
  for (int r = 0; r < fft_INPUT_VALUES; ++r) held[r] = in[first + r * fft_GROUP_SIZE];
  fft(held, held, work);
  for (int r = 0; r < fft_INPUT_VALUES; ++r) held[r] = (float2)(dot(held[r], held[r]), 0);
  ifft(held, held, work);
  for (int r = 0; r < fft_INPUT_VALUES; ++r) out[first + r * fft_GROUP_SIZE] = held[r];
})";

namespace {

double microseconds_of(const cl::CommandQueue& queue, const auto& enqueue) {
  constexpr int runs = 200;
  enqueue();
  queue.finish();
  const auto start = std::chrono::steady_clock::now();
  for (int run = 0; run < runs; ++run) enqueue();
  queue.finish();
  return std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start)
             .count() /
         runs;
}

}  // namespace

int main(int argc, char** argv) try {
  const std::size_t lines = argc > 1 ? std::stoul(argv[1]) : 2;
  const cl::Device device(fftsmith::choose_device().id, /*retainObject=*/true);
  const cl::Context context(device);
  const cl::CommandQueue queue(context);

  const auto function = [&](const char* name, fftsmith::Direction direction) {
    return fftsmith::device_function(device, {.shape = {length}},
                                     {name, fftsmith::FunctionForm::held},
                                     {.only_direction = direction});
  };
  const fftsmith::DeviceFunction fft = function("fft", fftsmith::Direction::forward);
  const fftsmith::DeviceFunction ifft = function("ifft", fftsmith::Direction::inverse);
  const cl::Program program(context, fft.source + ifft.source + kernel_source, /*build=*/true);
  cl::KernelFunctor<cl::Buffer, cl::Buffer> autocorrelate(program, "autocorrelate");

  // An echo of a third, 100 samples after the pulse.
  std::vector<std::complex<float>> values(lines * length);
  for (std::size_t line = 0; line < lines; ++line) {
    values[line * length + line % 900] = 3;
    values[line * length + line % 900 + 100] = 1;
  }
  const cl::Buffer in(queue, values.begin(), values.end(), /*readOnly=*/true);
  const cl::Buffer out(context, CL_MEM_READ_WRITE, values.size() * sizeof values[0]);
  cl::CommandQueue launched_on = queue;
  const auto own = [&] {
    autocorrelate({launched_on, lines * fft.group_size, fft.group_size}, in, out);
  };
  own();
  cl::copy(queue, out, values.begin(), values.end());
  for (std::size_t i = 0; i < values.size(); ++i) {
    const std::size_t lag = i % length;
    const float expected = lag == 0 ? 10.0F : lag == 100 || lag == length - 100 ? 3.0F : 0.0F;
    if (!(std::abs(values[i] - expected) < 1e-5F)) return 1;
  }
  std::cout << "At lag 0: " << values[0].real() << ", at lag 100: " << values[100].real() << '\n';
  if (argc == 1) return 0;

  const fftsmith::Plan plan = fftsmith::bake(
      queue,
      {.shape = {length},
       .batch = lines,
       .filter = fftsmith::Filter{.shape = {length}, .mode = fftsmith::ConvolutionMode::circular}});
  const cl::Buffer spectrum(context, CL_MEM_READ_WRITE, plan.outline().spectrum_bytes);
  plan.enqueue_filter(queue, {.input = in, .spectrum = spectrum});
  const auto fused = [&] {
    plan.enqueue(queue, fftsmith::Direction::forward,
                 {.input = in, .output = out, .spectrum = spectrum});
  };
  std::cout << "Microseconds: " << microseconds_of(queue, own) << ", and for a convolution "
            << microseconds_of(queue, fused) << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
