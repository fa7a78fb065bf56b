// mpirun -n 2 bench_ranks: two volumes in slabs, beside FFTW's MPI transforms. Both are forward and
// out of place, and take turns. FFTW gets no time limit, under which its ranks would fall out of
// step.

#include <fftw3-mpi.h>
#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <functional>
#include <random>

#include "fftsmith/devices.hpp"
#include "fftsmith/mpi.hpp"

namespace {

using namespace fftsmith;

/// Aligned to cache lines, for both libraries.
template <class Value>
std::shared_ptr<Value[]> allocate(std::size_t count) {
  const std::shared_ptr<Value[]> values(
      static_cast<Value*>(::operator new (count * sizeof(Value), std::align_val_t{64})),
      [](Value* held) { ::operator delete (held, std::align_val_t{64}); });
  std::fill_n(values.get(), count, Value());
  return values;
}

double over_ranks(double own, MPI_Op operation) {
  MPI_Allreduce(MPI_IN_PLACE, &own, 1, MPI_DOUBLE, operation, MPI_COMM_WORLD);
  return own;
}

double milliseconds_of(const std::function<void()>& work) {
  MPI_Barrier(MPI_COMM_WORLD);
  const double start = MPI_Wtime();
  work();
  return 1e3 * over_ranks(MPI_Wtime() - start, MPI_MAX);
}

/// Of this process, or 0 where the system is not Linux. It leaves out shared pages, since each rank
/// would count MPI's buffers of all the node's ranks.
double resident_bytes() {
  std::ifstream status("/proc/self/status");
  for (std::string line; std::getline(status, line);) {
    if (line.starts_with("RssAnon:")) return 1024 * std::stod(line.substr(8));
  }
  return 0;
}

std::function<void()> plan_fftw(std::ptrdiff_t n, std::complex<double>* input,
                                std::complex<double>* output, unsigned flags) {
  const std::shared_ptr<fftw_plan_s> plan(
      fftw_mpi_plan_dft_3d(n, n, n, reinterpret_cast<fftw_complex*>(input),
                           reinterpret_cast<fftw_complex*>(output), MPI_COMM_WORLD, FFTW_FORWARD,
                           flags),
      fftw_destroy_plan);
  return [plan] { fftw_execute(plan.get()); };
}

std::function<void()> plan_fftw(std::ptrdiff_t n, float* input, std::complex<float>* output,
                                unsigned flags) {
  const std::shared_ptr<fftwf_plan_s> plan(
      fftwf_mpi_plan_dft_r2c_3d(n, n, n, input, reinterpret_cast<fftwf_complex*>(output),
                                MPI_COMM_WORLD, flags),
      fftwf_destroy_plan);
  return [plan] { fftwf_execute(plan.get()); };
}

/// Returns whether the two agree.
template <class In, class Out>
bool compare(const char* name, std::size_t n, bool is_transposed) {
  constexpr bool is_real = std::floating_point<In>;
  const std::size_t bins = is_real ? n / 2 + 1 : n;
  const mpi::Box from = mpi::slab(MPI_COMM_WORLD, {n, n, n});
  const mpi::Box to = mpi::slab(MPI_COMM_WORLD, {n, n, bins}, is_transposed ? 1 : 0);
  const mpi::Plan<In, Out> plan(MPI_COMM_WORLD, {.shape = {n, n, n}}, from, to);
  // The driver and its compiler. What the plan has allocated counts only once it is touched.
  const double fixed = resident_bytes();
  const auto input = allocate<In>(from.size());
  const auto output = allocate<Out>(to.size());
  std::mt19937 generator(static_cast<unsigned>(from.origin[0]));
  std::generate_n(input.get(), from.size(), [&] { return In(float(generator() % 2001) - 1000); });
  const auto ours = [&] { plan.forward({input.get(), from.size()}, {output.get(), to.size()}); };
  ours();
  const double grown = over_ranks(resident_bytes() - fixed, MPI_MAX);

  // FFTW pads real rows, and may destroy its input.
  const std::size_t pitch = is_real ? 2 * bins : n;
  const std::size_t planes = from.shape[0];
  const auto their_input = allocate<In>(planes * n * pitch);
  const auto their_output = allocate<Out>(to.size());
  const auto theirs =
      plan_fftw(static_cast<std::ptrdiff_t>(n), their_input.get(), their_output.get(),
                FFTW_MEASURE | FFTW_DESTROY_INPUT | (is_transposed ? FFTW_MPI_TRANSPOSED_OUT : 0));
  std::array<std::array<double, 7>, 2> times{};
  for (std::size_t turn = 0; turn < times[0].size(); ++turn) {
    for (std::size_t row = 0; row < planes * n; ++row)
      std::copy_n(input.get() + row * n, n, their_input.get() + row * pitch);
    times[0][turn] = milliseconds_of(ours);
    times[1][turn] = milliseconds_of(theirs);
  }
  for (auto& list : times) std::ranges::sort(list);

  double wrong = 0;
  double energy = 0;
  for (std::size_t at = 0; at < to.size(); ++at) {
    const std::size_t row = at / bins;
    const std::size_t their_row = is_transposed ? row % planes * n + row / planes : row;
    wrong += std::norm(output.get()[at] - their_output.get()[their_row * bins + at % bins]);
    energy += std::norm(output.get()[at]);
  }
  const double difference = std::sqrt(over_ranks(wrong, MPI_SUM) / over_ranks(energy, MPI_SUM));
  const auto share = static_cast<double>(to.size() * sizeof(Out));
  if (from.origin[0] == 0) {
    fmt::print(
        "{0}x{0}x{0} {1}, {2}: {3:.1f} ms, FFTW {4:.1f} ms, ratio {5:.2f}; difference {6:.1e}; "
        "memory {7:.2f} shares of {8:.0f} MiB, beside {9:.0f} MiB\n",
        n, name, is_transposed ? "transposed" : "natural", times[0][3], times[1][3],
        times[1][3] / times[0][3], difference, grown / share, share / (1 << 20), fixed / (1 << 20));
    std::fflush(stdout);
  }
  return difference < 8 * std::numeric_limits<typename Out::value_type>::epsilon();
}

}  // namespace

int main(int argc, char** argv) {
  int provided = 0;
  int rank = 0;
  int ranks = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  fftw_mpi_init();
  fftwf_mpi_init();
  // Otherwise the two would cut different slabs.
  bool is_right = 128 % ranks == 0;
  if (rank == 0) {
    fmt::print("{} ranks of {}{}\n", ranks, choose_device().name,
               is_right ? "" : ", but they must divide 128");
  }
  for (const bool is_transposed : {false, true}) {
    using Double = std::complex<double>;
    is_right = is_right && compare<Double, Double>("double complex", 256, is_transposed) &&
               compare<float, std::complex<float>>("single real", 384, is_transposed);
  }
  MPI_Finalize();
  return is_right ? 0 : 1;
}
