#include "tools/bench/results.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "tools/bench/geometry.hpp"
#include "tools/verify/dft.hpp"
#include "tools/verify/geometry.hpp"

namespace fftsmith::bench {
namespace {

std::optional<double> time_over(const Result& result, const Result& base) {
  if (!result.seconds() || !base.seconds()) return std::nullopt;
  return *result.seconds() / *base.seconds();
}

bool belongs(const Transform& transform, Subset subset) {
  const bool smooth_complex = transform.kind == Kind::complex &&
                              std::ranges::all_of(Geometry(transform).lengths, is_smooth);
  return subset == Subset::all || smooth_complex == (subset == Subset::smooth_complex);
}

std::string family_of(Kind kind) {
  if (!verify::is_real_to_real(kind)) return kind == Kind::complex ? "complex" : "real";
  return fmt::format("{}-{}{}", kind < Kind::dst1 ? "DCT" : "DST",
                     tools::name_of(kind, tools::dct_names),
                     tools::name_of(kind, tools::dst_names));
}

}  // namespace

std::optional<double> Result::seconds() const { return median(samples); }

std::optional<double> Row::ratio(std::size_t library) const {
  return time_over(results[library], results.front());
}

std::optional<double> Report::cost_of_cap(const Row& row) const {
  if (!row.problem.options.max_scratch_bytes) return std::nullopt;
  tools::Problem uncapped = row.problem;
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
    if (!belongs(row.problem.transform, subset) || !result.seconds()) continue;
    if (const auto ratio = row.ratio(library)) ratios.push_back(*ratio);
    first_results.push_back(result.first_result_seconds.value());
    const bool single = row.problem.transform.precision == Precision::float32;
    (single ? single_errors : double_errors).push_back(result.error.value());
  }
  return {.rows = ratios.size(),
          .mean_ratio = geometric_mean(ratios),
          .lowest_ratio = ratios.empty() ? std::nullopt : std::optional(std::ranges::min(ratios)),
          .median_first_result_seconds = median(first_results),
          .median_single_error = median(single_errors),
          .median_double_error = median(double_errors)};
}

bool is_smooth(std::size_t length) {
  return length == 1 || verify::prime_factors(length).back() <= 13;
}

std::optional<double> median(std::vector<double> values) {
  if (values.empty()) return std::nullopt;
  std::ranges::sort(values);
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

std::optional<double> geometric_mean(const std::vector<double>& values) {
  if (values.empty()) return std::nullopt;
  double sum = 0;
  for (const double value : values) sum += std::log(value);
  return std::exp(sum / static_cast<double>(values.size()));
}

std::string_view name_of(Status status) {
  constexpr std::array names{"ok", "inaccurate", "wrong", "refused", "failed"};
  return names.at(static_cast<std::size_t>(status));
}

std::string kind_of(const tools::Problem& problem) {
  const Transform& transform = problem.transform;
  std::string kind =
      fmt::format("{} {}", tools::name_of(transform.precision, tools::precision_names),
                  family_of(transform.kind));
  if (transform.axes) kind += fmt::format(", axes {}", fmt::join(*transform.axes, ","));
  if (problem.direction == Direction::inverse) kind += ", inverse";
  if (transform.placement == Placement::in_place) kind += ", in place";
  if (const auto cap = problem.options.max_scratch_bytes) {
    kind += fmt::format(", scratch {}", tools::format_bytes(*cap));
  }
  return kind;
}

}  // namespace fftsmith::bench
