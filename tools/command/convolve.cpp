#include "tools/command/commands.hpp"
#include "tools/command/file_command.hpp"

namespace fftsmith::tools {
namespace {

constexpr const char* footer =
    R"(The result is that of scipy.signal.fftconvolve or correlate, in the wider precision of the
two files. A filter of lower rank works on the signal's last axes, and the leading ones are
looped over. Along an axis that is not convolved, the lengths are equal or one of them is 1.

Examples:
  fftsmith convolve image.npy blur.npy soft.npy --mode same
  fftsmith convolve echoes.npy chirp.npy matches.npy --correlate --mode valid
  fftsmith convolve channels.npy responses.npy wet.npy --axes -1)";

void add_flags(CLI::App& command, FileArguments& arguments) {
  Request& request = arguments.asked.request;
  add_parsed(command, "--axes", "LIST", "The signal's axes to convolve (default: the filter's)",
             request.axes, parse_integers);
  add_mode_flags(command, request.filter);
  add_scale_flag(command, request);
  add_precision_flag(command, request);
}

void run(FileArguments& arguments) {
  ArrayReader signal(arguments.inputs.front());
  ArrayReader filter(arguments.inputs.back());
  const ArrayJob job = convolution_job(arguments.asked, signal.layout(), filter.layout());
  filter.raise_rank(signal.layout().shape.size());
  stream(job, signal, arguments.destination, &filter);
}

}  // namespace

void add_convolve_command(CLI::App& app) {
  add_file_command(app, {.name = "convolve",
                         .description = "Convolve or correlate the array in a file with a filter",
                         .inputs = {{"SIGNAL", "Of integers, floats or complex numbers", "--array"},
                                    {"FILTER", "The same, of no higher rank", "--filter-array"}},
                         .footer = footer,
                         .add_flags = add_flags,
                         .run = run});
}

}  // namespace fftsmith::tools
