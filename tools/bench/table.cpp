#include <fmt/ranges.h>

#include <algorithm>

#include "tools/bench/results.hpp"

namespace fftsmith::bench {
namespace {

/// A value after multiplying by `scale`, or a dash.
std::string show(fmt::format_string<double> format, std::optional<double> value, double scale = 1) {
  return value ? fmt::format(format, *value * scale) : "-";
}

bool in_microseconds(const Report& report) { return report.device.type == "gpu"; }

/// At least three digits, and no exponent.
std::string show_time(const Report& report, double seconds) {
  const double time = seconds * (in_microseconds(report) ? 1e6 : 1e3);
  return fmt::format("{:.{}f}", time, time >= 100 ? 0 : time >= 10 ? 1 : time >= 1 ? 2 : 4);
}

std::string label(const Report& report, const std::string& shape, const std::string& kind,
                  const std::string& batch) {
  std::size_t shape_width = 5;
  std::size_t kind_width = 4;
  for (const Problem& problem : report.problems) {
    shape_width = std::max(shape_width, tools::format_shape(problem.transform.shape).size());
    kind_width = std::max(kind_width, kind_of(problem).size());
  }
  return fmt::format("{:<{}}  {:<{}} {:>8}", shape, shape_width, kind, kind_width, batch);
}

/// What only some rows have, to follow the columns.
std::string remarks(const Report& report, const Row& row) {
  std::string text;
  if (const auto cost = report.cost_of_cap(row)) {
    text += fmt::format("  {:.2f}x the time without the cap", *cost);
  }
  if (const auto seconds = row.seconds_with_events) {
    text += fmt::format("  {} with events", show_time(report, *seconds));
  }
  if (is_conversion(row.problem.transform)) {
    text += fmt::format("  {} GB/s, the copy {}", show("{:.1f}", row.bytes_per_second(0), 1e-9),
                        show("{:.1f}", row.bytes_per_second(1), 1e-9));
  }
  if (const auto growth = report.growth(row); growth && row.memory) {
    text += fmt::format(
        "  {:.1f}x the time (N log N: {:.1f}x), {:.1f}x the memory; scratch {}, tables {}",
        growth->time, growth->n_log_n, growth->memory,
        tools::format_bytes(row.memory->scratch_bytes),
        tools::format_bytes(row.memory->table_bytes));
  }
  return text;
}

std::string notes(const Report& report) {
  std::string text;
  for (const Row& row : report.rows) {
    for (std::size_t library = 0; library < row.results.size(); ++library) {
      const Result& result = row.results[library];
      if (result.status == Status::ok) continue;
      text += fmt::format("{}: {} {}: {}\n", to_arguments(row.problem),
                          report.libraries[library].name, name_of(result.status), result.message);
    }
  }
  return text.empty() ? text : '\n' + text;
}

}  // namespace

std::string table_heading(const Report& report) {
  std::vector<std::string> versions;
  std::string columns = label(report, "shape", "kind", "batch");
  for (const auto& [name, version] : report.libraries) {
    if (!version.empty()) versions.push_back(fmt::format("{} {}", name, version));
    columns += name == report.libraries.front().name
                   ? fmt::format("{:>9}{:>7}{:>7}", name, "error", "first")
                   : fmt::format("{:>9}{:>7}", name, "ratio");
  }
  return fmt::format(
      "{} ({}, driver {})\n{}\n"
      "Times in {}. error: a share of the accuracy bound. first: ms to the first result.\n"
      "ratio: the time over fftsmith's, above 1 where fftsmith is faster.\n\n{}\n",
      report.device.name, report.device.platform, report.device.driver, fmt::join(versions, ", "),
      in_microseconds(report) ? "microseconds" : "milliseconds", columns);
}

std::string table_line(const Report& report, const Row& row) {
  const Transform& transform = row.problem.transform;
  std::string text = label(report, tools::format_shape(transform.shape), kind_of(row.problem),
                           fmt::to_string(transform.batch));
  for (std::size_t library = 0; library < row.results.size(); ++library) {
    const Result& result = row.results[library];
    const std::optional<double> seconds = result.seconds();
    text += fmt::format(
        " {:>8}", seconds ? show_time(report, *seconds) : std::string(name_of(result.status)));
    if (library == 0) {
      text +=
          fmt::format(" {:>6} {:>6}",
                      show("{:.2f}", seconds ? result.error : std::nullopt, 1 / row.error_bound),
                      show("{:.0f}", result.first_result_seconds, 1e3));
    } else {
      text += fmt::format(" {:>6}", show("{:.2f}", row.ratio(library)));
    }
  }
  return text + remarks(report, row) + '\n';
}

std::string table_footing(const Report& report) {
  std::string text = fmt::format("\n{:<34}", "");
  for (const auto& library : report.libraries) text += fmt::format(" {:>11}", library.name);
  text += '\n';
  const auto add_line = [&](const std::string& label, Subset subset, const auto& cell) {
    text += fmt::format("{:<34}", label);
    for (std::size_t library = 0; library < report.libraries.size(); ++library) {
      text += fmt::format(" {:>11}", cell(summarise(report, library, subset)));
    }
    text += '\n';
  };
  const auto mean = [](const Summary& s) {
    return fmt::format("{} ({})", show("{:.2f}", s.mean_ratio), s.rows);
  };
  add_line("Geometric mean of ratios (rows)", Subset::all, mean);
  add_line("  complex, no prime factor over 13", Subset::smooth_complex, mean);
  add_line("  the other rows", Subset::others, mean);
  const std::string limit = fmt::format("{:.0f} microseconds", 1e6 * short_row_seconds);
  add_line("  its rows under " + limit, Subset::short_rows, mean);
  add_line("  its longer rows", Subset::long_rows, mean);
  const auto add = [&](const std::string& label, std::optional<double> Summary::*field,
                       fmt::format_string<double> format, double scale = 1) {
    add_line(label, Subset::all, [&](const Summary& s) { return show(format, s.*field, scale); });
  };
  add("Lowest ratio", &Summary::lowest_ratio, "{:.2f}");
  add_line("  of its longer rows", Subset::long_rows,
           [](const Summary& s) { return show("{:.2f}", s.lowest_ratio); });
  add("Median ms to the first result", &Summary::median_first_result_seconds, "{:.0f}", 1e3);
  add("Median error, single precision", &Summary::median_single_error, "{:.1e}");
  add("Median error, double precision", &Summary::median_double_error, "{:.1e}");
  if (const Summary best = summarise_best_peer(report);
      best.rows > 0 && report.device.type == "cpu") {
    text += fmt::format(
        "\nThe best peer of each row, where it takes {:.0f} microseconds or more: mean {}, lowest "
        "{}\n",
        1e6 * best_peer_seconds, mean(best), show("{:.2f}", best.lowest_ratio));
  }
  return text + notes(report);
}

}  // namespace fftsmith::bench
