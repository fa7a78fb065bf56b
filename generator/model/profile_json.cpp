#include <array>
#include <nlohmann/json.hpp>
#include <variant>

#include "generator/model/fail.hpp"
#include "generator/model/profile.hpp"

namespace fftsmith {
namespace {

using Json = nlohmann::ordered_json;
using Profile = DeviceProfile;

constexpr const char* format_name = "fftsmith profile";
constexpr int format_version = 1;

struct Field {
  const char* name;
  std::variant<std::string Profile::*, bool Profile::*, Int Profile::*, double Profile::*> member;
  /// Of a number. Within these, no product of the planner's overflows.
  double least = 1;
  double most = 0x1p24;
};

constexpr std::array fields{Field{"name", &Profile::name},
                            Field{"architecture", &Profile::architecture},
                            Field{"has_double", &Profile::has_double},
                            Field{"max_group_size", &Profile::max_group_size, 1, 0x1p16},
                            Field{"max_launch_items", &Profile::max_launch_items, 1, 0x1p62},
                            Field{"local_bytes", &Profile::local_bytes},
                            Field{"max_buffer_bytes", &Profile::max_buffer_bytes, 1, 0x1p62},
                            Field{"max_kernel_length", &Profile::max_kernel_length, 2, 0x1p62},
                            Field{"compute_units", &Profile::compute_units},
                            Field{"warp_size", &Profile::warp_size, 1, 0x1p10},
                            Field{"vector_bytes", &Profile::vector_bytes},
                            Field{"local_is_global", &Profile::local_is_global},
                            Field{"unit_local_bytes", &Profile::unit_local_bytes},
                            Field{"local_bytes_from_cache", &Profile::local_bytes_from_cache, 0},
                            Field{"group_overhead_bytes", &Profile::group_overhead_bytes, 0},
                            Field{"unit_items", &Profile::unit_items},
                            Field{"unit_registers", &Profile::unit_registers, 0x1p10},
                            Field{"item_registers", &Profile::item_registers, 16, 256},
                            Field{"limits_registers", &Profile::limits_registers},
                            Field{"operations_per_cycle", &Profile::operations_per_cycle, 1e-6},
                            Field{"bytes_per_cycle", &Profile::bytes_per_cycle, 1e-6},
                            Field{"double_slowdown", &Profile::double_slowdown, 1e-6},
                            Field{"launch_cycles", &Profile::launch_cycles, 0},
                            Field{"enqueue_cycles", &Profile::enqueue_cycles, 0},
                            Field{"cache_bytes", &Profile::cache_bytes, 0, 0x1p40},
                            Field{"shares_launches", &Profile::shares_launches},
                            Field{"cache_dearness", &Profile::cache_dearness, 0.0625, 1},
                            Field{"handover_cycles", &Profile::handover_cycles, 0},
                            Field{"max_cluster_size", &Profile::max_cluster_size, 1, 16},
                            Field{"cluster_slowdown", &Profile::cluster_slowdown}};

/// Returns what the value should have been, or nothing if it was that.
template <class Value>
std::string read(const Json& value, const Field& field, Value& member) {
  if constexpr (std::is_same_v<Value, std::string>) {
    if (!value.is_string()) return "text";
  } else if constexpr (std::is_same_v<Value, bool>) {
    if (!value.is_boolean()) return "true or false";
  } else if (!(std::is_integral_v<Value> ? value.is_number_integer() : value.is_number()) ||
             value.get<double>() < field.least || value.get<double>() > field.most) {
    return fmt::format("a {}number from {} to {}", std::is_integral_v<Value> ? "whole " : "",
                       static_cast<Value>(field.least), static_cast<Value>(field.most));
  }
  member = value.get<Value>();
  return {};
}

}  // namespace

const char* name_of(Schedule schedule) {
  return std::array{"auto", "cooperative", "lanes"}.at(static_cast<std::size_t>(schedule));
}

DeviceProfile parse_profile(std::string_view text, const std::string& source) {
  const auto require = [&](bool holds, std::string_view name, std::string_view what) {
    if (!holds) fail(ErrorCode::invalid_argument, "in {}, {:?} must be {}", source, name, what);
  };
  // Nothing of a profile lies deeper, and the parser's values are copied by recursion.
  Json object;
  try {
    object = Json::parse(text, [](int depth, auto, auto&) { return depth <= 2; });
  } catch (const Json::exception& error) {
    fail(ErrorCode::invalid_argument, "{} is no JSON object in UTF-8: {}", source, error.what());
  }
  if (!object.is_object()) fail(ErrorCode::invalid_argument, "{} is no JSON object", source);
  require(object["format"] == format_name, "format", format_name);
  require(object["version"] == format_version, "version", "1; a later one needs a newer fftsmith");

  DeviceProfile profile{.name = source};
  for (const Field& field : fields) {
    if (!object.contains(field.name)) continue;
    const std::string wanted =
        std::visit([&](auto member) { return read(object[field.name], field, profile.*member); },
                   field.member);
    require(wanted.empty(), field.name, wanted);
  }
  require(profile.max_launch_items >= profile.max_group_size, "max_launch_items",
          "a group or more");

  const Json schedule = object.value("schedule", Json(name_of(profile.schedule)));
  for (const Schedule one : {Schedule::automatic, Schedule::cooperative, Schedule::lanes}) {
    if (schedule == name_of(one)) profile.schedule = one;
  }
  require(schedule == name_of(profile.schedule), "schedule", "cooperative, lanes or auto");

  const Json costs = object.value("costs", Json::object());
  require(costs.is_object(), "costs", "an object");
  for (const auto& cost : costs.items()) {
    const std::string wanted = read(cost.value(), {"", {}, 1e-9}, profile.costs[cost.key()]);
    require(wanted.empty(), cost.key(), wanted);
  }
  return profile;
}

std::string print_profile(const DeviceProfile& profile) {
  Json object{{"format", format_name}, {"version", format_version}};
  for (const Field& field : fields)
    std::visit([&](auto member) { object[field.name] = profile.*member; }, field.member);
  object["schedule"] = name_of(profile.schedule);
  object["costs"] = profile.costs;
  return object.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace fftsmith
