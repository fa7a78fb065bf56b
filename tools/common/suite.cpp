#include <CLI/CLI.hpp>

#include "suites.hpp"
#include "tools/common/flags.hpp"

namespace fftsmith::tools {

std::vector<Problem> listed_suite(std::string_view name, std::size_t batch) {
  std::vector<Problem> problems;
  const auto* const file =
      std::ranges::find(suites, name, [](const auto& one) { return one.first; });
  for (const std::string_view line : split(file->second, "\n")) {
    if (trim(line).empty() || line.starts_with('#')) continue;
    Request request{.problem = {{.batch = batch}}};
    std::vector<Shape> shapes;
    CLI::App flags;
    add_shapes(flags, shapes);
    add_problem_flags(flags, request);
    add_effort_flag(flags, request.problem.options);
    add_offset_flags(flags, request.problem);
    add_choice(flags, "--callbacks", "", "", request.problem.callbacks, callback_form_names);
    flags.parse(std::string(line));
    for (const Shape& shape : shapes) problems.push_back(request.for_shape(shape));
  }
  return problems;
}

}  // namespace fftsmith::tools
