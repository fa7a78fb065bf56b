#include "generator/emit/draft.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>

#include "generator/codelet/print.hpp"
#include "generator/emit/callbacks.hpp"
#include "generator/emit/casts.hpp"
#include "generator/emit/tables.hpp"
#include "generator/model/scalar.hpp"
#include "kernel_templates.hpp"

namespace fftsmith {
namespace {

/// Each buffer adds to the time of a launch, so a kernel's tables up to this size share one.
constexpr Int small_table_bytes = 64 * kibibyte;

/// The types and template functions of a kernel that can have callbacks.
constexpr std::array fixed_names{
    "real_t",      "pair_t",          "index_t",    "count_t",    "lane_t",           "complex_t",
    "io_t",        "line_t",          "cmul",       "conjugate",  "make_lanes",       "spread",
    "cmul_lanes",  "conjugate_lanes", "zip_low",    "zip_high",   "transpose_halves", "from_pairs",
    "first_pairs", "last_pairs",      "join_lanes", "split_lanes"};

/// A bound on every index that the kernel computes.
Int largest_index(const Problem& problem, Int reach) {
  Int largest = 2 * problem.lines();
  if (!problem.axes.empty())
    largest = std::max(largest, problem.resolved * problem.axes.front().length);
  for (const auto& [side, pitch] :
       {std::pair(&problem.in, &Dim::in), std::pair(&problem.out, &Dim::out)}) {
    Int offset = reach;
    Int position = 0;
    for (const Dim& dim : problem.dims()) {
      offset += std::abs((dim.*pitch).stride) * (dim.length - 1);
      position += (dim.*pitch).position * (dim.length - 1);
    }
    // Links may double a position.
    const Int stride = std::max<Int>(std::abs(side->position_stride.value_or(0)), 1);
    // Padding can take this product past 64 bits; the caps keep it just as far past 32.
    const Int cap = std::numeric_limits<std::int32_t>::max();
    largest = std::max(largest, offset + std::min(2 * position + 1, cap) * std::min(stride, cap));
  }
  if (!problem.filter) return largest;
  Int spectrum = problem.resolved * problem.axes.front().length * problem.filter->stride;
  for (const Dim& loop : problem.loops) spectrum += loop.spectrum * (loop.length - 1);
  return std::max(largest, spectrum);
}

bool needs_double(const Problem& problem) {
  return problem.precision == Precision::float64 ||
         problem.in.type(problem.precision) == Scalar::float64 ||
         problem.out.type(problem.precision) == Scalar::float64;
}

std::string name_of(Buffer buffer) {
  if (buffer == Buffer::scratch) return "scratch";
  if (buffer == Buffer::spectrum) return "spectrum";
  return buffer == Buffer::input ? "input" : "output";
}

}  // namespace

std::string scalar_type(Precision precision) {
  return precision == Precision::float32 ? "float" : "double";
}

std::string stored_type(const Side& side, Int width) {
  if (side.encoding) return memory_type(side.encoding->type, static_cast<int>(width));
  return width == 1 ? "real_t" : width == 2 ? "pair_t" : "lane_t";
}

Draft::Draft(const Problem& problem, const DeviceProfile& profile, Int lanes, Int reach)
    : problem_(problem),
      max_launch_items_(profile.max_launch_items),
      lanes_(lanes),
      wide_(largest_index(problem, reach) >= std::numeric_limits<std::int32_t>::max()) {}

std::string Draft::real(Exact value) const { return literal(value, problem_.precision); }

Parts Draft::parts() const { return lanes_ > 1 ? Parts{"lo", "hi"} : Parts{}; }

std::string Draft::for_lanes(const std::string& function) const {
  return lanes_ > 1 ? function + "_lanes" : function;
}

std::string Draft::spread(const std::string& pair) const {
  return lanes_ > 1 ? "spread(" + pair + ")" : pair;
}

std::string Draft::decoded(const Side& side, Int width, const std::string& stored) {
  if (!side.encoding) return stored;
  const auto [type, bias, rounds] = *side.encoding;
  const double whole = integer_bias(type, bias);
  const std::string value = converted(type, scalar_of(problem_.precision), static_cast<int>(width),
                                      stored, helpers_, defined_, whole);
  return bias == whole ? value : fmt::format("{} - {}", value, real(bias - whole));
}

std::string Draft::encoded(const Side& side, Int width, const std::string& value) {
  if (!side.encoding) return value;
  const auto [type, bias, rounds] = *side.encoding;
  const double whole = integer_bias(type, bias);
  const std::string biased =
      bias == whole ? value : fmt::format("{} + {}", value, real(bias - whole));
  return converted(scalar_of(problem_.precision), type, static_cast<int>(width),
                   rounds ? "rint(" + biased + ")" : biased, helpers_, defined_, whole);
}

void Draft::add_parameter(const std::string& declaration, Argument argument) {
  parameters_.push_back(declaration);
  arguments_.push_back(std::move(argument));
}

void Draft::add_field(const std::string& type, const std::string& name, const std::string& value) {
  fields_.push_back(fmt::format("  {} {};", type, name));
  field_values_.push_back(fmt::format(".{} = {}", name, value));
}

void Draft::add_buffer(const std::string& pointer, const std::string& name, const Side& side,
                       bool imaginary, bool is_unaliased) {
  const argument::Memory memory{side.buffer, imaginary};
  add_parameter(fmt::format("{} {}{}", pointer, is_unaliased ? "restrict " : "", name), memory);
  add_parameter(fmt::format("const long {}_offset", name),
                argument::Offset{memory, side.byte_offset, side.element_bytes(problem_.precision)});
  add_field(pointer, name, side.callback != nullptr ? name : fmt::format("{0} + {0}_offset", name));
}

void Draft::add_local_array(const std::string& type, const std::string& name, Int count,
                            Int element_bytes) {
  local_arrays_.push_back(fmt::format("__local {} {}[{}];", type, name, count));
  local_bytes_ += count * element_bytes;
}

std::string Draft::table(const std::string& name, Table table) {
  if (needs_defining(name)) {
    const std::string type = fmt::format("__global const {}*", table.type);
    if (table.bytes > small_table_bytes) {
      add_parameter(type + " restrict " + name, std::move(table));
      add_field(type, name, name);
    } else {
      add_field(type, name,
                fmt::format("({})(tables + {})", type,
                            append(small_tables_, table) / complex_bytes(problem_.precision)));
    }
  }
  return "io->" + name;
}

std::string Draft::inverse_flag() {
  if (needs_defining("inverse")) {
    add_parameter("const int inverse", argument::Inverse{});
    add_field("int", "inverse", "inverse");
  }
  return "io->inverse";
}

void Draft::add_template(std::string_view text, const Constants& constants) {
  helpers_.blank();
  for (const auto& [name, value] : constants) helpers_.line("#define {} {}", name, value);
  helpers_.blank();
  helpers_.verbatim(text);
}

void Draft::define_for_lines(const std::string& name, const std::string& parameter,
                             const std::string& pair) {
  const std::string heading =
      fmt::format("complex_t {}(const io_t* io, const line_t* place, {})", name, parameter);
  if (lanes_ == 1) return helpers_.function("", heading, {fmt::format("return {};", pair)});
  helpers_.function(
      "", heading,
      {"pair_t pairs[LANES];",
       fmt::format("UNROLL for (int lane = 0; lane < LANES; ++lane, ++place) pairs[lane] = {};",
                   pair),
       "return join_lanes(pairs);"});
}

void Draft::write_types(Writer& out) const {
  const std::string scalar = scalar_type(problem_.precision);
  out.line("typedef {} real_t;", scalar);
  out.line("typedef {}2 pair_t;", scalar);
  out.line("typedef {} index_t;", wide_ ? "long" : "int");
  out.line("typedef {} count_t;", wide_ ? "ulong" : "uint");
  if (lanes_ > 1) {
    out.line("typedef {}{} lane_t;", scalar, lanes_);
    out.line("typedef {}{} complex_t;", scalar, 2 * lanes_);
    out.line("#define LANES {}", lanes_);
  } else {
    out.line("typedef real_t lane_t;");
    out.line("typedef pair_t complex_t;");
  }
  out.blank();
  out.verbatim(templates::complex);
  if (lanes_ > 1) {
    out.blank();
    out.verbatim(templates::wide_vectors);
    out.blank();
    out.verbatim(templates::lanes);
  }
  out.blank();
  out.line("typedef struct {{");
  out.lines(fields_);
  out.line("}} io_t;");
}

std::string Draft::kernel_text(const std::string& name, const StepOutline& outline, Int rows,
                               const Writer& body) const {
  Writer out;
  out.blank();
  if (register_limit_ > 0)
    out.line("#ifndef FFTSMITH_LIMITED  // A required size would override the limit on registers.");
  out.line("__attribute__((reqd_work_group_size({}, 1, 1)))", outline.group_size);
  if (register_limit_ > 0) out.line("#endif");
  {
    const auto kernel =
        out.block("__kernel void {}(\n    {})", name, fmt::join(parameters_, ",\n    "));
    out.lines(local_arrays_);
    // A barrier behind this branch would bring the fault back, so a lone work-item has none.
    if (outline.group_size == 1)
      out.line("if (get_local_id(0) > 0) return;  // pocl 7.1 may run a second work-item.");
    out.line("const count_t group = {}get_group_id(0);",
             rows > 1 ? "(count_t)get_group_id(1) * get_num_groups(0) + " : "");
    if (outline.groups % as_size(rows) != 0) out.line("if (group >= {}) return;", outline.groups);
    out.line("const io_t arguments = {{\n    {}}};", fmt::join(field_values_, ",\n    "));
    out.line("const io_t* io = &arguments;");
    out.verbatim(body.text());
  }
  return out.text();
}

Launch Draft::finish(const Heading& heading, StepOutline outline,
                     const std::vector<std::string>& notes, const Writer& body) {
  if (small_tables_.bytes > 0)
    add_parameter("__global const pair_t* restrict tables", std::move(small_tables_));
  KernelCode code{.name = "fftsmith_" + outline.kernel, .has_barrier = has_barrier_};
  if (register_limit_ > 0)
    code.nvidia_options = fmt::format("-cl-nv-maxrregcount={} -DFFTSMITH_LIMITED", register_limit_);
  outline.kernel.insert(0, heading.prefix);
  outline.reads = name_of(problem_.loaded().buffer);
  outline.writes = name_of(problem_.stored().buffer);
  outline.local_bytes = as_size(local_bytes_);

  const auto groups = static_cast<Int>(outline.groups);
  const auto group_size = static_cast<Int>(outline.group_size);
  const Int rows = ceil_div(groups, max_launch_items_ / group_size);

  Writer comment;
  comment.line("// Written by fftsmith for {}.", heading.title);
  comment.line("// {}", outline.summary);
  comment.line("// Reads {}, writes {}.", outline.reads, outline.writes);
  for (const std::string& note : notes) comment.line("// {}", note);
  comment.line("// Launch: {} of {}, with {} bytes of local memory each.",
               rows > 1 ? fmt::format("{} by {} groups", ceil_div(groups, rows), rows)
                        : counted(groups, "group"),
               counted(group_size, "work-item"), outline.local_bytes);
  if (register_limit_ > 0) comment.line("// Build options for NVIDIA: {}", code.nvidia_options);
  comment.blank();

  const std::string pragma =
      needs_double(problem_) ? "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n" : "";
  std::set<std::string> names = helpers_.functions();
  names.insert(fixed_names.begin(), fixed_names.end());
  const CallbackText callbacks =
      callback_text(problem_.loaded(), problem_.stored(), problem_.precision, names,
                    std::ranges::count(comment.text() + pragma, '\n') + 1);
  code.includes_files = callbacks.includes_files;

  Writer types;
  write_types(types);
  const std::string helpers = pragma + callbacks.text + types.text() + helpers_.text();
  code.text = helpers + kernel_text(code.name, outline, rows, body);
  outline.source = comment.text() + helpers + kernel_text(outline.kernel, outline, rows, body);
  return {std::move(outline), std::move(code), std::move(arguments_), as_size(rows)};
}

}  // namespace fftsmith
