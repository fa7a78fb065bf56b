#include "tools/bench/results.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "tools/common/arithmetic.hpp"

namespace fftsmith::bench {
namespace {

std::optional<double> time_over(const Result& result, const Result& base) {
  const std::optional<double> seconds = result.seconds();
  const std::optional<double> base_seconds = base.seconds();
  return seconds && base_seconds ? std::optional(*seconds / *base_seconds) : std::nullopt;
}

bool belongs(const Transform& transform, double seconds, Subset subset) {
  if (subset == Subset::short_rows) return seconds < short_row_seconds;
  if (subset == Subset::long_rows) return seconds >= short_row_seconds;
  const auto is_smooth = [&](std::size_t axis) { return tools::is_smooth(transform.shape[axis]); };
  const bool smooth_complex = transform.kind == Kind::complex && is_plain(transform) &&
                              std::ranges::all_of(tools::axes_of(transform), is_smooth);
  return subset == Subset::all || smooth_complex == (subset == Subset::smooth_complex);
}

Summary summary_of(const std::vector<double>& ratios) {
  return {.rows = ratios.size(),
          .mean_ratio = tools::geometric_mean(ratios),
          .lowest_ratio = ratios.empty() ? std::nullopt : std::optional(std::ranges::min(ratios))};
}

/// "int16 to float32".
std::string types_of(const Transform& transform) {
  const auto described = [](Scalar type, const Layout& side) {
    return fmt::format("{}{}{}", side.planar ? "planar " : "",
                       side.scale != 1 || side.bias != 0 ? "scaled " : "",
                       tools::name_of(type, tools::scalar_names));
  };
  const Operands sides = operands(transform);
  return fmt::format("{} to {}", described(sides.input.type, transform.input),
                     described(sides.output.type, transform.output));
}

std::string conversion_kind(const Problem& problem) {
  const Transform& transform = problem.transform;
  std::string kind = fmt::format("{} {}", tools::family_of(transform.kind), types_of(transform));
  if (!transform.input.strides.empty()) kind += ", transposed";
  if (problem.input_offset + problem.output_offset > 0)
    kind += fmt::format(", offsets {} and {}", problem.input_offset, problem.output_offset);
  return kind;
}

std::string fused_work(const Transform& transform) {
  std::string work;
  if (const auto& filter = transform.filter) {
    work += fmt::format(", {} {} with {}", tools::name_of(filter->mode, tools::mode_names),
                        filter->correlate ? "correlation" : "convolution",
                        tools::format_shape(filter->shape));
  }
  if (transform.stft)
    work += fmt::format(", frames of {} every {}", transform.stft->length, transform.stft->hop);
  for (const Kind kind : transform.axis_kinds)
    work += fmt::format(", {}", tools::name_of(kind, tools::axis_kind_names));
  if (!transform.input.modes.empty())
    work += ", from modes " + tools::format_shape(transform.input.modes);
  if (!transform.output.modes.empty())
    work += ", to modes " + tools::format_shape(transform.output.modes);
  if (!transform.input.shifted.empty() || !transform.output.shifted.empty()) work += ", shifted";
  if (!transform.windows.empty()) work += ", windowed";
  if (transform.quantity != Quantity::value)
    work += fmt::format(", {}", tools::name_of(transform.quantity, tools::quantity_names));
  if (transform.input.type) work += ", " + types_of(transform);
  if (!transform.input.shape.empty())
    work += ", from " + tools::format_shape(transform.input.shape);
  if (!transform.output.shape.empty())
    work += ", cut to " + tools::format_shape(transform.output.shape);
  return work;
}

double n_log_n(const Transform& transform) {
  const auto length = static_cast<double>(tools::checked_product(transform.shape));
  return static_cast<double>(transform.batch) * length * std::log2(std::max(length, 2.0));
}

double device_bytes(const Row& row) {
  const Memory memory = row.memory.value_or(Memory{});
  return static_cast<double>(2 * pass_bytes(row.problem.transform) + memory.scratch_bytes +
                             memory.table_bytes);
}

}  // namespace

std::optional<double> Result::seconds() const { return tools::median(samples); }

std::optional<double> Row::ratio(std::size_t library) const {
  return time_over(results[library], results.front());
}

std::optional<double> Row::bytes_per_second(std::size_t library) const {
  const std::optional<double> seconds = results[library].seconds();
  if (!seconds) return std::nullopt;
  return static_cast<double>(2 * pass_bytes(problem.transform)) / *seconds;
}

std::optional<Growth> Report::growth(const Row& row) const {
  if (&row == rows.data()) return std::nullopt;
  const Row& before = *std::prev(&row);
  const Transform& large = row.problem.transform;
  const Transform& small = before.problem.transform;
  const std::optional<double> time = time_over(row.results.front(), before.results.front());
  if (!time || kind_of(row.problem) != kind_of(before.problem) ||
      large.batch * tools::checked_product(large.shape) !=
          10 * small.batch * tools::checked_product(small.shape)) {
    return std::nullopt;
  }
  return Growth{*time, n_log_n(large) / n_log_n(small), device_bytes(row) / device_bytes(before)};
}

std::optional<double> Report::cost_of_cap(const Row& row) const {
  if (!row.problem.options.max_scratch_bytes) return std::nullopt;
  Problem uncapped = row.problem;
  uncapped.options.max_scratch_bytes.reset();
  const auto twin = std::ranges::find(rows, to_arguments(uncapped),
                                      [](const Row& other) { return to_arguments(other.problem); });
  if (twin == rows.end()) return std::nullopt;
  return time_over(row.results.front(), twin->results.front());
}

Summary summarise(const Report& report, std::size_t library, Subset subset) {
  std::vector<double> ratios;
  std::vector<double> first_results;
  std::vector<double> single_errors;
  std::vector<double> double_errors;
  for (const Row& row : report.rows) {
    const Result& result = row.results[library];
    const std::optional<double> seconds = result.seconds();
    if (!seconds || !belongs(row.problem.transform, *seconds, subset)) continue;
    if (const auto ratio = row.ratio(library)) ratios.push_back(*ratio);
    if (result.first_result_seconds) first_results.push_back(*result.first_result_seconds);
    const bool single = row.problem.transform.precision == Precision::float32;
    if (result.error) (single ? single_errors : double_errors).push_back(*result.error);
  }
  Summary summary = summary_of(ratios);
  summary.median_first_result_seconds = tools::median(first_results);
  summary.median_single_error = tools::median(single_errors);
  summary.median_double_error = tools::median(double_errors);
  return summary;
}

Summary summarise_best_peer(const Report& report) {
  constexpr std::size_t first_peer = 2;
  std::vector<double> ratios;
  for (const Row& row : report.rows) {
    std::vector<double> times;
    for (std::size_t peer = first_peer; peer < row.results.size(); ++peer) {
      if (const auto seconds = row.results[peer].seconds()) times.push_back(*seconds);
    }
    const std::optional<double> ours = row.results.front().seconds();
    if (ours && !times.empty() && std::ranges::min(times) >= best_peer_seconds)
      ratios.push_back(std::ranges::min(times) / *ours);
  }
  return summary_of(ratios);
}

std::string_view name_of(Status status) {
  constexpr std::array names{"ok", "inaccurate", "wrong", "refused", "failed"};
  return names.at(static_cast<std::size_t>(status));
}

std::string kind_of(const Problem& problem) {
  const Transform& transform = problem.transform;
  if (is_conversion(transform)) return conversion_kind(problem);
  std::string kind =
      fmt::format("{} {}", tools::name_of(transform.precision, tools::precision_names),
                  tools::family_of(transform.kind));
  kind += fused_work(transform);
  if (transform.axes != Axes())
    kind += fmt::format(", axes {}", fmt::join(tools::axes_of(transform), ","));
  if (problem.direction() == Direction::inverse) kind += ", inverse";
  if (transform.placement == Placement::in_place) kind += ", in place";
  if (const auto cap = problem.options.max_scratch_bytes) {
    kind += fmt::format(", scratch {}", tools::format_bytes(*cap));
  }
  return kind;
}

}  // namespace fftsmith::bench
