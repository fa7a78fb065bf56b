#include "tools/bench/run.hpp"

#include <fmt/format.h>
#include <fmt/os.h>

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "os/process.hpp"
#include "tools/bench/libraries/libraries.hpp"
#include "tools/bench/results.hpp"
#include "tools/common/errors.hpp"
#include "tools/common/progress.hpp"
#include "tools/common/text.hpp"

namespace fftsmith::bench {
namespace {

using Problems = std::vector<Problem>;

Problems suite_problems(const Settings& settings, Suite suite, std::size_t input_bytes,
                        bool on_gpu) {
  Problems problems = make_suite(suite, settings.seed, input_bytes, on_gpu);
  for (Problem& problem : problems) {
    const Options own = std::exchange(problem.options, settings.request.problem.options);
    problem.options.only_direction = own.only_direction;
    if (own.max_scratch_bytes) problem.options.max_scratch_bytes = own.max_scratch_bytes;
  }
  return problems;
}

/// Throws if the benchmark could not verify the transform, and says why.
void check_measurable(const Transform& transform) {
  if (!is_plain(transform) && transform.placement == Placement::in_place) {
    throw std::invalid_argument("conversions, padding and filters are timed out of place only");
  }
  if (transform.filter && !is_plain(transform.filter->layout, transform.precision)) {
    throw std::invalid_argument("filters are timed packed and in the transform's precision only");
  }
  if (transform.quantity == Quantity::decibels)
    throw std::invalid_argument("decibels are not timed; the power or the magnitude is");
  Layout output = transform.output;
  output.shape.clear();
  if (!is_conversion(transform) && !has_half_storage(transform) &&
      !is_plain(output, transform.precision)) {
    throw std::invalid_argument(
        "only a conversion is timed with an output type, scale or bias, and a transform from "
        "float16 to float16");
  }
  if (tools::is_half_complex(transform.kind) && transform.placement == Placement::in_place &&
      tools::axes_of(transform).back() + 1 != transform.shape.size()) {
    throw std::invalid_argument("in place, the axes of a real transform must end with the last");
  }
}

void check_room(const tools::DeviceInfo& device, std::size_t bytes) {
  if (bytes <= device.max_buffer_bytes) return;
  throw std::invalid_argument(fmt::format(
      "the data take at least {}, and the largest buffer of {} is {}; lower --batch or "
      "--input-size",
      tools::format_bytes(bytes), device.name, tools::format_bytes(device.max_buffer_bytes)));
}

/// Whether the shape is one of the wanted words, or the kind holds one.
bool matches(const Problem& problem, std::string_view wanted) {
  return std::ranges::any_of(tools::split(wanted, ","), [&problem](std::string_view item) {
    const std::string word = tools::lowercase(tools::trim(item));
    const bool shape = word.find_first_of("0123456789") == 0;
    return shape ? tools::parse_shape(word) == problem.transform.shape
                 : tools::lowercase(kind_of(problem)).find(word) != std::string::npos;
  });
}

Problems choose_problems(const Settings& settings, const tools::DeviceInfo& device) {
  const std::size_t input_bytes = settings.input_bytes.value_or(tools::usual_input_bytes(device));
  Problems problems;
  for (const tools::Shape& shape : settings.shapes) {
    Transform& transform = problems.emplace_back(settings.request.for_shape(shape)).transform;
    check_measurable(transform);
    // The library gives no sizes beyond its own limit, which is far above any device's.
    if (is_plain(transform))
      check_room(device, tools::checked_product(shape, std::max<std::size_t>(transform.batch, 1)));
    fill_batch(transform, input_bytes);
  }
  std::vector<Suite> suites = settings.suites;
  const bool on_gpu = device.type == "gpu";
  if (problems.empty() && suites.empty()) suites.push_back(on_gpu ? Suite::gpu : Suite::cpu);
  for (const Suite suite : suites) {
    std::ranges::move(suite_problems(settings, suite, input_bytes, on_gpu),
                      std::back_inserter(problems));
  }
  std::erase_if(problems, [&](const auto& problem) { return !matches(problem, settings.match); });
  if (problems.empty()) {
    throw std::invalid_argument(fmt::format("--match: no row has {:?}", settings.match));
  }
  return problems;
}

std::size_t largest_side(const Problems& problems) {
  std::size_t bytes = 0;
  for (const Problem& problem : problems) bytes = std::max(bytes, buffer_bytes(problem));
  return bytes;
}

/// Shows a piece of the table and saves the report so far, so that a run cut short is not lost.
void publish(const Settings& settings, const Report& report, const std::string& piece) {
  save_json(settings, to_json(report));
  if (!settings.json) fmt::print("{}", piece);
  tools::flush_output();
}

}  // namespace

void save_json(const Settings& settings, const std::string& json) {
  if (settings.json_file.empty()) return;
  auto file = fmt::output_file(settings.json_file,
                               fmt::file::WRONLY | fmt::file::CREATE | fmt::file::TRUNC);
  file.print("{}", json);
  file.close();
}

void run(const Settings& settings) {
  const bool is_chosen = !settings.device.empty() || !os::variable("FFTSMITH_DEVICE").empty();
  const bool needs_gpu = !is_chosen && std::ranges::count(settings.suites, Suite::gpu) > 0;
  Report report{tools::choose_device(settings.through_cuda ? "NVIDIA CUDA"
                                     : needs_gpu           ? "gpu"
                                                           : settings.device)};
  report.problems = choose_problems(settings, report.device);
  const Problems& problems = report.problems;
  const std::size_t bytes = largest_side(problems);
  check_room(report.device, bytes);
  // No peer converts.
  const bool needs_peers = !std::ranges::all_of(problems, is_conversion, &Problem::transform);
  const std::vector<Library> libraries = make_libraries(
      report.device, bytes, needs_peers ? settings.peers : std::vector<std::string>{},
      settings.through_cuda);
  for (const Library& library : libraries) {
    report.libraries.push_back({library.name, library.version});
  }

  publish(settings, report, table_heading(report));
  Signal signal(bytes);
  tools::Progress progress;
  for (const Problem& problem : problems) {
    progress.show(report.rows.size() + 1, problems.size(), describe(problem));
    report.rows.push_back(measure(problem, libraries, signal, settings.groups));
    progress.clear();
    publish(settings, report, table_line(report, report.rows.back()));
  }
  fmt::print("{}", settings.json ? to_json(report) : table_footing(report));
  tools::flush_output();

  const auto faults = std::ranges::count_if(
      report.rows, [](const Row& row) { return row.results.front().status != Status::ok; });
  if (faults > 0) {
    throw std::runtime_error(
        fmt::format("fftsmith did not pass {} of {} rows", faults, problems.size()));
  }
}

}  // namespace fftsmith::bench
