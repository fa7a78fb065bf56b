#include "generator/model/axis_links.hpp"

#include <algorithm>
#include <utility>

#include "generator/model/kinds.hpp"
#include "generator/model/mirror.hpp"

namespace fftsmith {
namespace {

const Extent& extent_of(const Problem& problem, std::size_t axis, bool stores) {
  const Extents& both = problem.axes[axis].extent;
  return Port(problem, stores).is_in ? both.in : both.out;
}

/// Of a spectrum with an even number of modes, the highest frequency is its own negative.
bool has_nyquist_term(const Extent& extent, Int length) {
  return extent.modes > 0 && extent.modes != length && std::min(extent.modes, length) % 2 == 0;
}

/// Appends links along an axis to the side that is loaded or stored, from memory to the body.
class Linker {
 public:
  Linker(Problem& problem, std::size_t axis, bool stores)
      : problem_(problem),
        axis_(axis),
        stores_(stores),
        extent_(extent_of(problem, axis, stores)),
        length_(problem.axes[axis].length),
        kind_(problem.axes[axis].kind) {}

  void link() {
    if (extent_.weights != nullptr) add(link::Taper{extent_.weights});
    if (axis_ == 0 && Port(problem_, stores_).is_halved()) {
      link_half_spectrum();
    } else if (extent_.is_centred || extent_.modes > 0) {
      link_about_zero();
    } else if (extent_.count > 0) {
      add(link::Pad{extent_.count});
    }
    if (!is_trigonometric(kind_)) return;
    if (problem_.is_orthogonal) weigh_mirror_points();
    if (!stores_) return link_continuation();
    problem_.filter ? link_first_samples() : link_coefficients();
  }

 private:
  void add(const Link& link) {
    (Port(problem_, stores_).is_in ? link_in : link_out)(problem_, link, axis_);
  }

  void link_half_spectrum() {
    if (has_nyquist_term(extent_, length_)) {
      const bool splits = !stores_ && extent_.modes < length_;
      add(link::Weight{std::min(extent_.modes, length_) / 2, splits ? 0.5 : 2, stores_});
    }
    if (extent_.count > 0) add(link::Pad{extent_.count});
  }

  /// Between the two shifts, the positions that both ends have lie in order from the most negative.
  void link_about_zero() {
    const Int held = extent_.count > 0 ? extent_.count : length_;
    const Int common = std::min(held, length_);
    const bool has_nyquist = has_nyquist_term(extent_, length_);
    const bool splits = has_nyquist && !stores_ && held < length_;
    const Int start = ((extent_.is_centred ? held / 2 : held) - common / 2) % held;
    if (start > 0 || splits) add(link::Shift{held, start});
    if (splits) {
      add(link::Weight{0, 0.5});
      add(link::Weight{held, 0.5});
    }
    if (held < length_) add(link::Pad{held + (splits ? 1 : 0)});
    if (has_nyquist && held > length_) add(link::Alias{0, length_});
    if (common > 1) add(link::Shift{length_, common / 2});
    if (has_nyquist && stores_)
      (problem_.mirrored ? problem_.in : problem_.out).alias = {length_ - held / 2, held / 2};
  }

  /// An orthogonal transform shares out the double weight of the samples that have a mirror image.
  void weigh_mirror_points() {
    const Int offset = offset_of(stores_ ? inverse_of(kind_) : kind_);
    for (const Int position : {Int{0}, length_ - 1}) {
      if ((2 * position + offset) % period_of(kind_, length_) == 0)
        add(link::Weight{position, stores_ ? 1 / root_two : root_two});
      if (length_ == 1) break;
    }
  }

  /// Its frequencies lie halfway between the DFT's.
  [[nodiscard]] bool is_antiperiodic() const { return offset_of(inverse_of(kind_)) == 1; }

  void link_continuation() {
    const link::Extend extend = continuation_of(kind_, length_);
    add(extend);
    if (is_antiperiodic()) add(link::Rotate{extend.period, 1, 0, 2 * extend.period});
  }

  void link_coefficients() {
    const Int period = period_of(kind_, length_);
    const Int half_step = offset_of(kind_) % 2;
    const Int first = offset_of(inverse_of(kind_));
    // A sine's coefficients are i times the DFT's.
    const Int quarter_turns = is_sine(kind_) && is_antiperiodic() ? 3 : 0;
    if (half_step + quarter_turns > 0) {
      add(link::Rotate{length_, 2 * half_step, half_step * first + quarter_turns * period,
                       4 * period});
    }
    first == 2 ? add(link::SineBins{length_}) : add(link::Pad{length_});
  }

  /// A convolution yields the conjugate of a continuation, so the same rotation undoes the first.
  void link_first_samples() {
    const Int period = period_of(kind_, length_);
    const Int skipped = offset_of(kind_) / 2;
    if (is_antiperiodic()) add(link::Rotate{length_, 1, skipped, 2 * period});
    add(link::Pad{length_});
    if (skipped > 0) add(link::Shift{period, period - skipped});
  }

  Problem& problem_;
  std::size_t axis_;
  bool stores_;
  Extent extent_;
  Int length_;
  Kind kind_;
};

}  // namespace

Problem with_axes_linked(Problem problem) {
  for (std::size_t index = 0; index < problem.axes.size(); ++index) {
    for (const bool stores : {false, true}) Linker(problem, index, stores).link();
    Dim& axis = problem.axes[index];
    axis.extent = {};
    axis.length = period_of(std::exchange(axis.kind, Kind::complex), axis.length);
  }
  return problem;
}

Problem as_copy(Problem problem) {
  problem = with_axes_linked(std::move(problem));
  problem.loops = problem.dims();
  problem.axes.clear();
  return problem;
}

link::Extend continuation_of(Kind kind, Int length) {
  return {.length = length,
          .period = period_of(kind, length),
          .offset = offset_of(kind),
          .negates = is_sine(kind) != (offset_of(inverse_of(kind)) == 1)};
}

bool loads_twice(const Problem& problem) {
  for (std::size_t axis = 0; axis < problem.axes.size(); ++axis) {
    const Dim& dim = problem.axes[axis];
    const Extent& extent = extent_of(problem, axis, false);
    const bool splits = has_nyquist_term(extent, dim.length) && extent.modes < dim.length;
    if (is_trigonometric(dim.kind) || (splits && (axis > 0 || !problem.real))) return true;
  }
  return false;
}

bool joins_nyquist_terms(const Problem& problem, std::size_t axis) {
  return has_nyquist_term(extent_of(problem, axis, true), problem.axes[axis].length);
}

}  // namespace fftsmith
