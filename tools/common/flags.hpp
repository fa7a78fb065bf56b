#pragma once

// The flags that the subcommands share. Each function adds a group of them to a command; the target
// is filled during parsing, so it must live as long as the command.

#include <algorithm>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "fftsmith/options.hpp"
#include "tools/common/problem.hpp"
#include "tools/common/text.hpp"

namespace CLI {
class App;
class Option;
}  // namespace CLI

namespace fftsmith::tools {

/// SHAPE, which is required.
void add_shape(CLI::App& command, Shape& shape);
/// Any number of SHAPEs.
CLI::Option* add_shapes(CLI::App& command, std::vector<Shape>& shapes);
/// --device, for choose_device().
void add_device_flag(CLI::App& command, std::string& choice);
/// After add_device_flag().
CLI::Option* add_cuda_flag(CLI::App& command, bool& is_given);
/// --real, --dct, --dst, --inverse, --precision.
void add_kind_flags(CLI::App& command, Request& request);
/// Of those, --dct and --dst.
void add_trigonometric_flags(CLI::App& command, Request& request);
/// --precision, --axes, --scale and --norm, which the groups above and below include.
void add_precision_flag(CLI::App& command, Request& request);
void add_axes_flag(CLI::App& command, Request& request);
void add_scale_flag(CLI::App& command, Request& request);
void add_norm_flag(CLI::App& command, Request& request);
/// --axes, --norm, --scale.
void add_axes_flags(CLI::App& command, Request& request);
/// --batch, --in-place.
void add_batch_flags(CLI::App& command, Request& request);
/// --input-type, --input-scale, --input-bias, --input-shape, and the same for output.
void add_storage_flags(CLI::App& command, Request& request);
/// Of those, --SIDE-scale and --SIDE-bias.
void add_value_flags(CLI::App& command, const std::string& side, Layout& layout);
/// --filter, --mode, --correlate, and the filter's type, scale, bias, strides and planes.
void add_filter_flags(CLI::App& command, Request& request);
/// Of those, --mode and --correlate.
void add_mode_flags(CLI::App& command, Filter& filter);
/// --axis-kinds, --window and --quantity.
void add_axis_kinds_flag(CLI::App& command, Request& request);
void add_window_flag(CLI::App& command, Request& request);
void add_quantity_flag(CLI::App& command, Request& request);
/// Those, --shift-input, --input-shifted, --input-modes, and the same for output.
void add_spectral_flags(CLI::App& command, Request& request);
/// The length of a frame under this name, which is returned, --hop and --center.
CLI::Option* add_frame_flags(CLI::App& command, Stft& stft, const std::string& length_flag);
/// Those, with --stft for the length, and --frames and --no-normalize.
void add_stft_flags(CLI::App& command, Request& request);
/// The axes, batch, storage, filter, spectral and STFT flags, each side's strides and planes, and
/// --overwrite-input.
void add_description_flags(CLI::App& command, Request& request);
/// --max-scratch, --schedule, --profile, --split-threshold, --max-local, --max-group-size.
void add_limit_flags(CLI::App& command, Options& options);
/// Those, --tuning, which reads its file during parsing, and --no-default-tuning.
void add_planner_flags(CLI::App& command, Options& options);
/// Of those, --no-default-tuning.
CLI::Option* add_no_default_tuning_flag(CLI::App& command, Options& options);
/// All of the above but SHAPE and --device: all that a plan depends on, unless it is measured.
void add_problem_flags(CLI::App& command, Request& request);
CLI::Option* add_effort_flag(CLI::App& command, Options& options);
/// --effort, --budget, --cache: for a command that compiles.
void add_bake_flags(CLI::App& command, Options& options);

/// --input-offset, --output-offset.
void add_offset_flags(CLI::App& command, Problem& problem);

/// The problems in a file of suites/, by its stem. `batch` serves those that name none.
std::vector<Problem> listed_suite(std::string_view name, std::size_t batch);

/// Adds an option or positional whose text goes to `take`, which may throw std::invalid_argument.
CLI::Option* add_parsed(CLI::App& command, const std::string& name, const std::string& placeholder,
                        const std::string& help, std::function<void(const std::string&)> take);

/// The same for `target = parse(text)`, with a parser from numbers.hpp.
template <class Target, class Parser>
CLI::Option* add_parsed(CLI::App& command, const std::string& name, const std::string& placeholder,
                        const std::string& help, Target& target, Parser parse) {
  return add_parsed(command, name, placeholder, help,
                    [&target, parse](const std::string& text) { target = parse(text); });
}

/// The lower-case word that `text` is, in any case. Throws std::invalid_argument if none.
std::string_view find_word(std::string_view text, std::span<const std::string_view> words);

/// Each word of a table once.
template <class Enum, std::size_t Count>
std::vector<std::string_view> words_of(const Names<Enum, Count>& names) {
  std::vector<std::string_view> words;
  for (const auto& [name, value] : names) {
    if (std::ranges::count(words, name) == 0) words.push_back(name);
  }
  return words;
}

/// The values for words between commas. A word stands for every value that has its name.
template <class Enum, std::size_t Count>
std::vector<Enum> parse_words(std::string_view text, const Names<Enum, Count>& names) {
  std::vector<Enum> values;
  for (const std::string_view item : split(text, ",")) {
    const std::string_view word = find_word(item, words_of(names));
    for (const auto& [name, value] : names) {
      if (name == word) values.push_back(value);
    }
  }
  return values;
}

/// Adds an option that takes one of a table of names, which outlives the command.
template <class Target, class Enum, std::size_t Count>
CLI::Option* add_choice(CLI::App& command, const std::string& name, const std::string& placeholder,
                        const std::string& help, Target& target, const Names<Enum, Count>& names) {
  return add_parsed(command, name, placeholder, help, target,
                    [&names](const std::string& text) -> Enum {
                      return parse_words(find_word(text, words_of(names)), names).front();
                    });
}

/// Adds a flag that sets `target` to `value`. A template, so that this header needs no CLI11.
template <class Command, class Target, class Value>
CLI::Option* add_switch(Command& command, const std::string& name, const std::string& help,
                        Target& target, const Value& value) {
  return command.add_flag_callback(
      name, [&target, value] { target = value; }, help);
}

/// Makes a command need one of its subcommands.
void require_subcommand(CLI::App& command);

/// Parses the command line, which runs the commands' callbacks, and returns the exit status:
/// 0, 1 after an exception, or 2 for a wrong command line. The cause goes to standard error.
int parse_and_run(CLI::App& app, int argc, char** argv);

}  // namespace fftsmith::tools
