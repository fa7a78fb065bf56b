#include "tools/common/flags.hpp"

#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <memory>
#include <stdexcept>

#include "fftsmith/outline.hpp"
#include "fftsmith/tuning.hpp"
#include "tools/common/errors.hpp"

namespace fftsmith::tools {
namespace {

constexpr const char* shape_help = "Row-major: 1080x1920, 2^20; with --real, of the real data";
constexpr const char* transform_group = "Transform";
constexpr const char* layout_group = "Layout (strides count elements)";
constexpr const char* storage_group = "Storage (a stored s stands for (s - bias) * scale)";
constexpr const char* filter_group = "Convolution";
constexpr const char* planner_group = "Planner (no effect on the result beyond rounding)";

std::vector<std::ptrdiff_t> parse_axes(std::string_view text) {
  return lowercase(trim(text)) == "none" ? std::vector<std::ptrdiff_t>{} : parse_integers(text);
}

std::shared_ptr<Tuning> load_tuning(const std::string& path) {
  auto tuning = std::make_shared<Tuning>();
  tuning->load(path);
  return tuning;
}

void add_stride_flags(CLI::App& command, const std::string& side, Layout& layout) {
  add_parsed(command, "--" + side + "-strides", "LIST", "One for each axis (default: packed)",
             layout.strides, parse_integers)
      ->group(layout_group);
  command.add_flag("--" + side + "-planar", layout.planar, "Real and imaginary parts lie apart")
      ->group(layout_group);
}

void add_type_flags(CLI::App& command, const std::string& side, Layout& layout) {
  add_choice(command, "--" + side + "-type", "TYPE", "Of a real or a part: int16, float16, ...",
             layout.type, scalar_names)
      ->group(storage_group);
  add_value_flags(command, side, layout);
}

std::array<std::pair<std::string, Layout&>, 2> sides_of(Request& request) {
  Transform& transform = request.problem.transform;
  return {{{"input", transform.input}, {"output", transform.output}}};
}

void add_layout_flags(CLI::App& command, Request& request) {
  for (const auto& [side, layout] : sides_of(request)) {
    add_stride_flags(command, side, layout);
    add_parsed(command, "--" + side + "-batch-stride", "N", "From one batch member to the next",
               layout.batch_stride, parse_integer)
        ->group(layout_group);
  }
  command
      .add_flag("--overwrite-input", request.problem.transform.may_overwrite_input,
                "The transform may work in its input")
      ->group(layout_group);
}

std::string subcommand_names(const CLI::App& command) {
  const std::vector<const CLI::App*> choices = command.get_subcommands({});
  std::vector<std::string> names(choices.size());
  std::ranges::transform(choices, names.begin(), &CLI::App::get_name);
  return fmt::to_string(fmt::join(names, ", "));
}

/// CLI11's own complaint has the words backwards, and does not name the subcommands.
std::string describe_extras(const CLI::App& app) {
  const CLI::App* command = &app;
  while (!command->get_subcommands().empty()) command = command->get_subcommands().front();
  const std::vector<std::string> words = app.remaining(true);
  const std::string choices = subcommand_names(*command);
  return choices.empty() ? fmt::format("not expected: {}", fmt::join(words, " "))
                         : fmt::format("{:?} is not one of {}", words.front(), choices);
}

}  // namespace

CLI::Option* add_parsed(CLI::App& command, const std::string& name, const std::string& placeholder,
                        const std::string& help, std::function<void(const std::string&)> take) {
  const auto take_or_refuse = [name, take = std::move(take)](const std::string& text) {
    try {
      take(text);
    } catch (const std::invalid_argument& error) {
      throw CLI::ValidationError(name, error.what());
    }
  };
  return command.add_option_function<std::string>(name, take_or_refuse, help)
      ->type_name(placeholder);
}

std::string_view find_word(std::string_view text, std::span<const std::string_view> words) {
  const auto found = std::ranges::find(words, lowercase(trim(text)));
  if (found != words.end()) return *found;
  throw std::invalid_argument(fmt::format("{:?} is not one of {}", text, fmt::join(words, ", ")));
}

void add_shape(CLI::App& command, Shape& shape) {
  add_parsed(command, "SHAPE", "", shape_help, shape, parse_shape)->required();
}

CLI::Option* add_shapes(CLI::App& command, std::vector<Shape>& shapes) {
  const auto take = [&shapes](const std::vector<std::string>& words) {
    try {
      for (const std::string& word : words) shapes.push_back(parse_shape(word));
    } catch (const std::invalid_argument& error) {
      throw CLI::ValidationError("SHAPE", error.what());
    }
  };
  return command.add_option_function<std::vector<std::string>>("SHAPE", take, shape_help)
      ->type_name("");
}

void add_device_flag(CLI::App& command, std::string& choice) {
  command
      .add_option("--device", choice,
                  "Index, gpu, cpu or part of a name (default: FFTSMITH_DEVICE, or the first GPU)")
      ->type_name("DEVICE");
}

CLI::Option* add_cuda_flag(CLI::App& command, bool& is_given) {
  return command.add_flag("--cuda", is_given, "Through CUDA, on the first of CUDA_VISIBLE_DEVICES")
      ->excludes("--device");
}

void add_trigonometric_flags(CLI::App& command, Request& request) {
  Kind& kind = request.problem.transform.kind;
  CLI::Option* const dct =
      add_choice(command, "--dct", "1..4", "Cosine transform of this type", kind, dct_names);
  add_choice(command, "--dst", "1..4", "Sine transform of this type", kind, dst_names)
      ->excludes(dct->group(transform_group))
      ->group(transform_group);
}

void add_kind_flags(CLI::App& command, Request& request) {
  CLI::Option* const real =
      command.add_flag("--real", request.real, "Real to complex; with --inverse, complex to real");
  add_trigonometric_flags(command, request);
  real->excludes("--dct", "--dst")->group(transform_group);
  add_switch(command, "--inverse", "The inverse transform", request.problem.options.only_direction,
             Direction::inverse)
      ->group(transform_group);
  add_precision_flag(command, request);
}

void add_scale_flag(CLI::App& command, Request& request) {
  add_parsed(command, "--scale", "X", "A further factor on the result", request.scale, parse_real)
      ->group(transform_group);
}

void add_precision_flag(CLI::App& command, Request& request) {
  add_choice(command, "--precision", "P", "single or double", request.precision, precision_names)
      ->group(transform_group);
}

void add_axes_flag(CLI::App& command, Request& request) {
  add_parsed(command, "--axes", "LIST", "The axes to transform: 0,1 or -1 or none (default: all)",
             request.axes, parse_axes)
      ->group(transform_group);
}

void add_norm_flag(CLI::App& command, Request& request) {
  add_choice(command, "--norm", "NORM", "backward (default), ortho or forward as in NumPy, or none",
             request.problem.transform.norm, norm_names)
      ->group(transform_group);
}

void add_axes_flags(CLI::App& command, Request& request) {
  add_axes_flag(command, request);
  add_norm_flag(command, request);
  add_scale_flag(command, request);
}

void add_batch_flags(CLI::App& command, Request& request) {
  Transform& transform = request.problem.transform;
  add_parsed(command, "--batch", "N", "The number of transforms", transform.batch, parse_positive)
      ->group(transform_group);
  add_switch(command, "--in-place", "Use one device buffer for input and output",
             transform.placement, Placement::in_place)
      ->group(transform_group);
}

void add_storage_flags(CLI::App& command, Request& request) {
  for (const auto& [side, layout] : sides_of(request)) {
    add_type_flags(command, side, layout);
    add_parsed(command, "--" + side + "-shape", "SHAPE", "The side's own, to pad or crop",
               layout.shape, parse_shape)
        ->group(storage_group);
  }
}

void add_value_flags(CLI::App& command, const std::string& side, Layout& layout) {
  add_parsed(command, "--" + side + "-scale", "X", "Such as 1/32768", layout.scale, parse_real)
      ->group(storage_group);
  add_parsed(command, "--" + side + "-bias", "X", "For unsigned types, such as 127.5", layout.bias,
             parse_real)
      ->group(storage_group);
}

void add_filter_flags(CLI::App& command, Request& request) {
  Filter& filter = request.filter;
  CLI::Option* const shape =
      add_parsed(command, "--filter", "SHAPE", "Convolve with a filter, of the signal's rank",
                 filter.shape, parse_shape)
          ->group(filter_group);
  const std::size_t first = command.get_options().size();
  add_mode_flags(command, filter);
  command.add_flag("--real-spectrum", filter.real_spectrum,
                   "With --mode spectral, its values are real");
  add_type_flags(command, "filter", filter.layout);
  add_stride_flags(command, "filter", filter.layout);
  const std::vector<CLI::Option*> options = command.get_options();
  for (CLI::Option* option : std::span(options).subspan(first)) {
    option->needs(shape)->group(filter_group);
  }
}

void add_mode_flags(CLI::App& command, Filter& filter) {
  add_choice(command, "--mode", "MODE",
             "full (default), same or valid as in SciPy; circular; or spectral, for a spectrum",
             filter.mode, mode_names)
      ->group(filter_group);
  command.add_flag("--correlate", filter.correlate, "Correlate, as scipy.signal.correlate")
      ->group(filter_group);
}

void add_limit_flags(CLI::App& command, Options& options) {
  const std::string profile_help = fmt::format("Plan as for a .json file from fit, or for: {}",
                                               fmt::join(profile_names(), ", "));
  for (CLI::Option* option : {
           add_parsed(command, "--max-scratch", "BYTES", "Cap the scratch memory: 0, 64MiB, 2G",
                      options.max_scratch_bytes, parse_bytes),
           add_choice(command, "--schedule", "S",
                      "auto, cooperative (for GPUs) or lanes (for CPUs)", options.schedule,
                      schedule_names),
           add_parsed(command, "--profile", "NAME", profile_help, options.profile,
                      [](const std::string& name) {
                        return name.find('.') != std::string::npos ? name : lowercase(name);
                      }),
           add_parsed(command, "--split-threshold", "N",
                      "Split longer lengths over several kernels", options.split_threshold,
                      parse_positive),
           add_parsed(command, "--max-local", "BYTES", "Cap the local memory of a work-group",
                      options.max_local_bytes, parse_bytes),
           add_parsed(command, "--max-group-size", "N", "Cap the work-items of a work-group",
                      options.max_group_size, parse_positive),
           add_switch(command, "--separate-launches", "Give each step a launch of its own",
                      options.share_launches, false),
       }) {
    option->group(planner_group);
  }
}

void add_planner_flags(CLI::App& command, Options& options) {
  add_limit_flags(command, options);
  add_parsed(command, "--tuning", "FILE", "Plan with these records, from fftsmith tune",
             options.tuning, load_tuning)
      ->group(planner_group);
  add_no_default_tuning_flag(command, options)->group(planner_group);
}

CLI::Option* add_no_default_tuning_flag(CLI::App& command, Options& options) {
  return add_switch(command, "--no-default-tuning",
                    "Ignore FFTSMITH_TUNING and the built-in tuning records",
                    options.default_tuning, false);
}

CLI::Option* add_effort_flag(CLI::App& command, Options& options) {
  return add_choice(command, "--effort", "E", "estimate (default), measure, quick or adaptive",
                    options.effort, effort_names)
      ->group(planner_group);
}

void add_bake_flags(CLI::App& command, Options& options) {
  CLI::Option* const effort = add_effort_flag(command, options);
  add_parsed(command, "--budget", "SECONDS",
             fmt::format("For measuring (default: {})", options.budget_seconds),
             options.budget_seconds, parse_seconds)
      ->needs(effort)
      ->group(planner_group);
  command
      .add_option("--cache", options.cache_directory,
                  "Keep compiled kernels here (default: FFTSMITH_CACHE)")
      ->type_name("DIR")
      ->group(planner_group);
}

void add_offset_flags(CLI::App& command, Problem& problem) {
  add_parsed(command, "--input-offset", "N", "Unused elements before the input",
             problem.input_offset, parse_count);
  add_parsed(command, "--output-offset", "N", "The same for the output, out of place",
             problem.output_offset, parse_count);
}

void add_description_flags(CLI::App& command, Request& request) {
  add_axes_flags(command, request);
  add_batch_flags(command, request);
  add_layout_flags(command, request);
  add_storage_flags(command, request);
  add_filter_flags(command, request);
  add_spectral_flags(command, request);
  add_stft_flags(command, request);
}

void add_problem_flags(CLI::App& command, Request& request) {
  add_kind_flags(command, request);
  add_description_flags(command, request);
  add_planner_flags(command, request.problem.options);
}

void require_subcommand(CLI::App& command) {
  // CLI11's own complaint would name neither the choices nor a mistyped word.
  command.require_subcommand(0, 1)->callback([&command] {
    if (command.get_subcommands().empty())
      throw CLI::RequiredError("One of " + subcommand_names(command));
  });
}

int parse_and_run(CLI::App& app, int argc, char** argv) {
  try {
    app.parse(argc, argv);
    flush_output();
    return 0;
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::RuntimeError& already_reported) {
    return already_reported.get_exit_code();
  } catch (const CLI::ParseError& error) {
    const bool has_extras = dynamic_cast<const CLI::ExtrasError*>(&error) != nullptr;
    fmt::print(stderr, "{}: {} (see --help)\n", app.get_name(),
               has_extras ? describe_extras(app) : error.what());
    return 2;
  } catch (const std::exception& error) {
    fmt::print(stderr, "{}: {}\n", app.get_name(), explain(error));
    return 1;
  }
}

}  // namespace fftsmith::tools
