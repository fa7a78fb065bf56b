// The flags for what would otherwise be a pass before or after the transform.

#include <fmt/format.h>

#include <CLI/CLI.hpp>

#include "tools/common/flags.hpp"

namespace fftsmith::tools {
namespace {

constexpr const char* spectral_group = "Spectra";
constexpr const char* stft_group = "Short-time transform";

std::vector<Kind> parse_axis_kinds(std::string_view text) {
  return parse_words(text, axis_kind_names);
}

std::vector<WindowKind> parse_windows(std::string_view text) {
  return parse_words(text, window_names);
}

void add_side_flags(CLI::App& command, const std::string& side, Layout& layout,
                    Request::Shift& shift) {
  CLI::Option* const everywhere =
      command
          .add_flag("--shift-" + side, shift.is_asked,
                    side == "input" ? "The input is centred: ifftshift first"
                                    : "Centre the result: fftshift, but for a halved axis")
          ->group(spectral_group);
  add_parsed(command, "--" + side + "-shifted", "LIST", "The same for just these axes", shift.axes,
             parse_integers)
      ->excludes(everywhere)
      ->group(spectral_group);
  add_parsed(command, "--" + side + "-modes", "SHAPE",
             "The side is a spectrum of this shape: pad or crop about 0", layout.modes, parse_shape)
      ->group(spectral_group);
}

}  // namespace

void add_axis_kinds_flag(CLI::App& command, Request& request) {
  add_parsed(command, "--axis-kinds", "LIST",
             "For each transformed axis: fourier, dct1..dct4 or dst1..dst4",
             request.problem.transform.axis_kinds, parse_axis_kinds)
      ->group(spectral_group);
}

void add_window_flag(CLI::App& command, Request& request) {
  add_parsed(command, "--window", "LIST",
             "Periodic, for all axes or for each: hann, hamming, blackman, blackmanharris, "
             "flattop, bartlett or none",
             request.windows, parse_windows)
      ->group(spectral_group);
}

void add_quantity_flag(CLI::App& command, Request& request) {
  add_choice(command, "--quantity", "Q", "Store each value (default), magnitude, power or decibels",
             request.problem.transform.quantity, quantity_names)
      ->group(spectral_group);
}

void add_spectral_flags(CLI::App& command, Request& request) {
  Transform& transform = request.problem.transform;
  add_axis_kinds_flag(command, request);
  add_side_flags(command, "input", transform.input, request.input_shift);
  add_side_flags(command, "output", transform.output, request.output_shift);
  add_window_flag(command, request);
  add_quantity_flag(command, request);
}

CLI::Option* add_frame_flags(CLI::App& command, Stft& stft, const std::string& length_flag) {
  CLI::Option* const length =
      add_parsed(command, length_flag, "N", "The samples in a frame", stft.length, parse_positive);
  CLI::Option* const hop =
      add_parsed(command, "--hop", "N", "From one frame to the next", stft.hop, parse_positive);
  CLI::Option* const center =
      add_choice(command, "--center", "C", "Beyond the signal: reflect (default), zeros or none",
                 stft.center, center_names);
  for (CLI::Option* option : {hop, center}) option->needs(length)->group(stft_group);
  return length->needs(hop)->group(stft_group);
}

void add_stft_flags(CLI::App& command, Request& request) {
  CLI::Option* const length = add_frame_flags(command, request.stft, "--stft");
  for (CLI::Option* option :
       {add_parsed(command, "--frames", "N", "For the inverse, if not as many as SHAPE gives",
                   request.stft.frames, parse_positive),
        add_switch(command, "--no-normalize", "The inverse only overlaps and adds",
                   request.stft.normalize, false)})
    option->needs(length)->group(stft_group);
}

}  // namespace fftsmith::tools
