#include <CLI/CLI.hpp>

#include "suites.hpp"
#include "tools/common/flags.hpp"

namespace fftsmith::tools {

std::vector<Problem> listed_suite(std::string_view name, std::size_t batch) {
  // They do what the kernel would, so a reference needs to know nothing of them.
  const Callback load{"get", R"(float2 get(__global void* in, ulong i, __global void* data) {
    return ((__global float2*)in)[i]; })"};
  const Callback store{"put",
                       R"(void put(__global void* out, ulong i, __global void* data, float2 v) {
    ((__global float2*)out)[i] = v; })"};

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
    add_switch(flags, "--callbacks", "", request.problem.transform.load_callback, load);
    flags.parse(std::string(line));
    if (request.problem.transform.load_callback) request.problem.transform.store_callback = store;
    for (const Shape& shape : shapes) problems.push_back(request.for_shape(shape));
  }
  return problems;
}

}  // namespace fftsmith::tools
