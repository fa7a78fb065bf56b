#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <climits>
#include <cmath>
#include <stdexcept>
#include <utility>

#include "tools/command/commands.hpp"
#include "tools/command/file_command.hpp"
#include "tools/command/files/segments.hpp"
#include "tools/command/picture/figure.hpp"
#include "tools/command/picture/png.hpp"

namespace fftsmith::tools {
namespace {

constexpr const char* stft_footer =
    R"(The result is that of torch.stft along the last axis, as frames x bins: --length / 2 + 1
bins of a real signal, or --length of a complex one. Channels and other leading axes come
first. An OUT that ends in .png is a spectrogram. A signal of any length is streamed.
For a short one, the default effort is quick.

Examples:
  fftsmith stft speech.wav spectra.npy --length 400 --hop 160
  fftsmith stft speech.flac picture.png --length 512 --hop 128 --window blackman
  fftsmith stft signals.npy power.npy --length 256 --hop 64 --center none --quantity power
  fftsmith stft radio.cu8 band.png --raw cu8 --input-bias 127.5 --rate 2.4e6 --length 1024 --hop 512)";

constexpr const char* istft_footer =
    R"(The result is that of torch.istft for frames x bins along the last two axes: real from
--length / 2 + 1 bins, and complex from --length. Give the flags that stft was given. A WAV
file holds float32 and a FLAC file 24 bits, unless --to names another type. For a short
signal, the default effort is quick.

Examples:
  fftsmith istft spectra.npy samples.npy --length 400 --hop 160 --samples 16001
  fftsmith istft spectra.npy speech.wav --length 400 --hop 160 --rate 16000 --to int16)";

double parse_rate(std::string_view text) {
  const double rate = parse_real(text);
  if (rate < 1e-15 || rate > 1e15) throw std::invalid_argument("a rate is from 1e-15 to 1e15");
  return rate;
}

void add_shared_flags(CLI::App& command, FileArguments& arguments, const char* rate_help) {
  Request& request = arguments.asked.request;
  const std::string group =
      add_frame_flags(command, request.stft, "--length")->required()->get_group();
  add_window_flag(command, request);
  command.get_option("--window")
      ->description(
          "Periodic: hann (default), hamming, blackman, blackmanharris, flattop, bartlett or none")
      ->type_name("NAME")
      ->group(group);
  add_parsed(command, "--rate", "HZ", rate_help, arguments.rate, parse_rate)->group(group);
  add_precision_flag(command, request);
  add_norm_flag(command, request);
  add_scale_flag(command, request);
}

void add_forward_flags(CLI::App& command, FileArguments& arguments) {
  Request& request = arguments.asked.request;
  add_shared_flags(command, arguments, "Samples a second, for a picture (default: the sound's)");
  add_quantity_flag(command, request);
  command
      .add_flag("--shift-output", request.output_shift.is_asked,
                "Centre the bins of a complex signal: fftshift")
      ->group(command.get_option("--quantity")->get_group());
}

void add_inverse_flags(CLI::App& command, FileArguments& arguments) {
  Request& request = arguments.asked.request;
  request.problem.options.only_direction = Direction::inverse;
  add_shared_flags(command, arguments, "Samples a second, for a sound file");
  const std::string group = command.get_option("--length")->get_group();
  add_parsed(command, "--samples", "N", "Crop or pad the signal to so many, as torch's length",
             arguments.asked.real_length, parse_positive)
      ->group(group);
  command
      .add_flag("--shift-input", request.input_shift.is_asked,
                "The bins of a complex signal are centred: ifftshift first")
      ->group(group);
}

/// Kernels of its own would cost a short file more than they save, and anew for each file's length.
ArrayJob job_of(const FileArguments& arguments, const ArrayLayout& array) {
  constexpr std::size_t few_values = std::size_t{1} << 24;
  ArrayJob job = short_time_job(arguments.asked, array);
  if (!arguments.names_effort &&
      std::max(checked_product(array.shape), checked_product(job.output.shape)) < few_values)
    job.problem.options.effort = Effort::quick;
  return job;
}

void write_array(const FileArguments& arguments, ArrayReader& reader) {
  const ArrayJob job = job_of(arguments, reader.layout());
  ArrayWriter file(arguments.destination, job.output, reader);
  Progress progress;
  stream_short_time(job, reader, arguments.destination,
                    {[&] { file.open(); }, [&](std::string_view bytes) { file.write(bytes); }},
                    progress);
  reader.close();
  file.commit(progress);
}

/// The job that yields magnitudes, from the lowest frequency to the highest.
ArrayJob picture_job(FileArguments arguments, const ArrayLayout& signal) {
  ArrayRequest& asked = arguments.asked;
  Transform& transform = asked.request.problem.transform;
  if (asked.output_type || transform.output != Layout{} ||
      (transform.quantity != Quantity::value && transform.quantity != Quantity::decibels)) {
    throw std::invalid_argument(
        "a picture shows decibels, and takes no other --quantity and no type, scale or bias for "
        "its output");
  }
  transform.quantity = Quantity::magnitude;
  asked.request.output_shift.is_asked = true;
  return job_of(arguments, signal);
}

void write_picture(const FileArguments& arguments, ArrayReader& reader) {
  const std::string& path = arguments.destination.path;
  require_png();
  OutputFile::check(path);
  reader.check_output(path);
  const std::optional<double> rate = arguments.rate ? arguments.rate : reader.rate();
  if (!rate) throw std::invalid_argument("IN is no sound, so a picture's axes need --rate");
  const ArrayJob job = picture_job(arguments, reader.layout());
  Spectrogram spectrogram(job.problem.transform, job.output.shape, *rate);
  const NumberType& type = job.output.type.part;
  std::vector<double> frame(job.output.shape.back());
  const auto add_frames = [&](std::string_view bytes) {
    for (std::size_t at = 0; at < bytes.size(); spectrogram.add(frame)) {
      for (double& value : frame) value = type.value(&bytes[std::exchange(at, at + type.bytes)], 0);
    }
  };
  Progress progress;
  stream_short_time(job, reader, arguments.destination, {[] {}, add_frames}, progress);
  reader.close();
  OutputFile file(path);
  file.write(encode_png(draw(spectrogram)));
  file.commit();
}

void run_forward(FileArguments& arguments) {
  ArrayReader reader(arguments.inputs.front());
  (arguments.destination.ends_with(".png") ? write_picture : write_array)(arguments, reader);
}

void run_inverse(FileArguments& arguments) {
  ArrayReader reader(arguments.inputs.front());
  Destination& destination = arguments.destination;
  const bool is_flac = destination.ends_with(".flac");
  if (is_flac || destination.ends_with(".wav")) {
    const double rate = arguments.rate.value_or(0);
    if (rate < 1 || rate > INT_MAX || rate != std::floor(rate))
      throw std::invalid_argument("a sound file needs --rate, in whole samples a second");
    // The type is the sound's, whose integers span -1 to 1.
    destination.sound = {is_flac, static_cast<int>(rate),
                         std::exchange(arguments.asked.output_type, std::nullopt)};
  }
  write_array(arguments, reader);
}

}  // namespace

void add_stft_command(CLI::App& app) {
  add_file_command(app,
                   {.name = "stft",
                    .description = "Compute the short-time transform or spectrogram of a sound",
                    .inputs = {{"IN", "A WAV, FLAC, .npy or .npz file", "--array"}},
                    .outputs = ".npy|.npz|.png",
                    .footer = stft_footer,
                    .add_flags = add_forward_flags,
                    .run = run_forward});
}

void add_istft_command(CLI::App& app) {
  add_file_command(app, {.name = "istft",
                         .description = "Turn a short-time transform back into its signal",
                         .inputs = {{"IN", "A .npy or .npz file of frames x bins", "--array"}},
                         .outputs = ".npy|.npz|.wav|.flac",
                         .footer = istft_footer,
                         .add_flags = add_inverse_flags,
                         .run = run_inverse});
}

}  // namespace fftsmith::tools
