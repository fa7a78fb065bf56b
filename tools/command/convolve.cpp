#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <stdexcept>

#include "tools/command/commands.hpp"
#include "tools/command/file_command.hpp"

namespace fftsmith::tools {
namespace {

constexpr const char* footer =
    R"(The result is that of scipy.signal.fftconvolve or correlate, in the wider precision of the
two files. A filter of lower rank works on the signal's last axes, and the leading ones are
looped over. Along an axis that is not convolved, the lengths are equal or one of them is 1.
Sounds are convolved along time. With --mode spectral, FILTER multiplies the signal's
spectrum; for a real result it is a half spectrum, as numpy.fft.rfftn gives.

Examples:
  fftsmith convolve image.npy blur.npy soft.npy --mode same
  fftsmith convolve echoes.npy chirp.npy matches.npy --correlate --mode valid
  fftsmith convolve channels.npy responses.npy wet.npy --axes -1
  fftsmith convolve image.npy gains.npy soft.npy --mode spectral --dct 2)";

void add_flags(CLI::App& command, FileArguments& arguments) {
  Request& request = arguments.asked.request;
  add_parsed(command, "--axes", "LIST", "The signal's axes to convolve (default: the filter's)",
             request.axes, parse_integers);
  add_mode_flags(command, request.filter);
  add_scale_flag(command, request);
  add_precision_flag(command, request);
  add_trigonometric_flags(command, request);
  add_axis_kinds_flag(command, request);
  command.get_option("--axis-kinds")->excludes("--dct", "--dst");
  add_quantity_flag(command, request);
}

void run(FileArguments& arguments) {
  ArrayReader signal(arguments.inputs.front());
  ArrayReader filter(arguments.inputs.back());
  if (signal.rate() && filter.rate() && signal.rate() != filter.rate()) {
    throw std::invalid_argument(
        fmt::format("the signal is sampled at {} Hz, but the filter at {} Hz",
                    signal.rate().value(), filter.rate().value()));
  }
  Request& request = arguments.asked.request;
  if ((signal.rate() || filter.rate()) && !request.axes) request.axes.emplace(1, -1);
  // One channel goes through each of the filter's.
  if (filter.rate() && signal.layout().shape.size() == 1)
    signal.raise_rank(filter.layout().shape.size());
  const ArrayJob job = convolution_job(arguments.asked, signal.layout(), filter.layout());
  filter.raise_rank(signal.layout().shape.size());
  stream(job, signal, arguments.destination, &filter);
}

}  // namespace

void add_convolve_command(CLI::App& app) {
  add_file_command(app, {.name = "convolve",
                         .description = "Convolve or correlate the array in a file with a filter",
                         .inputs = {{"SIGNAL", "A .npy, .npz, WAV or FLAC file", "--array"},
                                    {"FILTER", "The same, of no higher rank", "--filter-array"}},
                         .footer = footer,
                         .add_flags = add_flags,
                         .run = run});
}

}  // namespace fftsmith::tools
