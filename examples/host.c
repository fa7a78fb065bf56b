/* The half spectrum of four reals, from C and with no OpenCL in sight. */

#include <complex.h>
#include <fftsmith/host.h>
#include <stdio.h>
#include <stdlib.h>

int main(void) {
  const float signal[4] = {1, 2, 3, 4};
  float complex spectrum[3];
  if (fftsmith_host_r2c_float(NULL, 1, 4, signal, 3, spectrum) != FFTSMITH_SUCCESS) {
    fprintf(stderr, "%s\n", fftsmith_last_error());
    return EXIT_FAILURE;
  }
  for (int k = 0; k < 3; ++k) printf("%g%+gi\n", crealf(spectrum[k]), cimagf(spectrum[k]));
  return spectrum[0] == 10 && spectrum[1] == -2 + 2 * I ? EXIT_SUCCESS : EXIT_FAILURE;
}
