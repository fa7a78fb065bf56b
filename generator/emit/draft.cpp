#include "generator/emit/draft.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <stdexcept>

#include "generator/emit/index_bounds.hpp"
#include "generator/emit/tables.hpp"
#include "generator/model/geometry.hpp"
#include "generator/model/scalar.hpp"

namespace fftsmith {
namespace {

/// Each buffer adds to the time of a launch, so a kernel's tables up to this size share one.
constexpr Int small_table_bytes = 64 * kibibyte;

constexpr std::array type_names{"real_t",    "pair_t", "index_t", "count_t",  "lane_t",
                                "complex_t", "io_t",   "line_t",  "between_t"};

}  // namespace

std::string name_of(Buffer buffer) {
  if (buffer == Buffer::scratch) return "scratch";
  if (buffer == Buffer::spectrum) return "spectrum";
  return buffer == Buffer::input ? "input" : "output";
}

std::string scalar_type(Precision precision) {
  return precision == Precision::float32 ? "float" : "double";
}

Draft::Draft(const std::vector<const Problem*>& problems, const DeviceProfile& profile, Int lanes,
             Int reach)
    : loaded_(loaded(*problems.front()).side),
      stored_(stored(*problems.back()).side),
      precision_(problems.front()->precision),
      max_launch_items_(profile.max_launch_items),
      lanes_(lanes),
      has_batch_(problems.front()->has_batch()),
      wide_(!is_narrow(problems, problems.front()->members, reach)),
      most_members_(problems.front()->members) {
  if (has_batch_ && wide_)
    most_members_ = max_elements / points_of(problems.front()->dims(), 1) + most_members_;
  while (has_batch_ && !wide_ && is_narrow(problems, 2 * most_members_, reach)) most_members_ *= 2;
  for (const Problem* problem : problems) {
    sides_.insert(sides_.end(), {&loaded(*problem).side, &stored(*problem).side});
    if (problem->filter && problem->filter->callback != nullptr) called_filter_ = &*problem->filter;
  }
  offer("complex");
  offer("vectors");
  offer(fmt::format("vectors{}", lanes));
  if (lanes > 1) use("wide_vectors");
}

bool Draft::is_unaliased(const Side& side) const {
  return !has_callbacks() && std::ranges::count_if(sides_, [&](const Side* other) {
                               return other->shares_memory_with(side);
                             }) == 1;
}

std::string Draft::name_of(const Side& side) const {
  if (side.buffer == Buffer::local) return "between";
  if (&side == &loaded_) return "in";
  const auto is_alike = [&](const Side* other) {
    return other == &side || (other->shares_memory_with(side) && other->format == side.format &&
                              other->type(precision_) == side.type(precision_) &&
                              other->callback == nullptr && side.callback == nullptr);
  };
  if (is_alike(&stored_)) return "out";
  // It is named after the first step to store it.
  const auto step = (std::find_if(sides_.begin() + 1, sides_.end(), is_alike) - sides_.begin()) / 2;
  return step == 0 ? "partial" : fmt::format("partial{}", step + 1);
}

std::string Draft::define_for_lines(const std::string& name, const std::string& parameter,
                                    const std::string& pair) {
  const std::string each = "UNROLL for (int lane = 0; lane < LANES; ++lane, ++place)";
  return define("complex_t", name, "const io_t* io, const line_t* place, " + parameter,
                lanes_ == 1 ? Statements{fmt::format("return {};", pair)}
                            : Statements{"pair_t pairs[LANES];",
                                         fmt::format("{} pairs[lane] = {};", each, pair),
                                         fmt::format("return {}(pairs);", use("join_lanes"))});
}

void Draft::add_macros(const Constants& constants) {
  Writer macros;
  for (const auto& [name, value] : constants) macros.line("#define {} {}", name, value);
  declare(macros.text());
}

void Draft::add_template(std::string_view stem, const Constants& constants) {
  add_macros(constants);
  declare(std::string(template_text(stem)));
}

void Draft::add_parameter(const std::string& declaration, Argument argument) {
  if (std::ranges::count(parameters_, declaration) > 0) return;
  parameters_.push_back(declaration);
  arguments_.push_back(std::move(argument));
}

void Draft::add_field(const std::string& type, const std::string& name, const std::string& value) {
  const std::string field = fmt::format("  {} {};", type, name);
  const std::string start = fmt::format(".{} = {}", name, value);
  if (const auto known = std::ranges::find(fields_, field); known != fields_.end()) {
    // Otherwise one of them would read the other's memory.
    if (field_values_[as_size(known - fields_.begin())] != start)
      throw std::logic_error(fmt::format("a kernel has two fields called {}", name));
    return;
  }
  field_names_.insert(name);
  fields_.push_back(field);
  field_values_.push_back(start);
}

void Draft::add_line_member(const std::string& name) {
  if (std::ranges::count(line_members_, name) == 0) line_members_.push_back(name);
}

void Draft::add_local_array(const std::string& type, const std::string& name, Int count,
                            Int element_bytes) {
  LocalArray& array = local_arrays_[name];
  if (const Int bytes = count * element_bytes; bytes > array.bytes)
    array = {type, std::to_string(count), bytes};
}

void Draft::form_clusters(Int size) {
  cluster_size_ = size;
  offer("cluster");
  add_macros({{"CLUSTER_SIZE", size}});
}

void Draft::add_cluster_array(const std::string& type, const std::string& name, Int count,
                              Int element_bytes) {
  declare(fmt::format("typedef {} between_t;\n#define BETWEEN {}\n", type, count));
  local_arrays_[name] = {type, use("cluster_share") + "(BETWEEN)",
                         ceil_div(count, cluster_size_) * element_bytes};
}

void Draft::add_counters() {
  has_counters_ = true;
  add_parameter("volatile __global uint* counters", argument::Counters{});
  add_field("volatile __global uint*", "counters", "counters");
  add_local_array("uint", "drawn", 1, 4);
}

std::string Draft::table(const std::string& name, Table table) {
  // Equal tables of two names stay two, or a compiler keeps the entries in registers between them.
  std::string& field = tables_[name + table.key];
  if (!field.empty()) return "io->" + field;
  field = fresh_name(name, field_names_);
  const std::string type = fmt::format("__global const {}*", table.type);
  if (table.bytes > small_table_bytes && function_space_.empty()) {
    add_parameter(type + " restrict " + field, std::move(table));
    add_field(type, field, field);
  } else {
    const Int start = append(small_tables_, table) / complex_bytes(precision_);
    add_field(type, field, fmt::format("({})(tables + {})", type, start));
  }
  return "io->" + field;
}

std::string Draft::inverse_flag() {
  add_parameter("const int inverse", argument::Inverse{});
  add_field("int", "inverse", "inverse");
  return "io->inverse";
}

std::string Draft::for_all_members(Int count) {
  if (!has_batch_) return std::to_string(count);
  add_field("count_t", "members", "members");
  return Sum().add("io->members", count).text();
}

std::vector<std::string> Draft::digits_of(const std::string& number, const std::vector<Dim>& dims) {
  std::vector<std::string> digits;
  std::string rest = number;
  Int below = 1;
  for (const Dim& dim : dims) {
    if (&dim == &dims.back() || !dim.is_batch()) {
      digits.push_back(digit_of(rest, below, dim.length, &dim == &dims.back()));
      below *= dim.length;
    } else {
      const std::string run = for_all_members(dim.per_member);
      rest = digit_of(rest, std::exchange(below, 1), 0, true);
      digits.push_back(fmt::format("{} % ({})", rest, run));
      rest += fmt::format(" / ({})", run);
    }
  }
  return digits;
}

std::string Draft::barrier(bool fences_memory) {
  has_barrier_ = true;
  return fmt::format("barrier(CLK_LOCAL_MEM_FENCE{});",
                     fences_memory ? " | CLK_GLOBAL_MEM_FENCE" : "");
}

std::string Draft::pragma() const {
  const bool needs_double = precision_ == Precision::float64 ||
                            loaded_.type(precision_) == Scalar::float64 ||
                            stored_.type(precision_) == Scalar::float64;
  return needs_double ? "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n" : "";
}

std::string Draft::io_text() const {
  return fmt::format("const io_t io = {{\n    {}}};", fmt::join(field_values_, ",\n    "));
}

Draft::Pieces Draft::pieces() const {
  return {pragma() + types() + text(), io_text(), local_arrays_, small_tables_};
}

std::string Draft::types() const {
  Writer out;
  const std::string scalar = scalar_type(precision_);
  out.line("typedef {} real_t;", scalar);
  out.line("typedef {}2 pair_t;", scalar);
  out.line("typedef {} index_t;", wide_ ? "long" : "int");
  out.line("typedef {} count_t;", wide_ ? "ulong" : "uint");
  if (lanes_ > 1) {
    out.line("typedef {}{} lane_t;", scalar, lanes_);
    out.line("typedef {} complex_t;  // A value of each lane: real parts, then imaginary.",
             lanes_ > 8 ? "struct { lane_t lo, hi; }" : fmt::format("{}{}", scalar, 2 * lanes_));
    out.line("#define LANES {}", lanes_);
  } else {
    out.line("typedef real_t lane_t;\ntypedef pair_t complex_t;");
  }
  out.line("#define INLINE static inline __attribute__((always_inline))");
  out.line("#ifndef BODY  // Rusticl is best left to inline it.\n#define BODY INLINE\n#endif");
  out.line("#define UNROLL _Pragma(\"unroll\")");
  out.line("#define NO_UNROLL {}", unrolls_all_
                                       ? "UNROLL  // So that private arrays stay in registers."
                                       : "_Pragma(\"unroll 1\")");
  out.line("\ntypedef struct {{\n{}\n}} io_t;", fmt::join(fields_, "\n"));
  if (!line_members_.empty())
    out.line("\ntypedef struct {{\n  index_t {};\n}} line_t;", fmt::join(line_members_, ", "));
  return out.text();
}

std::string Draft::kernel_text(const std::string& name, const StepOutline& outline, bool has_rows,
                               const Statements& calls) const {
  Writer out;
  out.blank();
  if (register_limit_ > 0)
    out.line("#ifndef FFTSMITH_LIMITED  // A required size would override the limit on registers.");
  out.line("__attribute__((reqd_work_group_size({}, 1, 1)))", outline.group_size);
  if (register_limit_ > 0) out.line("#endif");
  {
    const auto kernel =
        out.block("__kernel void {}(\n    {})", name, fmt::join(parameters_, ",\n    "));
    for (const auto& [array_name, array] : local_arrays_)
      out.line("__local {} {}[{}];", array.type, array_name, array.count);
    // A barrier behind this branch would bring the fault back, so a lone work-item has none.
    if (outline.group_size == 1)
      out.line("if (get_local_id(0) > 0) return;  // pocl 7.1 may run a second work-item.");
    if (!has_counters_) {
      std::string number = "get_group_id(0)";
      if (has_rows)
        number.insert(0, "first_group + (count_t)get_group_id(1) * get_num_groups(0) + ");
      if (cluster_size_ > 1) number = (has_rows ? "(" + number + ")" : number) + " / CLUSTER_SIZE";
      out.line("const count_t group = {};", number);
    }
    if (has_barrier_)
      out.line("#ifdef FFTSMITH_IDLES  // pocl miscompiles a return ahead of barriers.");
    out.line("if (members == 0) return;");
    if (has_barrier_) out.line("#endif");
    if (lanes_ > 1) {
      out.line(
          "// Unless the stack holds an aligned variable, spilled vectors may straddle cache "
          "lines.");
      out.line("volatile int aligned __attribute__((aligned(64))) = 0;");
    }
    out.verbatim(io_text());
    out.lines(calls);
  }
  return out.text();
}

Launch Draft::finish(const Heading& heading, StepOutline outline, GroupCount groups,
                     const Statements& notes, const Statements& calls) {
  const auto group_size = static_cast<Int>(outline.group_size);
  const Int most_in_a_row =
      std::max<Int>(max_launch_items_ / group_size / cluster_size_, 1) * cluster_size_;
  const bool has_rows = !has_counters_ && (wide_ || groups(most_members_) > most_in_a_row);
  add_parameter("const long members", argument::Members{});
  if (has_rows) add_parameter("const long first_group", argument::FirstGroup{});
  if (small_tables_.bytes > 0)
    add_parameter("__global const pair_t* restrict tables", std::move(small_tables_));
  KernelCode code{.name = "fftsmith_" + outline.kernel,
                  .has_barrier = has_barrier_,
                  .register_limit = register_limit_,
                  .cluster_size = cluster_size_};
  if (register_limit_ > 0)
    code.nvidia_options = fmt::format("-cl-nv-maxrregcount={} -DFFTSMITH_LIMITED", register_limit_);
  if (has_counters_ || cluster_size_ > 1)
    code.nvidia_options += register_limit_ > 0 ? " -DFFTSMITH_PTX" : "-DFFTSMITH_PTX";
  outline.kernel.insert(0, heading.prefix);
  outline.reads = fftsmith::name_of(loaded_.buffer);
  outline.writes = fftsmith::name_of(stored_.buffer);
  for (const auto& [name, array] : local_arrays_) outline.local_bytes += as_size(array.bytes);

  Writer comment;
  comment.line("// Written by fftsmith for {}.", heading.title);
  comment.line("// {}", outline.summary);
  comment.line("// Reads {}, writes {}.", outline.reads, outline.writes);
  for (const std::string& note : notes) comment.line("// {}", note);
  comment.line("// A group has {} and {} bytes of local memory.", counted(group_size, "work-item"),
               outline.local_bytes);
  if (cluster_size_ > 1)
    comment.line("// With FFTSMITH_PTX, CUDA must launch it in clusters of {}.", cluster_size_);
  if (!code.nvidia_options.empty())
    comment.line("// Build options for NVIDIA: {}", code.nvidia_options);
  comment.blank();

  std::set<std::string> own_names = names();
  own_names.insert(type_names.begin(), type_names.end());
  const CallbackText callbacks =
      callback_text(loaded_, stored_, called_filter_, precision_, own_names,
                    std::ranges::count(comment.text() + pragma(), '\n') + 1);
  code.includes_files = callbacks.includes_files;

  const std::string helpers = pragma() + callbacks.text + preamble_ + types() + text();
  code.text = helpers + kernel_text(code.name, outline, has_rows, calls);
  outline.source = comment.text() + helpers + kernel_text(outline.kernel, outline, has_rows, calls);
  return {std::move(outline), std::move(code), std::move(arguments_),
          std::move(groups),  most_members_,   most_in_a_row};
}

}  // namespace fftsmith
