#define CL_HPP_ENABLE_EXCEPTIONS 1
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_TARGET_OPENCL_VERSION 120
#include <CL/opencl.hpp>
#include <complex>
#include <fftsmith/fftsmith.hpp>
#include <iostream>
#include <vector>

int main() try {
  const cl::Context context(CL_DEVICE_TYPE_DEFAULT);
  const cl::CommandQueue queue(context);

  // Two rows of 4 reals, each to 3 complex values: numpy.fft.rfft(rows, axis=1).
  std::vector<float> rows{1, 2, 3, 4, 4, 2, 1, 0};
  const fftsmith::Plan plan = fftsmith::bake(
      queue, {.shape = {2, 4}, .axes = {1}, .kind = fftsmith::Kind::real_to_complex});

  const cl::Buffer input(queue, rows.begin(), rows.end(), /*readOnly=*/true);
  const cl::Buffer output(context, CL_MEM_READ_WRITE, plan.outline().output_bytes);
  plan.enqueue(queue, fftsmith::Direction::forward, {.input = input, .output = output});

  std::vector<std::complex<float>> spectra(6);
  cl::copy(queue, output, spectra.begin(), spectra.end());
  for (const std::complex<float> value : spectra) std::cout << value << ' ';
  std::cout << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
