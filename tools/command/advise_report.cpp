#include "tools/command/advise_report.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <functional>

#include "tools/common/json.hpp"
#include "tools/common/problem.hpp"
#include "tools/common/text.hpp"

namespace fftsmith::tools {
namespace {

/// As `check --kinds` takes it: "real", "dct2".
std::string kind_of(const Advice& advice) {
  std::string kind = lowercase(family_of(advice.transform.kind));
  std::erase(kind, '-');
  return kind;
}

std::string direction_of(const Advice& advice) {
  return std::string(name_of(advice.direction, direction_names));
}

std::string precision_of(const Advice& advice) {
  return std::string(name_of(advice.transform.precision, precision_names));
}

bool is_in_place(const Advice& advice) { return advice.transform.placement == Placement::in_place; }

std::string format_seconds(double seconds) {
  for (const auto& [unit, factor] : {std::pair("ns", 1e9), {"us", 1e6}, {"ms", 1e3}}) {
    if (seconds * factor < 999.5) return fmt::format("{:.3g} {}", seconds * factor, unit);
  }
  return fmt::format("{:.2f} s", seconds);
}

struct Column {
  std::string heading;
  std::function<std::string(const Advice&)> cell;
};

/// The columns that both tables end with.
void add_costs(std::vector<Column>& columns, const Advice& first) {
  columns.insert(columns.end(),
                 {{"kernels", [](const Advice& a) { return std::to_string(a.kernels); }},
                  {"scratch", [](const Advice& a) { return format_bytes(a.scratch_bytes); }},
                  {"memory", [](const Advice& a) { return format_bytes(a.memory_bytes); }}});
  if (first.max_batch)
    columns.push_back({"max batch", [](const Advice& a) { return std::to_string(*a.max_batch); }});
  if (!first.timing) return;
  columns.insert(
      columns.end(),
      {{"bake", [](const Advice& a) { return format_seconds(a.timing->bake_seconds); }},
       {"a transform", [](const Advice& a) { return format_seconds(a.timing->seconds); }}});
}

void print_table(std::vector<Column> columns, const std::vector<Advice>& rows) {
  add_costs(columns, rows.front());
  std::vector<std::vector<std::string>> lines(rows.size() + 1);
  for (const Column& column : columns) {
    std::vector<std::string> cells{column.heading};
    for (const Advice& row : rows) cells.push_back(column.cell(row));
    const std::size_t width = std::ranges::max(cells, {}, &std::string::size).size();
    for (std::size_t i = 0; i < lines.size(); ++i)
      lines[i].push_back(fmt::format("{:>{}}", cells[i], width));
  }
  for (const auto& line : lines) fmt::print("{}\n", fmt::join(line, "  "));
}

}  // namespace

void print_sizes(const std::vector<Advice>& sizes, const Transform& given) {
  const auto points = [](const Transform& of) {
    return static_cast<double>(checked_product(of.shape));
  };
  std::vector<Column> columns{
      {"shape", [](const Advice& a) { return format_shape(a.transform.shape); }},
      {"points", [&](const Advice& a) {
         return fmt::format("{:+.1f}%", 100 * (points(a.transform) / points(given) - 1));
       }}};
  if (sizes.front().estimated_speedup) {
    columns.push_back({"est. speedup", [](const Advice& a) {
                         return fmt::format("{:.2f}x", *a.estimated_speedup);
                       }});
  }
  print_table(std::move(columns), sizes);
}

void print_variants(const std::vector<Advice>& variants) {
  print_table({{"precision", precision_of},
               {"kind", kind_of},
               {"direction", direction_of},
               {"in place", [](const Advice& a) { return is_in_place(a) ? "yes" : "no"; }},
               {"batch", [](const Advice& a) { return std::to_string(a.transform.batch); }}},
              variants);
}

void print_advice_json(const std::vector<Advice>& list) {
  Json objects = Json::array();
  for (const Advice& advice : list) {
    const std::optional<Advice::Timing>& timing = advice.timing;
    objects.push_back({{"shape", advice.transform.shape},
                       {"batch", advice.transform.batch},
                       {"kind", kind_of(advice)},
                       {"direction", direction_of(advice)},
                       {"precision", precision_of(advice)},
                       {"in_place", is_in_place(advice)},
                       {"kernels", advice.kernels},
                       {"scratch_bytes", advice.scratch_bytes},
                       {"memory_bytes", advice.memory_bytes},
                       {"estimated_speedup", or_null(advice.estimated_speedup)},
                       {"max_batch", or_null(advice.max_batch)},
                       {"bake_seconds", timing ? Json(timing->bake_seconds) : Json()},
                       {"seconds", timing ? Json(timing->seconds) : Json()}});
  }
  fmt::print("{}", format_json(objects));
}

}  // namespace fftsmith::tools
