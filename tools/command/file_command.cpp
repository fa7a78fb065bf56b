#include "tools/command/file_command.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <memory>

#include "tools/common/text.hpp"

namespace fftsmith::tools {
namespace {

void add_files(CLI::App& command, const FileCommand& description, FileArguments& arguments) {
  arguments.inputs.resize(description.inputs.size());
  for (std::size_t i = 0; i < arguments.inputs.size(); ++i) {
    const auto& [name, help, flag] = description.inputs[i];
    ArraySource& input = arguments.inputs[i];
    input.name_flag = flag;
    command.add_option(name, input.path, help)->type_name("FILE")->required();
    command
        .add_option(flag, input.name, fmt::format("The array to read, if {} holds several", name))
        ->type_name("NAME");
  }
  command.add_option("OUT", arguments.destination.path, "Written whole or not at all")
      ->type_name(description.outputs)
      ->required();
  CLI::Option* const raw =
      add_parsed(command, "--raw", "TYPE",
                 fmt::format("{} holds bare samples: cu8, ci8, ci16, cf32, ri16_be, ...",
                             description.inputs.front().front()),
                 arguments.inputs.front().raw_type, parse_element_type)
          ->excludes("--array");
  add_parsed(command, "--frame", "SHAPE", "Cut the samples into frames, along a first axis",
             arguments.inputs.front().frame, parse_shape)
      ->needs(raw);
}

ElementType parse_output_type(std::string_view text) {
  if (lowercase(text).ends_with("_be")) {
    throw std::invalid_argument("the result is written in the host's byte order");
  }
  return parse_element_type(text);
}

}  // namespace

void add_file_command(CLI::App& app, const FileCommand& description) {
  CLI::App& command = *app.add_subcommand(description.name, description.description);
  const auto arguments = std::make_shared<FileArguments>();
  Problem& problem = arguments->asked.request.problem;
  add_files(command, description, *arguments);
  add_parsed(command, "--output-type,--to", "TYPE",
             "The result's type, or that of its parts: float16, int16, ...",
             arguments->asked.output_type, parse_output_type);
  add_device_flag(command, arguments->destination.device);
  add_parsed(command, "--max-memory", "BYTES", "Cap the device memory; larger files are streamed",
             arguments->destination.max_bytes, parse_bytes);
  add_value_flags(command, "input", problem.transform.input);
  add_value_flags(command, "output", problem.transform.output);
  description.add_flags(command, *arguments);
  add_planner_flags(command, problem.options);
  add_bake_flags(command, problem.options);
  command.footer(description.footer);
  command.callback([arguments, description, &command] {
    arguments->names_effort = command.count("--effort") > 0;
    description.run(*arguments);
  });
}

}  // namespace fftsmith::tools
