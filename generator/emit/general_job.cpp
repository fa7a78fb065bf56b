#include <fmt/ranges.h>

#include <algorithm>
#include <limits>
#include <span>
#include <tuple>

#include "generator/codelet/print.hpp"
#include "generator/emit/casts.hpp"
#include "generator/emit/general.hpp"
#include "generator/emit/tables.hpp"
#include "generator/model/mirror.hpp"

namespace fftsmith {
namespace {

// The structs of kernels_templates/general_job.cl, which explains them.
namespace job {

struct Divisor {
  explicit Divisor(Int of = 1)
      : value(static_cast<std::uint32_t>(of)), reciprocal(0x7fffffff / value + 1) {}

  std::uint32_t value, reciprocal;
};

struct Roots {
  Int coarse = 0, fine = 0, shift = 0;
};

struct Link {
  Int kind = 0;
  std::array<Int, 7> field{};
  Int table = 0;
  Roots roots{};
};

struct Side {
  Int format = 0, type = 0, imag_offset = 0;
  std::uint64_t whole_bias = 0;
  Int bias_table = 0;
  Int length = 0, stride = 0, position = 0, position_stride = 0;
  Int by_lines = 0;
  Int is_plain = 0, factor_table = 0, limit = std::numeric_limits<Int>::max(), chirp_link = 0,
      chirp_sign = 0;
  Int chirp_table = -1;
  std::uint64_t chirp_reciprocal = 0;
  Int is_halved = 0, nyquist = -1;
  Int is_twiddled = 0;
  Int has_fine_factor = 0, fine_factor_table = 0;
  Int alias = -1, twin = 0;
  Int quantity = 0, quantity_table = 0;
  Int samples = 0, lead = 0, reflects = 0;
  Int link_count = 0;
  std::array<Link, GeneralBuild::most_links> links{};
};

struct Loop {
  Int length = 0, per_member = 0;
  std::array<Int, 2> stride{}, position{};
  Int frequency = 0, spectrum = 0;
};

struct Pass {
  Int radix = 0, butterflies = 0, step = 0, twiddles = 0;
  Divisor rows{}, span{}, blocks{};
};

struct Job {
  Int length = 0, group_lines = 0, member_lines = 0;
  Divisor row_length{};
  Int row_pitch = 0, line_pitch = 0;
  Int order_table = 0;
  Int dither = 0;
  Int packs_reals = 0;
  Int convolves = 0, has_chirp = 0, spectrum_stride = 0;
  Roots split_roots{};
  Int pass_count = 0, loop_count = 0;
  std::array<Pass, GeneralBuild::most_passes> passes{};
  std::array<Side, 2> sides{};
  std::array<Loop, GeneralBuild::most_loops> loops{};
};

}  // namespace job

constexpr Int flag(bool is_set) { return is_set ? 1 : 0; }

/// What each part of a value is multiplied by.
ExactComplex factors_of(link::Scale::Effect effect) {
  return {effect.factor, effect.conjugate ? -effect.factor : effect.factor};
}

/// As `side_t` has it.
bool is_plain(const Side& side) {
  int chirps = 0;
  return !side.encoding && std::ranges::all_of(side.links, [&](const AxisLink& one) {
    return std::holds_alternative<link::Chirp>(one.link)
               ? ++chirps == 1
               : std::holds_alternative<link::Scale>(one.link) ||
                     std::holds_alternative<link::Pad>(one.link);
  });
}

/// A plain side's positions need no tracing, so its strides take them in.
Int stride_of(const Port& port, const Dim& dim) {
  const Pitch pitch = port.pitch(dim);
  return (is_plain(port.side) ? port.side.stride_of(pitch) : pitch.stride) * port.side.scalars();
}

class JobWriter {
 public:
  explicit JobWriter(const GeneralKernel& step)
      : step_(step), problem_(step.problem), length_(step.length()) {}

  JobTables write() {
    job::Job job{.length = length_,
                 .group_lines = step_.lines,
                 .member_lines = problem_.member_lines(),
                 .row_length = job::Divisor(length_ / step_.rows()),
                 .row_pitch = step_.row_pitch,
                 .line_pitch = step_.line_pitch,
                 .order_table = order_table(),
                 .dither = std::min(problem_.dither, general_dithers - 2),
                 .packs_reals = flag(step_.packs_reals),
                 .loop_count = std::ssize(problem_.loops),
                 .sides = {side_of(loaded(problem_)), side_of(stored(problem_))}};
    if (problem_.resolved > 1) job.split_roots = roots_of(problem_.resolved * length_);
    const auto add_pass = [&](const job::Pass& pass) {
      job.passes.at(as_size(job.pass_count++)) = pass;
    };
    if (step_.packs_reals && problem_.mirrored) add_pass(pass_of_reals());
    Int span = length_;
    for (std::size_t i = 0; i < step_.radices.size(); ++i) {
      const Int radix = step_.radices[i];
      const Int rows = i == 0 ? 1 : step_.rows();
      span /= radix;
      add_pass({radix, length_ / radix, i == 0 ? step_.row_pitch : span, twiddles_of(radix, span),
                job::Divisor(rows), job::Divisor(span),
                job::Divisor(length_ / (rows * span * radix))});
    }
    if (step_.packs_reals && !problem_.mirrored) add_pass(pass_of_reals());

    // A chirp's spectrum is in its natural order, and the user's in rows.
    Int row = 1;
    if (const std::optional<FilterSpectrum>& filter = problem_.filter) {
      job.convolves = 1;
      job.has_chirp = flag(filter->chirp.has_value());
      job.spectrum_stride = filter->chirp ? problem_.resolved : filter->stride;
      row = filter->chirp ? 1 : length_ * filter->stride;
    }
    std::ranges::transform(problem_.loops, job.loops.begin(),
                           [&](const Dim& loop) { return loop_of(loop, row); });

    const std::span<const std::byte> bytes = std::as_bytes(std::span(&job, 1));
    return {{.key = {reinterpret_cast<const char*>(bytes.data()), bytes.size()},
             .type = "job_t",
             .bytes = std::ssize(bytes),
             .fill = [copy = std::vector(bytes.begin(), bytes.end())] { return copy; }},
            std::move(tables_)};
  }

 private:
  Int add(const Table& table) { return append(tables_, table) / complex_bytes(problem_.precision); }

  /// One for each direction.
  Int add(ExactComplex forward, ExactComplex inverse = {}) {
    const auto near = [](Exact part) { return static_cast<double>(part); };
    return add(
        complex_table(fmt::format("numbers {} {} {} {}", near(forward.real), near(forward.imag),
                                  near(inverse.real), near(inverse.imag)),
                      2, problem_.precision, [=](Int i) { return i == 0 ? forward : inverse; }));
  }

  job::Roots roots_of(Int modulus) {
    const RootTables roots(modulus, problem_.precision);
    return {add(roots.coarse), add(roots.fine), roots.shift};
  }

  Int twiddles_of(Int radix, Int span) {
    if (span == 1) return 0;
    return add(root_table(fmt::format("pass twiddles {} {}", radix, span), (radix - 1) * span,
                          radix * span, problem_.precision,
                          [=](Int i) { return (i / span + 1) * (i % span); }));
  }

  /// Its twiddles are those of the whole length, times i on the way to the signal and -i from it.
  job::Pass pass_of_reals() {
    const Int count = length_ / 2 + 1;
    const Int start = (problem_.mirrored ? 3 : 1) * length_;
    const Int modulus = 4 * length_;
    return {.radix = 1,
            .butterflies = count,
            .twiddles = add(root_table(fmt::format("real twiddles {} {}", length_, start), count,
                                       modulus, problem_.precision,
                                       [=](Int k) { return (start + 2 * k) % modulus; })),
            .span = job::Divisor(count)};
  }

  /// The passes leave the digits of a frequency reversed.
  Int order_table() {
    const auto places = [radices = step_.radices, length = length_, rows = step_.rows(),
                         row_pitch = step_.row_pitch] {
      std::vector<Int> all{0};
      Int span = length;
      for (const Int radix : radices) {
        span /= radix;
        const std::size_t resolved = all.size();
        for (std::size_t k = resolved; k < resolved * as_size(radix); ++k)
          all.push_back(all[k - resolved] + (resolved == 1 ? row_pitch : span));
      }
      // Packed reals have one more, behind the last row.
      all.push_back(rows * row_pitch);
      return all;
    };
    return add(index_table(
        fmt::format("order {} in rows of {}", fmt::join(step_.radices, " "), step_.row_pitch),
        length_ + 1, step_.line_pitch, places));
  }

  [[nodiscard]] job::Loop loop_of(const Dim& loop, Int row) const {
    const Port from = loaded(problem_);
    const Port to = stored(problem_);
    const Pitch step = from.pitch(loop);
    const bool is_over_frames = step.axis > 0;
    return {.length = loop.is_batch() ? 0 : loop.length,
            .per_member = loop.per_member,
            .stride = {stride_of(from, loop), stride_of(to, loop)},
            .position = {is_over_frames ? 0 : step.position, to.pitch(loop).position},
            .frequency = is_over_frames ? step.position : loop.frequency,
            .spectrum = loop.spectrum + loop.frequency * row};
  }

  job::Side side_of(const Port& port) {
    const Side& side = port.side;
    const Dim& axis = problem_.axes.front();
    const Scalar type = side.type(problem_.precision);
    const double bias = side.encoding ? side.encoding->bias : 0;
    const double whole_bias = integer_bias(type, bias);
    job::Side made{.format = static_cast<Int>(side.format),
                   .type = static_cast<Int>(type),
                   .imag_offset = flag(side.format == Format::interleaved),
                   .whole_bias = static_cast<std::uint64_t>(whole_bias),
                   .bias_table = add({bias - whole_bias}),
                   .length = port.length(0),
                   .stride = stride_of(port, axis),
                   .position = port.pitch(axis).position,
                   .position_stride =
                       side.has_positions() ? side.position_strides.front() * side.scalars() : 0,
                   .by_lines = flag(!problem_.loops.empty() &&
                                    (length_ == 1 ||
                                     port.distance(problem_.loops.front()) < port.distance(axis))),
                   .is_plain = flag(is_plain(side)),
                   .is_halved = flag(port.is_halved()),
                   .nyquist = axis.length % 2 == 0 ? axis.length / 2 : -1,
                   .is_twiddled = flag(problem_.resolved > 1 && (port.is_in || problem_.filter))};

    if (side.alias)
      std::tie(made.alias, made.twin) = std::pair(side.alias->position, side.alias->twin);

    std::array<link::Scale::Effect, 2> scale{};
    for (std::size_t i = side.links.size(); i-- > 0;) {
      const Link& link = side.links[i].link;
      if (stands_apart(link, made)) continue;
      const auto* one = std::get_if<link::Scale>(&link);
      job::Link& entry = made.links.at(as_size(made.link_count++));
      entry = std::visit([&](const auto& any) { return link_of(any); }, link);
      entry.kind = static_cast<Int>(link.index());
      if (const auto* pad = std::get_if<link::Pad>(&link))
        made.limit = std::min(made.limit, pad->length);
      if (const auto* chirp = std::get_if<link::Chirp>(&link);
          chirp != nullptr && made.is_plain != 0) {
        made.chirp_link = made.link_count - 1;
        if (chirp->count <= length_)
          made.chirp_table = add(chirp_table(*chirp, problem_.precision));
        made.chirp_reciprocal =
            std::numeric_limits<std::uint64_t>::max() / as_size(2 * chirp->length);
        // It is applied ahead of the conjugations that lie between it and the butterflies.
        made.chirp_sign = scale[0].conjugate ? -1 : 1;
      }
      if (one != nullptr) {
        for (const auto& [all, own] :
             {std::tie(scale[0], one->forward), std::tie(scale[1], one->inverse)})
          all = {all.factor * own.factor, all.conjugate != own.conjugate};
      }
    }
    // Where every line is padded alike, only what it holds is moved.
    const auto shifts = [&](const Dim& loop) { return port.pitch(loop).position != 0; };
    if (made.is_plain != 0 && made.is_halved == 0 && made.position == 1 &&
        std::ranges::none_of(problem_.loops, shifts))
      made.length = std::min(made.length, std::exchange(made.limit, job::Side().limit));
    if (step_.packs_reals && port.is_in) {
      // The odd samples are the imaginary parts, which no conjugation may touch.
      made.format = static_cast<Int>(Format::planar);
      made.imag_offset = std::exchange(made.stride, 2 * made.stride);
      made.length = length_;
      scale[0].conjugate = scale[1].conjugate = false;
    }
    made.factor_table = add(factors_of(scale[0]), factors_of(scale[1]));
    return made;
  }

  /// Notes a link that the kernel applies beside those that it traces, and says whether it is one.
  bool stands_apart(const Link& link, job::Side& side) {
    if (const auto* measure = std::get_if<link::Measure>(&link)) {
      side.quantity = static_cast<Int>(measure->quantity);
      side.quantity_table = add({measure->factor});
      return true;
    }
    if (const auto* frames = std::get_if<link::Frames>(&link)) {
      side.samples = frames->framing.samples;
      side.lead = frames->framing.lead;
      side.reflects = flag(frames->framing.reflects);
      return true;
    }
    const auto* scale = std::get_if<link::Scale>(&link);
    if (scale == nullptr || !scale->is_fine) return false;
    const Exact rounded = dithered(scale->forward.factor, 0, problem_.precision);
    side.has_fine_factor = 1;
    side.fine_factor_table = add({rounded, scale->forward.factor - rounded});
    return true;
  }

  // A new link needs one of these, and a case in general_links.cl.
  job::Link link_of(const link::Scale& scale) {
    return {.table = add(factors_of(scale.forward), factors_of(scale.inverse))};
  }
  job::Link link_of(link::Chirp chirp) {
    return {.field = {chirp.count, chirp.length}, .roots = roots_of(2 * chirp.length)};
  }
  job::Link link_of(link::Rotate by) {
    return {.field = {by.count, by.step, by.start, by.modulus}, .roots = roots_of(by.modulus)};
  }
  job::Link link_of(link::Weight weight) {
    return {.field = {weight.position},
            .table = add({weight.factor, weight.keeps_real ? 0 : weight.factor})};
  }
  job::Link link_of(link::Taper taper) {
    return {.table = add(window_table(*taper.weights, problem_.precision))};
  }
  job::Link link_of(const link::Overlap& overlap) {
    const Framing& framing = overlap.framing;
    return {.field = {framing.length, framing.hop, framing.frames, framing.lead, framing.depth(),
                      overlap.pitch, flag(overlap.normalizes)},
            .table = overlap.normalizes
                         ? add(envelope_table(framing, overlap.weights, problem_.precision))
                         : 0};
  }
  static job::Link link_of(link::Shift shift) { return {.field = {shift.period, shift.by}}; }
  static job::Link link_of(link::Alias alias) { return {.field = {alias.position, alias.twin}}; }
  static job::Link link_of(const link::Measure& /*apart*/) { return {}; }
  static job::Link link_of(const link::Frames& /*apart*/) { return {}; }
  static job::Link link_of(link::Pad pad) { return {.field = {pad.length}}; }
  static job::Link link_of(link::Fold fold) { return {.field = {fold.length, fold.period}}; }
  static job::Link link_of(link::EvenOdd order) { return {.field = {order.length}}; }
  static job::Link link_of(link::HalfComplex half) { return {.field = {half.length}}; }
  static job::Link link_of(link::Pair pair) { return {.field = {pair.length}}; }
  static job::Link link_of(link::Extend extend) {
    return {.field = {extend.length, extend.period, extend.offset, flag(extend.negates)}};
  }
  static job::Link link_of(link::SineBins bins) { return {.field = {bins.length}}; }
  static job::Link link_of(link::Reverse reverse) { return {.field = {reverse.length}}; }
  static job::Link link_of(link::Alternate /*unused*/) { return {}; }
  static job::Link link_of(link::Deinterleave order) {
    return {.field = {order.rows, order.length}};
  }
  static job::Link link_of(const link::Lags& lags) {
    return {.field = {lags.period, lags.inputs, lags.outputs, lags.taps, lags.start,
                      flag(lags.wraps), flag(lags.reversed)}};
  }
  static job::Link link_of(const link::Blocks& blocks) {
    return {.field = {blocks.length, blocks.used, blocks.hop, blocks.start, blocks.count,
                      flag(blocks.wraps)}};
  }

  const GeneralKernel& step_;
  const Problem& problem_;
  Int length_;
  Table tables_{};
};

}  // namespace

JobTables job_of(const GeneralKernel& step) { return JobWriter(step).write(); }

}  // namespace fftsmith
