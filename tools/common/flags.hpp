#pragma once

// The flags that the subcommands share. Each function adds a group of them to a command; the target
// is filled during parsing, so it must live as long as the command.

#include <functional>
#include <span>
#include <string>

#include "fftsmith/options.hpp"
#include "tools/common/problem.hpp"

namespace CLI {
class App;
class Option;
}  // namespace CLI

namespace fftsmith::tools {

/// --device, for choose_device().
void add_device_flag(CLI::App& command, std::string& choice);
/// --real, --dct, --dst, --inverse, --precision.
void add_kind_flags(CLI::App& command, Request& request);
/// --precision and --scale, which the groups above and below include.
void add_precision_flag(CLI::App& command, Request& request);
void add_scale_flag(CLI::App& command, Request& request);
/// --axes, --norm, --scale.
void add_axes_flags(CLI::App& command, Request& request);
/// --batch, --in-place.
void add_batch_flags(CLI::App& command, Request& request);
/// --input-strides, --input-batch-stride, --input-planar, the same for output, --overwrite-input.
void add_layout_flags(CLI::App& command, Request& request);
/// --input-type, --input-scale, --input-bias, --input-shape, and the same for output.
void add_storage_flags(CLI::App& command, Request& request);
/// Of those, --SIDE-scale and --SIDE-bias.
void add_value_flags(CLI::App& command, const std::string& side, Layout& layout);
/// --filter, --mode, --correlate, and the filter's type, scale, bias, strides and planes.
void add_filter_flags(CLI::App& command, Request& request);
/// Of those, --mode and --correlate.
void add_mode_flags(CLI::App& command, Filter& filter);
/// --max-scratch, --schedule, --profile, --split-threshold, --max-local, --max-group-size.
void add_planner_flags(CLI::App& command, Options& options);
/// --tuning, which reads its file during parsing, and --no-default-tuning.
void add_tuning_flags(CLI::App& command, Options& options);
/// All of the above but --device: all that a plan depends on, unless it is measured.
void add_problem_flags(CLI::App& command, Request& request);
/// --effort, --budget, --cache: for a command that compiles.
void add_bake_flags(CLI::App& command, Options& options);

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

/// The place of `text` among lower-case words, in any case. Throws std::invalid_argument if none.
std::size_t find_word(std::string_view text, std::span<const std::string_view> words);

/// Adds an option that takes one of a table of names, which outlives the command.
template <class Target, class Enum, std::size_t Count>
CLI::Option* add_choice(CLI::App& command, const std::string& name, const std::string& placeholder,
                        const std::string& help, Target& target, const Names<Enum, Count>& names) {
  return add_parsed(command, name, placeholder, help, target, [&names](const std::string& text) {
    std::array<std::string_view, Count> words;
    for (std::size_t i = 0; i < Count; ++i) words[i] = names[i].first;
    return names[find_word(text, words)].second;
  });
}

/// Parses the command line, which runs the commands' callbacks, and returns the exit status:
/// 0, 1 after an exception, or 2 for a wrong command line. The cause goes to standard error.
int parse_and_run(CLI::App& app, int argc, char** argv);

}  // namespace fftsmith::tools
