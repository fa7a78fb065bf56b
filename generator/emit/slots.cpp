#include "generator/emit/slots.hpp"

#include <numeric>

#include "generator/emit/rader.hpp"
#include "generator/model/format.hpp"

namespace fftsmith {
namespace {

/// The radix of the first axis's first digit, of which a real transform keeps half.
Int first_radix(const Tile& tile) {
  return tile.digits[1].sequence == 1 ? tile.digits[1].radix : 1;
}

/// The side's reals lie in pairs in the tile's elements.
bool is_in_scalars(const Port& port, const Tile& tile) {
  return port.problem.real && !port.is_halved() && first_radix(tile) > 1;
}

Slots slots_along(const Port& port, const Tile& tile, std::size_t axis) {
  return {tile, axis + 1, port.is_in || port.problem.filter.has_value(), is_in_scalars(port, tile)};
}

class Staging {
 public:
  Staging(Draft& draft, const Port& port, const Tile& tile, Spacing spacing)
      : draft_(draft),
        port_(port),
        problem_(port.problem),
        tile_(tile),
        spacing_(spacing),
        first_radix_(first_radix(tile)) {}

  std::string define() {
    const bool stores = port_.stores;
    const std::string indices = "uint " + fmt::to_string(fmt::join(names(false), ", uint "));
    slot_function_ =
        draft_.define("int", stores ? "store_slot" : "load_slot", "const io_t* io, " + indices,
                      {format("return {};", slot_sum())});
    Statements body;
    if (port_.is_halved()) {
      body = stores ? get_half_spectrum() : put_half_spectrum();
    } else if (is_in_scalars(port_, tile_)) {
      const std::string scalar = format("((__local lane_t*)tile)[{}]", slot(false, 2));
      body = {stores ? format("return {}({}, 0);", draft_.use("complex_of"), scalar)
                     : format("{} = v.{};", scalar, draft_.parts().real)};
    } else if (port_.side.alias) {
      body = get_with_alias(*port_.side.alias);
    } else {
      body = {stores ? format("return tile[{}];", slot(false))
                     : format("tile[{}] = v;", slot(false))};
    }
    return draft_.define(
        stores ? "complex_t" : "void", stores ? "tile_get" : "tile_put",
        format("const io_t* io, __local complex_t* tile, int line, {}{}{}", indices,
               spacing_.apart > 0 ? ", int r" : "", stores ? "" : ", complex_t v"),
        body,
        port_.is_halved()
            ? "The tile holds the frequencies whose first digit is in the lower half;\n// "
              "the others are conjugates of their negatives."
            : "");
  }

 private:
  /// Each axis's index, or that of the negative frequency.
  [[nodiscard]] Statements names(bool negated) const {
    Statements names;
    for (std::size_t axis = 0; axis < problem_.axes.size(); ++axis) {
      const std::string name = axis_name(problem_, axis);
      const std::string negative = format("{} - {}", problem_.axes[axis].length, name);
      names.push_back(!negated    ? name
                      : axis == 0 ? negative
                                  : format("{} == 0 ? 0 : {}", whole_index(axis), negative));
    }
    return names;
  }

  [[nodiscard]] std::string whole_index(std::size_t axis) const {
    const std::string name = axis_name(problem_, axis);
    return spacing_.apart > 0 && spacing_.axis == axis
               ? format("({} + r * {})", name, spacing_.apart)
               : name;
  }

  /// How far apart the spaced elements lie in the tile.
  [[nodiscard]] Int spacing_stride() const {
    return slots_along(port_, tile_, spacing_.axis)(spacing_.apart);
  }

  [[nodiscard]] Sum unspaced_slot(const Statements& indices, Int scalars = 1) const {
    return Sum()
        .add("line", scalars * tile_.digits[0].stride)
        .add(format("{}(io, {})", slot_function_, fmt::join(indices, ", ")));
  }

  std::string slot(bool negated, Int scalars = 1) {
    return swizzled(draft_, tile_,
                    unspaced_slot(names(negated), scalars)
                        .add("r", negated ? -spacing_stride() : spacing_stride())
                        .text());
  }

  std::string slot_sum() {
    if (tile_.prime_sequence > 0) {
      return draft_.table(port_.stores ? "store_slots" : "load_slots",
                          rader_slots(tile_, port_.is_in, is_in_scalars(port_, tile_))) +
             "[x]";
    }
    Sum sum;
    for (std::size_t axis = 0; axis < problem_.axes.size(); ++axis)
      sum.add(slots_along(port_, tile_, axis).text(axis_name(problem_, axis)));
    return sum.text();
  }

  /// Along a single axis, these two frequencies are real by definition.
  [[nodiscard]] std::string clear_real_bins() const {
    if (problem_.axes.size() > 1) return {};
    return format("if ({0} == 0 || 2 * {0} == {1}) v.{2} = 0;", whole_index(0),
                  problem_.axes.front().length, draft_.parts().imaginary);
  }

  Statements get_with_alias(link::Alias alias) {
    const std::string twin =
        swizzled(draft_, tile_, unspaced_slot({std::to_string(alias.twin)}).text());
    return {format("const complex_t v = tile[{}];", slot(false)),
            format("return {} == {} ? {}(v, tile[{}]) : v;", whole_index(0), alias.position,
                   draft_.use_for_lanes("cadd"), twin)};
  }

  [[nodiscard]] Statements get_half_spectrum() const {
    Statements chosen = names(false);
    const Statements negatives = names(true);
    for (std::size_t i = 0; i < chosen.size(); ++i)
      chosen[i] = format("held ? {} : {}", chosen[i], negatives[i]);
    return {
        format("const bool held = x % {} <= {};", first_radix_, first_radix_ / 2),
        format("complex_t v = tile[{}{}];", unspaced_slot(chosen).text(),
               spacing_.apart > 0 ? format(" + r * (held ? {0} : -{0})", spacing_stride()) : ""),
        format("v.{0} = held ? v.{0} : -v.{0};", draft_.parts().imaginary),
        tile_.prime_sequence > 0 ? clear_real_bins() : "", "return v;"};
  }

  Statements put_half_spectrum() {
    return {clear_real_bins(),
            format("if (x % {} <= {}) tile[{}] = v;", first_radix_, first_radix_ / 2, slot(false)),
            format("if ({3} != 0 && 2 * {3} != {0} && ({0} - x) % {1} <= {2}) {{",
                   problem_.axes.front().length, first_radix_, first_radix_ / 2, whole_index(0)),
            format("  tile[{}] = {}(v);", slot(true), draft_.use_for_lanes("conjugate")), "}"};
  }

  Draft& draft_;
  const Port& port_;
  const Problem& problem_;
  const Tile& tile_;
  Spacing spacing_;
  Int first_radix_;
  std::string slot_function_;
};

}  // namespace

Int spacing_unit(const Port& port, const Tile& tile, std::size_t axis) {
  const Int unit = slots_along(port, tile, axis).unit();
  if (tile.prime_sequence > 0 || unit == 0) return port.length(axis);
  // Only the leading term changes, and not whether the tile holds a frequency or its negative.
  return std::lcm(unit, axis == 0 && port.is_halved() ? first_radix(tile) : 1);
}

std::string define_staging(Draft& draft, const Port& port, const Tile& tile, Spacing spacing) {
  return Staging(draft, port, tile, spacing).define();
}

std::string staging_indices(const Problem& problem) {
  Statements names(problem.axes.size());
  for (std::size_t axis = 0; axis < names.size(); ++axis) names[axis] = axis_name(problem, axis);
  return fmt::to_string(fmt::join(names, ", "));
}

std::string swizzled(Draft& draft, const Tile& tile, const std::string& slot) {
  if (tile.swizzle.shifts.empty()) return slot;
  const std::string function = draft.define(
      "int", "swizzled", "int slot",
      {format("return slot ^ ((slot >> {}) & {});", fmt::join(tile.swizzle.shifts, " ^ slot >> "),
              tile.swizzle.mask)},
      "Spreads the tile over the banks of local memory without padding. It is linear under ^.");
  return format("{}({})", function, slot);
}

}  // namespace fftsmith
