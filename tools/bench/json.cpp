#include "tools/common/json.hpp"
#include "tools/bench/results.hpp"

namespace fftsmith::bench {
namespace {

using tools::Json;
using tools::or_null;

Json result_json(const Row& row, std::size_t library) {
  const Result& result = row.results[library];
  return {{"status", name_of(result.status)},
          {"message", result.message},
          {"seconds", or_null(result.seconds())},
          {"bytes_per_second", or_null(row.bytes_per_second(library))},
          {"time_over_fftsmith", or_null(row.ratio(library))},
          {"first_result_seconds", or_null(result.first_result_seconds)},
          {"error", or_null(result.error)},
          {"samples", result.samples}};
}

Json growth_json(const std::optional<Growth>& growth) {
  if (!growth) return {};
  return {{"time", growth->time}, {"n_log_n", growth->n_log_n}, {"memory", growth->memory}};
}

Json row_json(const Report& report, const Row& row) {
  const Transform& transform = row.problem.transform;
  const Operands sides = operands(transform);
  Json results = Json::object();
  for (std::size_t library = 0; library < report.libraries.size(); ++library) {
    results[report.libraries[library].name] = result_json(row, library);
  }
  return {{"shape", transform.shape},
          {"description", kind_of(row.problem)},
          {"batch", transform.batch},
          {"arguments", to_arguments(row.problem)},
          {"input_bytes", packed_bytes(sides.input, transform.batch)},
          {"output_bytes", packed_bytes(sides.output, transform.batch)},
          {"error_bound", row.error_bound},
          {"time_over_uncapped", or_null(report.cost_of_cap(row))},
          {"seconds_with_events", or_null(row.seconds_with_events)},
          {"scratch_bytes", row.memory ? Json(row.memory->scratch_bytes) : Json()},
          {"table_bytes", row.memory ? Json(row.memory->table_bytes) : Json()},
          {"growth", growth_json(report.growth(row))},
          {"results", results}};
}

Json ratios_json(const Summary& summary) {
  return {{"rows", summary.rows},
          {"mean_time_over_fftsmith", or_null(summary.mean_ratio)},
          {"lowest_time_over_fftsmith", or_null(summary.lowest_ratio)}};
}

Json summary_json(const Report& report, Subset subset) {
  Json summaries = Json::object();
  for (std::size_t library = 0; library < report.libraries.size(); ++library) {
    const Summary summary = summarise(report, library, subset);
    Json& json = summaries[report.libraries[library].name] = ratios_json(summary);
    json["median_first_result_seconds"] = or_null(summary.median_first_result_seconds);
    json["median_single_error"] = or_null(summary.median_single_error);
    json["median_double_error"] = or_null(summary.median_double_error);
  }
  return summaries;
}

}  // namespace

std::string to_json(const Report& report) {
  Json libraries = Json::array();
  for (const auto& [name, version] : report.libraries) {
    libraries.push_back({{"name", name}, {"version", version}});
  }
  Json rows = Json::array();
  for (const Row& row : report.rows) rows.push_back(row_json(report, row));
  const tools::DeviceInfo& device = report.device;
  const Json json{{"device",
                   {{"name", device.name},
                    {"type", device.type},
                    {"platform", device.platform},
                    {"driver", device.driver},
                    {"compute_units", device.compute_units}}},
                  {"libraries", libraries},
                  {"rows", rows},
                  {"summary",
                   {{"all", summary_json(report, Subset::all)},
                    {"smooth_complex", summary_json(report, Subset::smooth_complex)},
                    {"others", summary_json(report, Subset::others)},
                    {"short", summary_json(report, Subset::short_rows)},
                    {"long", summary_json(report, Subset::long_rows)}}},
                  {"best_peer", ratios_json(summarise_best_peer(report))}};
  return tools::format_json(json);
}

}  // namespace fftsmith::bench
