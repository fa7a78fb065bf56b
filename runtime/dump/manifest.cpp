// A program as files. docs/kernels.md has the manifest's format.

#include <algorithm>
#include <nlohmann/json.hpp>

#include "generator/emit/casts.hpp"
#include "generator/emit/prefix.hpp"
#include "generator/emit/tables.hpp"
#include "generator/model/fail.hpp"
#include "generator/model/tokens.hpp"
#include "generator/program.hpp"
#include "runtime/bake/device_profile.hpp"
#include "runtime/driver/driver.hpp"
#include "runtime/dump/dump.hpp"

namespace fftsmith::detail {
namespace {

using Json = nlohmann::ordered_json;

Json number(const char* type, Int value) { return {{"type", type}, {"value", value}}; }

/// The buffers that some launches call their input and output.
struct Sides {
  std::string input;
  std::string output;
  bool is_inverse = false;
};

class Dumper {
 public:
  Dumper(const Program& program, const Transform& transform, const std::string& prefix)
      : program_(program), transform_(transform), prefix_(prefix.empty() ? "" : prefix + "_") {}

  Dump run() {
    const Geometry& geometry = program_.geometry;
    const LaunchList& first = program_.lists.front();
    const bool in_place = transform_.placement == Placement::in_place;
    add_side("input", geometry.input, in_place ? geometry.output : geometry.input);
    if (!in_place) add_side("output", geometry.output, geometry.output);
    if (geometry.filter) add_side("filter", *geometry.filter, *geometry.filter);
    add_own("scratch", "work", static_cast<Int>(first.outline.scratch_bytes));
    add_own("spectrum", "work", static_cast<Int>(first.outline.spectrum_bytes));
    for (const auto& [name, type] : program_.parameters)
      parameters_.push_back({{"name", name}, {"type", type ? memory_type(*type) : "buffer"}});

    if (geometry.filter) add_run("filter", program_.lists.back(), 1, {"filter", ""});
    for (const Direction direction : first.directions) {
      const bool is_inverse = direction == Direction::inverse;
      add_run(is_inverse ? "inverse" : "forward", first, program_.by_members.batch(),
              {"input", "output", is_inverse});
    }
    const Json whole{{"format", "fftsmith manifest"},
                     {"version", 1},
                     {"transform", title_of(transform_, geometry)},
                     {"batch", geometry.batch()},
                     {"device", first.outline.device},
                     {"shares_launches", program_.shares_launches},
                     {"kernels", kernels_},
                     {"buffers", buffers_},
                     {"parameters", parameters_},
                     {"setup", setup_},
                     {"runs", runs_}};
    dump_.manifest = {prefix_ + "manifest.json",
                      whole.dump(1, ' ', false, Json::error_handler_t::replace) + "\n"};
    return std::move(dump_);
  }

 private:
  /// In place, one buffer holds two arrays.
  void add_side(const std::string& name, const Array& one, const Array& other) {
    const Int origin =
        round_up(-std::min(one.lowest * one.element_bytes, other.lowest * other.element_bytes),
                 std::max(one.element_bytes, other.element_bytes));
    for (const char* plane : {"", "_imag"}) {
      buffers_[name + plane] = {{"kind", "given"},
                                {"bytes", origin + std::max(one.end_byte(), other.end_byte())},
                                {"origin", origin}};
      if (one.format != Format::planar) break;
    }
  }

  void add_own(const std::string& name, const char* kind, Int bytes) {
    if (bytes > 0) buffers_[name] = {{"kind", kind}, {"bytes", bytes}};
  }

  std::string add_table(const Table& table) {
    const auto [known, is_new] =
        tables_.try_emplace({table.key, table.type}, fmt::format("table{}", tables_.size() + 1));
    const std::string& name = known->second;
    if (!is_new) return name;
    if (table.on_device) {
      add_own(name, "work", table.bytes);
      const LaunchList list{{}, program_.table_launches.at(table.key)};
      const Table one =
          complex_table("one", 1, transform_.precision, [](Int) { return ExactComplex{1}; });
      add_launches(setup_, list, 1, {add_table(one), name});
    } else {
      add_own(name, "table", table.bytes);
      const std::vector<std::byte> bytes = table.fill();
      dump_.tables.push_back(
          {prefix_ + name + ".bin", {reinterpret_cast<const char*>(bytes.data()), bytes.size()}});
      buffers_[name]["file"] = dump_.tables.back().name;
    }
    return name;
  }

  std::string add_kernel(const Launch& launch) {
    const std::string& own = launch.outline.kernel;
    std::string name = prefix_ + own;
    if (kernels_.contains(name)) return name;
    // Its helpers, as in a_step1x_fft_24, must not get the name of the kernel a_step1_fft_24.
    const std::string step = own.substr(0, own.find('_')) + "x_";
    dump_.kernels.push_back(
        {name + ".cl", prefix_.empty()
                           ? launch.outline.source
                           : with_prefix(launch.outline.source, prefix_ + step, {{own, name}})});
    Json by_platform = Json::object();
    for (const driver::DriverTraits& traits : driver::opencl_drivers())
      by_platform[traits.platform] = driver::build_options(traits, launch.code);
    kernels_[name] = {{"file", dump_.kernels.back().name},
                      {"options", "-w"},
                      {"options_by_platform", by_platform}};
    return name;
  }

  [[nodiscard]] std::string buffer_of(argument::Memory memory, const Sides& sides) const {
    const std::string name = memory.buffer == Buffer::scratch    ? "scratch"
                             : memory.buffer == Buffer::spectrum ? "spectrum"
                             : memory.buffer == Buffer::input    ? sides.input
                                                                 : sides.output;
    return name + (memory.imaginary ? "_imag" : "");
  }

  Json argument_of(const Argument& argument, const LaunchList& list, const Piece& piece,
                   const Sides& sides) {
    const auto buffer = [&](const std::string& name) {
      return Json{{"buffer", buffers_.contains(name) ? Json(name) : Json()}};
    };
    if (const auto* memory = std::get_if<argument::Memory>(&argument))
      return buffer(buffer_of(*memory, sides));
    if (const auto* table = std::get_if<Table>(&argument)) return buffer(add_table(*table));
    if (const auto* parameter = std::get_if<CallbackParameter>(&argument))
      return {{"parameter", parameter->name}};
    if (const auto* offset = std::get_if<argument::Offset>(&argument)) {
      const Int origin =
          buffers_.value(buffer_of(offset->memory, sides), Json::object()).value("origin", Int{0});
      return number(
          "long", (origin + program_.byte_of(*offset, list, piece.first)) / offset->element_bytes);
    }
    if (std::holds_alternative<argument::Counters>(argument)) {
      add_own("counters", "zeros", SharedLaunch::counter_bytes);
      return buffer("counters");
    }
    if (std::holds_alternative<argument::Inverse>(argument))
      return number("int", sides.is_inverse ? 1 : 0);
    if (const std::optional<Int> count = piece.count_for(argument)) return number("long", *count);
    fail(ErrorCode::invalid_transform, "a dump takes no load_callback or store_callback");
  }

  void add_launches(Json& launches, const LaunchList& list, Int members, const Sides& sides) {
    for (Int first = 0; first < members; first += list.piece) {
      for (const Launch& launch : list.launches) {
        const Int count = std::min(list.piece, members - first);
        const Int groups = launch.groups(count);
        const auto group_size = static_cast<Int>(launch.outline.group_size);
        for (const auto& [first_group, in_a_row, rows] : launch.grids(groups)) {
          if (in_a_row == 0) continue;
          Json arguments = Json::array();
          for (const Argument& argument : launch.arguments)
            arguments.push_back(
                argument_of(argument, list, {first, count, groups, first_group}, sides));
          launches.push_back({{"kernel", add_kernel(launch)},
                              {"global_size", {in_a_row * group_size, rows}},
                              {"local_size", {group_size, 1}},
                              {"arguments", arguments}});
        }
      }
    }
  }

  void add_run(const char* name, const LaunchList& list, Int members, const Sides& sides) {
    add_launches(runs_[name] = Json::array(), list, members, sides);
  }

  const Program& program_;
  const Transform& transform_;
  std::string prefix_;
  Dump dump_;
  std::map<std::pair<std::string, std::string>, std::string> tables_;
  Json kernels_ = Json::object(), buffers_ = Json::object(), runs_ = Json::object();
  Json parameters_ = Json::array(), setup_ = Json::array();
};

}  // namespace

Dump dump(Borrowed<cl_device_id> device, const Transform& transform, const Options& options,
          const std::string& prefix) {
  if (!prefix.empty() && !is_identifier(prefix))
    fail(ErrorCode::invalid_argument, "the prefix {:?} is not an identifier", prefix);
  DeviceProfile profile = device.get() != nullptr
                              ? profile_for(device.get(), options)
                              : apply_options(named_profile(options.profile), options);
  // OpenCL launches no clusters, though a profile that was fitted through CUDA has them.
  profile.max_cluster_size = 1;
  return Dumper(generate(transform, profile, options), transform, prefix).run();
}

}  // namespace fftsmith::detail
