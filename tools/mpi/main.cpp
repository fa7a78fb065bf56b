#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <array>

#include "fftsmith/version.h"
#include "runtime/mpi/together.hpp"
#include "tools/command/transform.hpp"
#include "tools/common/errors.hpp"
#include "tools/mpi/transform.hpp"

namespace fftsmith::tools {
namespace {

constexpr const char* footer =
    R"(The flags and the result are those of `fftsmith transform`. Each rank reads and writes only its
part of the files, which all must be able to reach. --max-memory is for each rank.

Examples:
  mpirun -n 4 fftsmith-mpi transform volume.npy spectrum.npy
  mpirun -n 64 fftsmith-mpi transform volume.npy half.npy --real --wire bfloat16)";

int run(int argc, char** argv) {
  std::optional<FileArguments> arguments;
  std::optional<Scalar> wire;
  FileCommand command = transform_command();
  command.description = "Transform the array in a .npy or raw file";
  command.inputs.front()[1] = "A .npy file";
  command.footer = footer;
  command.run = [&](const FileArguments& parsed) { arguments = parsed; };

  CLI::App app("Fast Fourier transforms over the ranks of an MPI job.", "fftsmith-mpi");
  app.set_version_flag("--version", std::string("fftsmith-mpi ") + fftsmith_version());
  require_subcommand(app);
  add_file_command(app, command);
  add_parsed(*app.get_subcommand(command.name), "--wire", "TYPE",
             "Exchange partial results as float16, bfloat16 or float32", wire,
             [](const std::string& text) { return parse_element_type(text).part.scalar; });

  // Rank 0 speaks for all.
  const bool is_first = mpi::rank_in(MPI_COMM_WORLD) == 0;
  std::array parsed{is_first ? parse_and_run(app, argc, argv) : 0, arguments ? 1 : 0};
  MPI_Bcast(parsed.data(), 2, MPI_INT, 0, MPI_COMM_WORLD);
  const auto [status, has_work] = parsed;
  if (status != 0 || has_work == 0) return status;
  try {
    mpi::together(MPI_COMM_WORLD, [&] {
      if (!is_first) app.parse(argc, argv);
    });
    transform_over_ranks(arguments.value(), wire);
    return 0;
  } catch (const Error& error) {
    if (is_first) fmt::print(stderr, "fftsmith-mpi: {}\n", explain(error));
    return 1;
  }
}

}  // namespace
}  // namespace fftsmith::tools

int main(int argc, char** argv) {
  // Drivers and copies have threads, but only this one calls MPI.
  int provided = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  const int status = fftsmith::tools::run(argc, argv);
  // A rank that ends with an error has the others killed, so none may end before rank 0 has spoken.
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Finalize();
  return status;
}
