#include <fftsmith/host.hpp>
#include <iostream>

int main() {
  const std::vector<float> signal{1, 2, 3, 4};
  std::vector<std::complex<float>> spectrum(3);
  fftsmith::forward(signal, spectrum);  // numpy.fft.rfft
  for (const std::complex<float> value : spectrum) std::cout << value << '\n';
}
