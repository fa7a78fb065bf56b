#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "tools/command/commands.hpp"
#include "tools/command/file_command.hpp"

namespace fftsmith::tools {
namespace {

constexpr const char* footer =
    R"(The types are bool, int8 to int64, uint8 to uint64, float16, bfloat16, float32,
float64, complex64 and complex128. Floats round to nearest even. An integer result is
truncated and saturated, and NaN gives 0. Complex data stays complex, in parts of the type.

Examples:
  fftsmith convert weights.npy small.npy --to float16
  fftsmith convert sound.npy pcm.npy --to int16 --scale 32767
  fftsmith convert speech.flac samples.npy
  fftsmith convert planes.npy pixels.npy --transpose 1,2,0
  fftsmith convert radio.cu8 iq.npy --raw cu8 --to complex64 --input-bias 127.5)";

constexpr Names<bool, 2> order_names{{{"c", false}, {"f", true}}};

void add_flags(CLI::App& command, FileArguments& arguments) {
  add_parsed(command, "--transpose", "LIST", "Permute the axes, as numpy.transpose",
             arguments.permutation, parse_integers);
  add_choice(command, "--order", "C|F", "Write in C order (default) or Fortran order",
             arguments.destination.fortran_order, order_names);
  add_scale_flag(command, arguments.asked.request);
  add_precision_flag(command, arguments.asked.request);
}

void run(FileArguments& arguments) {
  ArrayReader reader(arguments.inputs.front());
  const std::size_t rank = reader.layout().shape.size();
  std::vector<std::size_t> axes = resolve_axes("--transpose", arguments.permutation, rank);
  if (axes.size() != rank) {
    throw std::invalid_argument(fmt::format("--transpose needs all of the {} axes", rank));
  }
  // Fortran order is the transpose's C order.
  if (arguments.destination.fortran_order) std::ranges::reverse(axes);
  reader.transpose(axes);
  stream(conversion_job(arguments.asked, reader.layout()), reader, arguments.destination);
}

}  // namespace

void add_convert_command(CLI::App& app) {
  add_file_command(app, {.name = "convert",
                         .description = "Change the type or order of the array in a file",
                         .inputs = {{"IN", "A .npy, .npz, WAV or FLAC file", "--array"}},
                         .footer = footer,
                         .add_flags = add_flags,
                         .run = run});
}

}  // namespace fftsmith::tools
