// The Laplacian of a periodic field that is spread over the ranks: mpirun -n 4 distributed

#include <algorithm>
#include <cmath>
#include <fftsmith/mpi.hpp>
#include <iostream>
#include <numbers>

namespace {

namespace mpi = fftsmith::mpi;
using Complex = std::complex<double>;
constexpr std::size_t n = 16;

/// Calls `visit` with each element's index in a box, and its position in the whole array.
void for_each_point(const mpi::Box& box, const auto& visit) {
  std::size_t at = 0;
  for (std::size_t x = box.origin[0]; x < box.origin[0] + box.shape[0]; ++x) {
    for (std::size_t y = box.origin[1]; y < box.origin[1] + box.shape[1]; ++y) {
      for (std::size_t z = box.origin[2]; z < box.origin[2] + box.shape[2]; ++z)
        visit(at++, x, y, z);
    }
  }
}

double squared_wavenumber(std::size_t k) { return std::pow(std::min(k, n - k), 2); }

}  // namespace

int main(int argc, char** argv) {
  int provided = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);

  const fftsmith::Transform volume{.shape = {n, n, n}};
  const mpi::Box planes = mpi::slab(MPI_COMM_WORLD, {n, n, n});
  // Cut along axis 1, the spectrum stays where its last stage leaves it.
  const mpi::Box modes = mpi::slab(MPI_COMM_WORLD, {n, n, n / 2 + 1}, 1);
  const mpi::Plan<double, Complex> to_modes(MPI_COMM_WORLD, volume, planes, modes);
  const mpi::Plan<Complex, double> to_planes(MPI_COMM_WORLD, volume, modes, planes);

  std::vector<double> field(planes.size());
  std::vector<double> laplacian(planes.size());
  std::vector<Complex> spectrum(modes.size());
  for_each_point(planes, [&](std::size_t at, std::size_t x, std::size_t y, std::size_t z) {
    field[at] = std::sin(2 * std::numbers::pi * static_cast<double>(x + 2 * y + 3 * z) / n);
  });

  to_modes.forward(field, spectrum);
  for_each_point(modes, [&](std::size_t at, std::size_t x, std::size_t y, std::size_t z) {
    spectrum[at] *= -(squared_wavenumber(x) + squared_wavenumber(y) + squared_wavenumber(z));
  });
  to_planes.inverse(spectrum, laplacian);

  // That of this wave is -(1 + 4 + 9) times the wave.
  const bool is_right = std::ranges::equal(
      laplacian, field, [](double a, double b) { return std::abs(a + 14 * b) < 1e-10; });
  if (planes.origin[0] == 0) std::cout << to_modes.describe();
  MPI_Finalize();
  return is_right ? 0 : 1;
}
