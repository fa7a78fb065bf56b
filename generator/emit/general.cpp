#include "generator/emit/general.hpp"

#include <algorithm>
#include <map>
#include <mutex>
#include <tuple>

#include "generator/emit/casts.hpp"
#include "generator/emit/draft.hpp"
#include "generator/emit/summary.hpp"
#include "generator/model/format.hpp"
#include "generator/model/geometry.hpp"
#include "generator/model/scalar.hpp"

namespace fftsmith {
namespace {

/// Of a `line_t`.
constexpr Int place_bytes = 48;
/// What a work-item has under way at once, unless the build is compact.
constexpr Int points_in_flight = 8;

/// Every side has two planes, which are one buffer unless it is planar. Offsets count scalars.
void add_side(Draft& draft, const Port& port) {
  const Side& side = port.side;
  const std::string pointer = port.stores ? "__global real_t*" : "__global const real_t*";
  for (const bool is_second : {false, true}) {
    const std::string name = format("{}{}", port.stores ? "out" : "in", is_second ? "_imag" : "");
    const argument::Memory memory{side.buffer, is_second && side.format == Format::planar};
    draft.add_parameter(format("{} {}", pointer, name), memory);
    draft.add_parameter(format("const long {}_offset", name),
                        argument::Offset{memory, side.byte_offset,
                                         scalar_bytes(side.type(port.problem.precision))});
    draft.add_field(pointer, name, name);
    draft.add_field("long", name + "_offset", name + "_offset");
  }
}

/// A step that has no use for a spectrum is given another buffer in its place.
void add_tables(Draft& draft, const GeneralKernel& step) {
  const Problem& problem = step.problem;
  auto [job, tables] = job_of(step);
  Table chirp = tables;
  if (problem.filter && problem.filter->chirp) {
    const ChirpFilter filter = *problem.filter->chirp;
    const Int size = problem.resolved * problem.axes.front().length;
    chirp = {.key = format("natural chirp spectrum {} {} {} {}", filter.length, filter.inputs,
                           filter.outputs, size),
             .type = "pair_t",
             .bytes = size * complex_bytes(problem.precision),
             .fill = {},
             .on_device = ChirpSpectrum{filter, size, problem.precision, step.build.is_compact}};
  }
  draft.begin_with(
      "#ifdef FFTSMITH_CUDA  // It passes no constant memory to a kernel.\n"
      "#define JOB __global const\n#else\n#define JOB __constant\n#endif\n");
  const std::string pairs = "__global const pair_t*";
  const argument::Memory spectrum{Buffer::spectrum, false};
  draft.add_parameter(pairs + " spectrum", spectrum);
  draft.add_parameter("const long spectrum_offset",
                      argument::Offset{spectrum, 0, complex_bytes(problem.precision)});
  draft.add_parameter(pairs + " chirp_spectrum", std::move(chirp));
  draft.add_parameter(pairs + " tables", std::move(tables));
  draft.add_parameter("JOB job_t* job", std::move(job));
  draft.add_field(pairs, "spectrum", "spectrum + spectrum_offset");
  draft.add_field(pairs, "chirp_spectrum", "chirp_spectrum");
  draft.add_field(pairs, "tables", "tables");
  draft.add_field("JOB struct job*", "job", "job");
  draft.add_field("count_t", "members", "members");
  draft.inverse_flag();
}

/// The storage types that the kernel knows beside its own. Most problems need none, and some
/// devices have no doubles.
std::vector<Scalar> other_types(const Problem& problem) {
  if (!problem.in.encoding && !problem.out.encoding) return {};
  using enum Scalar;
  std::vector<Scalar> types{int8,   uint8, int16,  uint16,  int32,
                            uint32, int64, uint64, float16, bfloat16};
  if (problem.precision == Precision::float64) {
    types.push_back(float32);
  } else if (problem.in.type(problem.precision) == float64 ||
             problem.out.type(problem.precision) == float64) {
    types.push_back(float64);
  }
  return types;
}

void define_scalar_accesses(Draft& draft, const Problem& problem) {
  const Scalar real = scalar_of(problem.precision);
  Statements reads;
  Statements writes;
  for (const Scalar type : other_types(problem)) {
    const std::string stored = format("((__global {}*)memory)[at]", memory_type(type));
    std::string read = converted(type, real, 1, stored, draft);
    std::string value = is_unsigned(type) ? "v + bias" : "v";
    if (is_integer(type)) value = rounded(real, 1, value, draft);
    if (is_unsigned(type) && scalar_bytes(type) >= 4) {
      read = converted(type, real, stored, draft, "side->whole_bias");
      value = converted(real, type, value, draft, "side->whole_bias");
    } else {
      value = converted(real, type, 1, value, draft);
    }
    const auto number = static_cast<int>(type);
    reads.push_back(
        format("  case {}: return {}{};", number, read, is_unsigned(type) ? " - bias" : ""));
    writes.push_back(format("  case {}: {} = {}; return;", number, stored, value));
  }
  for (Statements* cases : {&reads, &writes}) {
    if (cases->empty()) continue;
    cases->insert(cases->begin(),
                  {"const real_t bias = io->tables[side->bias_table].x;", "switch (side->type) {"});
    cases->emplace_back("}");
  }
  reads.emplace_back("return memory[at];");
  writes.emplace_back("memory[at] = v;");
  const std::string start = "const io_t* io, JOB side_t* side, __global ";
  draft.define("real_t", "read_scalar", start + "const real_t* memory, long at", reads);
  draft.define("void", "write_scalar", start + "real_t* memory, long at, real_t v", writes);
}

/// A butterfly reads its constants from a row of a table, each of which is rounded for one dither.
std::string butterfly_text(Int radix, Precision precision, Parts parts) {
  std::vector<Exact> constants;
  const Statements statements = print_butterfly(
      derive_butterfly(radix, Symmetry::none), Packing::both_parts, Packing::both_parts, parts,
      [&](Exact constant) {
        if (std::ranges::count(constants, constant) == 0) constants.push_back(constant);
        return format("c[{}]", std::ranges::find(constants, constant) - constants.begin());
      });
  Writer out;
  if (!constants.empty()) {
    out.line("__constant real_t constants{}[{}][{}] = {{", radix, general_dithers,
             constants.size());
    for (int dither = 0; dither < general_dithers; ++dither) {
      Statements row;
      for (const Exact constant : constants)
        row.push_back(literal(dithered(constant, dither, precision), precision));
      out.line("    {{{}}},", fmt::join(row, ", "));
    }
    out.line("}};\n");
  }
  {
    const auto function = out.block("INLINE void dft{}(complex_t* v, int dither)", radix);
    if (!constants.empty()) out.line("__constant real_t* c = constants{}[dither];", radix);
    out.lines(statements);
  }
  return out.text();
}

/// Printing them anew would be a good part of a quick bake.
void define_butterfly(Draft& draft, Int radix, Precision precision) {
  struct Texts {
    std::mutex mutex;
    std::map<std::tuple<Int, Precision, Int>, std::string> known;
  };
  // Never destroyed: other threads, and clients' destructors, may bake while the process exits.
  static auto& texts = *new Texts;
  const std::lock_guard lock(texts.mutex);
  std::string& text = texts.known[{radix, precision, draft.lanes()}];
  if (text.empty()) text = butterfly_text(radix, precision, draft.parts());
  draft.declare(text);
}

/// Forwards a pass decimates in frequency, and on the way back in time.
void define_passes(Draft& draft, const GeneralBuild& build, Precision precision) {
  const char* const parameters =
      "const io_t* io, __local complex_t* tile, JOB pass_t* pass, uint count, bool back";
  Statements cases{"switch (pass->radix) {"};
  for (const Int radix : GeneralBuild::radices) {
    if (!build.has_radix(radix)) continue;
    define_butterfly(draft, radix, precision);
    const Int batch = build.is_compact ? 1 : std::clamp<Int>(points_in_flight / radix, 1, 4);
    const auto each = [&](Int points, const std::string& statement) {
      return format("EACH_OF({}) {}", batch, each_value(points, statement));
    };
    const std::string twiddle =
        each(radix - 1, "v[b][r + 1] = cmul_lanes(v[b][r + 1], spread(at[b].twiddles[r * span]));");
    Writer out;
    out.line("const uint span = pass->span.value, step = pass->step;");
    {
      const auto loop = out.block(
          "NO_UNROLL for (uint first = get_local_id(0); first < count; first += {} * GROUP_SIZE)",
          batch);
      out.line("butterfly_t at[{}];", batch);
      out.line("complex_t v[{}][{}];", batch, radix);
      out.line(
          "EACH_OF({}) find_butterfly(io, pass, in_batch(first, b * GROUP_SIZE, count), at + b);",
          batch);
      out.verbatim(each(radix, "v[b][r] = tile[at[b].first + r * step];"));
      out.line("if (back && span > 1)\n  {}", twiddle);
      out.line("EACH_OF({}) dft{}(v[b], io->job->dither + back);", batch, radix);
      out.line("if (!back && span > 1)\n  {}", twiddle);
      out.verbatim(each(radix, "tile[at[b].first + r * step] = v[b][r];"));
    }
    cases.push_back(
        format("  case {}: {}(io, tile, pass, count, back); break;", radix,
               draft.define("void", format("pass{}", radix), parameters, {out.text()})));
  }
  cases.emplace_back("}");
  draft.define("void", "run_pass", parameters, cases);
}

}  // namespace

Launch launch_of(const GeneralKernel& step, const DeviceProfile& profile, const Heading& heading) {
  const auto& [problem, build, packs_reals, radices, row_pitch, line_pitch, lines] = step;
  // With such a reach its indices have 64 bits, whatever the problem.
  Draft draft({&problem}, profile, build.lanes, max_reach);
  add_side(draft, loaded(problem));
  add_side(draft, stored(problem));
  add_tables(draft, step);
  draft.add_local_array("complex_t", "tile", build.slots(),
                        build.lanes * complex_bytes(problem.precision));
  draft.add_local_array("line_t", "places", build.most_lines, place_bytes);
  if (build.group_size > 1) draft.note_barrier();

  for (const char* helper :
       {"cmul", "cmul_lanes", "conjugate_lanes", "spread", "join_lanes", "split_lanes"})
    draft.use(helper);
  // With fewer it spills, which costs more than a third group on each unit gains.
  if (profile.limits_registers) draft.limit_registers(128);
  if (build.lanes == 1) draft.declare("#define LANES 1");
  draft.add_template("general_job", {{"GROUP_SIZE", build.group_size},
                                     {"BATCH", build.is_compact ? 1 : points_in_flight},
                                     {"MOST_PASSES", GeneralBuild::most_passes},
                                     {"MOST_LOOPS", GeneralBuild::most_loops},
                                     {"MOST_LINKS", GeneralBuild::most_links}});
  draft.add_template("general_links", {});
  define_scalar_accesses(draft, problem);
  define_passes(draft, build, problem.precision);
  draft.add_template("general", {});

  StepOutline outline{.kernel = "general",
                      .summary = summary_of(problem),
                      .transforms_per_group = as_size(lines),
                      .group_size = as_size(build.group_size)};
  if (!radices.empty()) {
    outline.lengths = {as_size(problem.axes.front().length)};
    outline.radices = {{radices.begin(), radices.end()}};
    if (packs_reals) outline.radices.front().push_back(2);
  }
  return draft.finish(
      heading, std::move(outline), groups_of(problem, lines),
      {"The text serves every problem; this one is described by the argument `job`."},
      {"transform(&io, tile, places, group);"});
}

}  // namespace fftsmith
