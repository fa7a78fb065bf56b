// A client of host.hpp alone, which exits with a plan of its own alive beside the recent ones.

#include <cstdlib>
#include <fftsmith/host.hpp>
#include <optional>

#ifdef CL_SUCCESS
#error "host.hpp must need no OpenCL header"
#endif

namespace {

using Complex = std::complex<float>;

// Constructed before anything in the library, so destroyed after it.
std::optional<fftsmith::HostPlan<Complex>> static_plan;

}  // namespace

int main() {
  const std::vector<Complex> ones(4, 1);
  std::vector<Complex> line(4);
  static_plan.emplace(fftsmith::Transform{.shape = {4}}).forward(ones, line);
  fftsmith::inverse(line, line);
  std::exit(line == ones ? EXIT_SUCCESS : EXIT_FAILURE);
}
