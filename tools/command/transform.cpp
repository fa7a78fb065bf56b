#include "tools/command/transform.hpp"

#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <stdexcept>

#include "tools/command/commands.hpp"

namespace fftsmith::tools {
namespace {

constexpr const char* footer =
    R"(The result is that of numpy.fft.fftn, ifftn, rfftn or irfftn, or of scipy.fft.dctn, dstn,
idctn or idstn. Without --precision, float32, complex64 and types of up to 16 bits are
transformed in single precision, and the others in double. With --batch N or --frame, the
array's first axis is not transformed. A sound is transformed along time. Like --shape,
the modes have one length for each transformed axis. IN and OUT may be the same file.

Examples:
  fftsmith transform image.npy spectrum.npy
  fftsmith transform spectrum.npy image.npy --inverse
  fftsmith transform rows.npy half.npy --real --axes -1 --shape 1001
  fftsmith transform half.npy rows.npy --real --axes -1 --inverse --length 1001
  fftsmith transform blocks.npy cosines.npy --dct 2 --axes 1,2 --norm ortho
  fftsmith transform image.npy levels.npy --window hann --shift-output --quantity decibels
  fftsmith transform radio.cu8 spectra.npy --raw cu8 --frame 1024 --input-bias 127.5)";

void add_flags(CLI::App& command, FileArguments& arguments) {
  ArrayRequest& asked = arguments.asked;
  add_kind_flags(command, asked.request);
  add_axes_flags(command, asked.request);
  add_batch_flags(command, asked.request);
  CLI::Option* const batch = command.get_option("--batch");
  batch->excludes("--frame")->each([&asked](const std::string&) { asked.batched = true; });
  command.get_option("--in-place")->excludes("--output-type", "--output-scale");
  add_parsed(command, "--shape", "SHAPE", "Pad with zeros or crop to these lengths, as NumPy's s",
             asked.lengths, parse_shape)
      ->excludes("--in-place")
      ->group(batch->get_group());
  add_parsed(command, "--length", "N", "The real result's length on the halved axis, if it is odd",
             asked.real_length, parse_positive)
      ->needs("--real", "--inverse")
      ->excludes("--shape")
      ->group(batch->get_group());
  add_spectral_flags(command, asked.request);
  command.get_option("--axis-kinds")->excludes("--dct", "--dst");
  command.get_option("--input-modes")->excludes("--length");
  command.get_option("--in-place")->excludes("--input-modes", "--output-modes", "--quantity");
}

void check_batch(const Shape& shape, std::size_t batch) {
  if (shape.size() > 1 && shape.front() == batch) return;
  throw std::invalid_argument(fmt::format(
      "--batch {0} needs an array of shape ({0}, ...), not ({1})", batch, fmt::join(shape, ", ")));
}

}  // namespace

ArrayJob transform_job(FileArguments& arguments, const ArrayReader& reader) {
  ArrayRequest& asked = arguments.asked;
  if (asked.batched) check_batch(reader.layout().shape, asked.request.problem.transform.batch);
  asked.batched = asked.batched || !arguments.inputs.front().frame.empty();
  if (reader.rate() && !asked.request.axes) asked.request.axes.emplace(1, -1);
  return transform_job(asked, reader.layout());
}

FileCommand transform_command() {
  return {.name = "transform",
          .description = "Transform the array in a .npy, .npz, sound or raw file",
          .inputs = {{"IN", "A .npy, .npz, WAV or FLAC file", "--array"}},
          .footer = footer,
          .add_flags = add_flags,
          .run = [](FileArguments& arguments) {
            ArrayReader reader(arguments.inputs.front());
            stream(transform_job(arguments, reader), reader, arguments.destination);
          }};
}

void add_transform_command(CLI::App& app) { add_file_command(app, transform_command()); }

}  // namespace fftsmith::tools
