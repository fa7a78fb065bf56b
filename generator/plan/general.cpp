#include "generator/plan/general.hpp"

#include <algorithm>
#include <bit>

#include "generator/model/fail.hpp"

namespace fftsmith {
namespace {

/// A CPU keeps a vector of such tiles in its second cache. A GPU gets twice as much if a unit still
/// holds three.
constexpr Int tile_bytes_per_lane = 32 * kibibyte;
/// A lone work-item is fastest on a tile that stays in the first cache.
constexpr Int cached_elements = 512;
constexpr Int wide_run_bytes = 256;
/// A chirp's exponent, the square of up to three lengths, must fit 64 bits.
constexpr Int longest_chirp = Int{1} << 30;

// Rough costs for each point: they need only rank ways to divide a problem.
constexpr double staging_operations = 60;
constexpr double pass_operations = 30;
constexpr double gap_bytes = 48;

std::vector<Int> radices_of(Int length, const GeneralBuild& build) {
  std::vector<Int> radices;
  for (const Int radix : GeneralBuild::radices) {
    if (!build.has_radix(radix)) continue;
    for (; length % radix == 0; length /= radix) radices.push_back(radix);
  }
  return radices;
}

/// Neighbouring work-items take neighbouring rows or lines, which odd pitches put in different
/// banks.
void set_pitches(GeneralKernel& kernel) {
  // Packed reals have one more frequency than values.
  const Int spare = kernel.packs_reals ? 1 : 0;
  for (const Int odd : {1, 0}) {
    kernel.row_pitch = (kernel.length() / kernel.rows()) | odd;
    kernel.line_pitch = (kernel.rows() * kernel.row_pitch + spare) | odd;
    if (kernel.line_pitch <= kernel.build.slots()) return;
  }
}

Int lines_of(const GeneralKernel& kernel, const KernelShape& shape, const DeviceProfile& profile) {
  const GeneralBuild& build = kernel.build;
  Int vectors = std::min(build.slots() / kernel.line_pitch, build.most_lines / build.lanes);
  if (build.group_size == 1) {
    const Int across =
        shape.has_columns() ? wide_run_bytes / (build.lanes * complex_bytes(shape.precision)) : 1;
    vectors = std::min(vectors, std::max({cached_elements / kernel.length(), across, Int{1}}));
  }
  if (shape.has_columns()) vectors = floor_power_of_two(vectors);
  while (vectors > 1 && shape.lines < vectors * build.lanes * profile.compute_units) vectors /= 2;
  return vectors * build.lanes;
}

double cycles_of(const GeneralKernel& kernel, const KernelShape& shape,
                 const DeviceProfile& profile) {
  const double passes = as_real(std::ssize(kernel.radices)) * (shape.convolves ? 2 : 1) +
                        (kernel.packs_reals ? 1 : 0);
  double cycles = as_real(kernel.lines * kernel.length()) *
                  (staging_operations + pass_operations * passes) / profile.operations_per_cycle;
  for (const bool is_in : {true, false}) {
    const Traffic side = traffic_of(shape, kernel.lines, is_in);
    cycles += side.bytes * (1 + gap_bytes / side.run_bytes) / profile.bytes_per_cycle;
  }
  return profile.launch_cycles +
         cycles * as_real(ceil_div(ceil_div(shape.lines, kernel.lines), profile.compute_units));
}

bool can_pack_reals(const Problem& problem) {
  const Int length = problem.axes.front().length;
  const Side& signal = problem.in;
  return problem.has_half_spectrum() && length % 2 == 0 && length > 2 && problem.resolved == 1 &&
         !problem.filter && !problem.out.alias && signal.format == Format::real &&
         !signal.encoding && std::ranges::all_of(signal.links, [](const AxisLink& one) {
           return std::holds_alternative<link::Scale>(one.link);
         });
}

bool fits_a_job(const Problem& problem) {
  const auto fits = [](const Side& side) {
    const bool has_frames = std::ranges::any_of(side.links, [](const AxisLink& one) {
      return std::holds_alternative<link::Frames>(one.link);
    });
    return side.position_strides.size() <= (has_frames ? 2 : 1) &&
           side.links.size() <= GeneralBuild::most_links && side.callback == nullptr;
  };
  const bool has_long_chirp =
      problem.filter && problem.filter->chirp && problem.filter->chirp->length > longest_chirp;
  return problem.axes.size() == 1 && problem.loops.size() <= GeneralBuild::most_loops &&
         fits(problem.in) && fits(problem.out) && !has_long_chirp;
}

}  // namespace

GeneralBuild general_build(Precision precision, const DeviceProfile& profile, bool wants_compact) {
  const Scheduler& scheduler = *schedulers_for(profile).front();
  // It moves each lane by itself, and so would gain nothing from more.
  const Int lanes = std::min<Int>(scheduler.limits(precision, profile).lanes, 8);
  // The rest of local memory is for the tile's padding and the lines' places.
  const bool is_roomy = lanes == 1 && profile.unit_local_bytes >= 7 * tile_bytes_per_lane;
  const Int bytes =
      std::min(profile.local_bytes * 3 / 4 / lanes, tile_bytes_per_lane * (is_roomy ? 2 : 1));
  const Int elements = floor_power_of_two(bytes / complex_bytes(precision));
  const Int group_size = std::min(scheduler.movement().group_size, profile.max_group_size);
  // A lone work-item has no waits to hide.
  return {.is_compact = wants_compact || group_size == 1,
          .lanes = lanes,
          .group_size = group_size,
          .elements = elements > largest_smooth_prime ? elements : 0,
          .most_lines = lanes * std::clamp<Int>(elements / 32, 1, (is_roomy ? 256 : 128) / lanes)};
}

Attempt general_kernel(const Planner& planner, const GeneralBuild& build, Problem problem,
                       const KernelShape& shape) {
  const DeviceProfile& profile = planner.profile();
  const Int length = shape.lengths.front();
  if (!fits_a_job(problem) || length > profile.max_kernel_length || !is_smooth(length)) return {};
  GeneralKernel kernel{std::move(problem), build};
  kernel.packs_reals = can_pack_reals(kernel.problem);
  kernel.radices = radices_of(kernel.length(), build);
  set_pitches(kernel);
  kernel.lines = lines_of(kernel, shape, profile);
  Solution solution{.cycles = cycles_of(kernel, shape, profile),
                    .scratch_bytes = kernel.problem.scratch_in_use};
  solution.steps.emplace_back(std::move(kernel));
  return solution;
}

Solution chirp_spectrum_steps(const ChirpSpectrum& spectrum, const DeviceProfile& profile) {
  const auto [filter, size, precision, is_compact] = spectrum;
  Problem problem{.axes = {{size, {0}, {1}}},
                  .in = {.format = Format::real, .writable = false},
                  .out = {.buffer = Buffer::output},
                  .precision = precision,
                  .dither = 2};
  // The chirp repeats after twice its length, so that much is added to keep the lags positive.
  const Int start = 2 * filter.length;
  const link::Scale::Effect share{1 / static_cast<Exact>(size)};
  link_in(problem, link::Chirp{start + filter.outputs, filter.length});
  link_in(problem, link::Scale{{.conjugate = true}, {.conjugate = true}});
  link_in(problem, link::Lags{size, filter.inputs, filter.outputs, start + filter.outputs, start,
                              false, false});
  problem.out.links.push_back({link::Scale{share, share, true}});
  // Mirrored, a split keeps its partial results in the output.
  Attempt steps =
      Planner(profile, 0, general_build(precision, profile, is_compact)).solve(mirror(problem));
  if (!steps) fail(ErrorCode::does_not_fit, "no general kernels make a spectrum of {}", size);
  return std::move(*steps);
}

Solution specialised(Solution solution, const DeviceProfile& profile) {
  Planner planner(profile, profile.max_buffer_bytes);
  for (Step& step : solution.steps) {
    const auto* kernel = std::get_if<GeneralKernel>(&step);
    if (kernel == nullptr) continue;
    if (Attempt own = planner.one_kernel(kernel->problem)) step = std::move(own->steps.front());
  }
  return solution;
}

}  // namespace fftsmith
