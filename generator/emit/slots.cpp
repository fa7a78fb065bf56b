#include "generator/emit/slots.hpp"

#include <algorithm>
#include <numeric>

#include "generator/emit/tables.hpp"

namespace fftsmith {
namespace {

using fmt::format;

/// One term of an offset in the tile: (index / below % extent) * stride.
struct Place {
  Int below;
  Int extent;
  Int stride;
};

/// The least significant first. Digits that follow each other without padding become one.
std::vector<Place> places_of(const std::vector<Digit>& digits, bool by_time, bool in_scalars) {
  std::vector<Place> places;
  for (const Digit& digit : digits) {
    const Int below = by_time ? digit.time : digit.frequency;
    if (in_scalars && digit.sequence == 1 && digit.rank == 0) {
      // Two reals of the first digit share a complex element.
      places.push_back({below, 2, 1});
      places.push_back({2 * below, ceil_div(digit.radix, 2), 2 * digit.stride});
    } else {
      places.push_back({below, digit.radix, digit.stride * (in_scalars ? 2 : 1)});
    }
  }
  std::erase_if(places, [](const Place& place) { return place.extent == 1; });
  std::ranges::sort(places, {}, &Place::below);
  std::vector<Place> joined;
  for (const Place& place : places) {
    if (!joined.empty() && place.stride == joined.back().stride * joined.back().extent) {
      joined.back().extent *= place.extent;
    } else {
      joined.push_back(place);
    }
  }
  return joined;
}

Int slot_of(const std::vector<Place>& places, Int index) {
  Int slot = 0;
  for (const Place& place : places) {
    const Int quotient = index / place.below;
    slot += (&place == &places.back() ? quotient : quotient % place.extent) * place.stride;
  }
  return slot;
}

std::string slot_text(const std::vector<Place>& places, const std::string& index) {
  Sum sum;
  for (const Place& place : places) {
    sum.add(digit_of(index, place.below, place.extent, &place == &places.back()), place.stride);
  }
  return sum.text();
}

/// The coprime factors split by Good and Thomas, and the prime's part in Rader's order.
Table rader_slots(const Tile& tile, const Factoring& factoring, bool is_in, bool in_scalars) {
  const Int prime = factoring.prime;
  const Int rest = product(factoring.radices);
  const std::vector<Place> outer = places_of(tile.digits_of(1), is_in, in_scalars);
  const std::vector<Place> inner =
      places_of(tile.digits_of(tile.rader_sequence.value()), true, in_scalars);
  std::string key = format("slots {} {} {}", prime, is_in, in_scalars);
  for (const Digit& digit : tile.digits) key += format(" {}:{}", digit.radix, digit.stride);

  return index_table(key, prime * rest, 2 * tile.size, [=] {
    std::vector<Int> ranks(as_size(prime), prime - 1);
    const std::vector<Int> powers = generator_powers(prime);
    for (Int m = 0; m < prime - 1; ++m)
      ranks[as_size(powers[as_size(m)])] = is_in ? m : (prime - 1 - m) % (prime - 1);

    std::vector<Int> slots(as_size(prime * rest));
    for (Int i = 0; i < prime * rest; ++i) {
      const Int index = is_in ? (i % rest * prime + i % prime * rest) % (prime * rest) : i;
      slots[as_size(index)] = slot_of(outer, i % rest) + slot_of(inner, ranks[as_size(i % prime)]);
    }
    return slots;
  });
}

bool is_halved(const Problem& problem, bool stores) {
  return problem.has_half_spectrum() && stores != problem.mirrored;
}

/// The side's reals lie in pairs in the tile's elements.
bool is_in_scalars(const Problem& problem, const Tile& tile, bool stores) {
  const std::vector<Digit> digits = tile.digits_of(1);
  return problem.real && !is_halved(problem, stores) && !digits.empty() && digits.front().radix > 1;
}

std::vector<Place> places_along(const Problem& problem, const Tile& tile, std::size_t axis,
                                bool stores) {
  const bool by_time = stores == problem.mirrored || problem.filter.has_value();
  return places_of(tile.digits_of(axis + 1), by_time, is_in_scalars(problem, tile, stores));
}

class Staging {
 public:
  Staging(Draft& draft, const Tile& tile, const KernelChoice& choice, bool stores,
          std::optional<Spacing> spacing)
      : draft_(draft),
        problem_(draft.problem()),
        tile_(tile),
        choice_(choice),
        stores_(stores),
        is_in_(stores == problem_.mirrored),
        is_halved_(is_halved(problem_, stores)),
        spacing_(spacing),
        first_radix_(choice.axes.front().first_radix()) {}

  void define() {
    const bool in_scalars = is_in_scalars(problem_, tile_, stores_);
    const std::string indices = "uint " + fmt::to_string(fmt::join(names(false), ", uint "));
    draft_.helpers().function("", format("int {}(const io_t* io, {})", slot_function(), indices),
                              {format("return {};", slot_sum(in_scalars))});

    std::vector<std::string> body;
    if (is_halved_) {
      body = stores_ ? get_half_spectrum() : put_half_spectrum();
    } else if (in_scalars) {
      const std::string scalar = format("((__local lane_t*)tile)[{}]", slot(false, 2));
      body = {stores_ ? format("return (complex_t)({}, (lane_t)0);", scalar)
                      : format("{} = v.{};", scalar, draft_.parts().real)};
    } else {
      body = {stores_ ? format("return tile[{}];", slot(false))
                      : format("tile[{}] = v;", slot(false))};
    }
    const std::string parameters = "const io_t* io, __local complex_t* tile, int line, " + indices +
                                   (spacing_ ? ", int r" : "");
    draft_.helpers().function(
        is_halved_ ? "The tile holds the frequencies whose first digit is in the lower half;\n// "
                     "the others are conjugates of their mirror images."
                   : "",
        stores_ ? format("complex_t tile_get({})", parameters)
                : format("void tile_put({}, complex_t v)", parameters),
        body);
  }

 private:
  [[nodiscard]] std::string slot_function() const { return stores_ ? "store_slot" : "load_slot"; }

  /// Each axis's index, or that of its mirror image.
  [[nodiscard]] std::vector<std::string> names(bool mirrored) const {
    std::vector<std::string> names;
    for (std::size_t axis = 0; axis < problem_.axes.size(); ++axis) {
      const std::string name = axis_name(problem_, axis);
      const std::string image = format("{} - {}", problem_.axes[axis].length, name);
      names.push_back(!mirrored   ? name
                      : axis == 0 ? image
                                  : format("{} == 0 ? 0 : {}", whole_index(axis), image));
    }
    return names;
  }

  [[nodiscard]] std::string whole_index(std::size_t axis) const {
    const std::string name = axis_name(problem_, axis);
    return spacing_ && spacing_->axis == axis ? format("({} + r * {})", name, spacing_->apart)
                                              : name;
  }

  /// How far apart the spaced elements lie in the tile.
  [[nodiscard]] Int spacing_stride() const {
    return spacing_
               ? slot_of(places_along(problem_, tile_, spacing_->axis, stores_), spacing_->apart)
               : 0;
  }

  [[nodiscard]] std::string slot(bool mirrored, Int scalars = 1) const {
    const Sum sum =
        Sum()
            .add("line", scalars * tile_.digits[0].stride)
            .add(format("{}(io, {})", slot_function(), fmt::join(names(mirrored), ", ")))
            .add("r", mirrored ? -spacing_stride() : spacing_stride());
    return swizzled(tile_, sum.text());
  }

  std::string slot_sum(bool in_scalars) {
    if (tile_.rader_sequence) {
      return draft_.table(slot_function() + "s",
                          rader_slots(tile_, choice_.axes.front(), is_in_, in_scalars)) +
             "[x]";
    }
    Sum sum;
    for (std::size_t axis = 0; axis < problem_.axes.size(); ++axis) {
      sum.add(slot_text(places_along(problem_, tile_, axis, stores_), axis_name(problem_, axis)));
    }
    return sum.text();
  }

  /// Along a single axis, these two frequencies are real by definition.
  void clear_real_bins(std::vector<std::string>& body) const {
    if (problem_.axes.size() > 1) return;
    body.push_back(format("if ({0} == 0 || 2 * {0} == {1}) v.{2} = 0;", whole_index(0),
                          problem_.axes.front().length, draft_.parts().imaginary));
  }

  [[nodiscard]] std::vector<std::string> get_half_spectrum() const {
    std::vector<std::string> chosen = names(false);
    const std::vector<std::string> images = names(true);
    for (std::size_t i = 0; i < chosen.size(); ++i)
      chosen[i] = format("held ? {} : {}", chosen[i], images[i]);
    std::vector<std::string> body{
        format("const bool held = x % {} <= {};", first_radix_, first_radix_ / 2),
        format("complex_t v = tile[{}{}];",
               Sum()
                   .add("line", tile_.digits[0].stride)
                   .add(format("store_slot(io, {})", fmt::join(chosen, ", ")))
                   .text(),
               spacing_ ? format(" + r * (held ? {0} : -{0})", spacing_stride()) : ""),
        format("v.{0} = held ? v.{0} : -v.{0};", draft_.parts().imaginary)};
    if (tile_.rader_sequence) clear_real_bins(body);
    body.emplace_back("return v;");
    return body;
  }

  [[nodiscard]] std::vector<std::string> put_half_spectrum() const {
    const Int length = problem_.axes.front().length;
    std::vector<std::string> body;
    clear_real_bins(body);
    body.push_back(
        format("if (x % {} <= {}) tile[{}] = v;", first_radix_, first_radix_ / 2, slot(false)));
    body.push_back(format("if ({3} != 0 && 2 * {3} != {0} && ({0} - x) % {1} <= {2}) {{", length,
                          first_radix_, first_radix_ / 2, whole_index(0)));
    body.push_back(format("  tile[{}] = {}(v);", slot(true), draft_.for_lanes("conjugate")));
    body.emplace_back("}");
    return body;
  }

  Draft& draft_;
  const Problem& problem_;
  const Tile& tile_;
  const KernelChoice& choice_;
  bool stores_;
  bool is_in_;
  bool is_halved_;
  std::optional<Spacing> spacing_;
  Int first_radix_;
};

}  // namespace

Int spacing_unit(const Problem& problem, const Tile& tile, std::size_t axis, bool stores) {
  const std::vector<Place> places = places_along(problem, tile, axis, stores);
  if (tile.rader_sequence || places.empty()) return staged_length(problem, axis, stores);
  // Only the leading place changes, and not whether the tile holds a frequency or its image.
  return std::lcm(places.back().below,
                  axis == 0 && is_halved(problem, stores) ? tile.digits[1].radix : 1);
}

void define_staging(Draft& draft, const Tile& tile, const KernelChoice& choice, bool stores,
                    std::optional<Spacing> spacing) {
  Staging(draft, tile, choice, stores, spacing).define();
}

Int staged_length(const Problem& problem, std::size_t axis, bool stores) {
  return stores == problem.mirrored ? problem.held_in(axis) : problem.held_out(axis);
}

std::string staging_indices(const Problem& problem) {
  std::vector<std::string> names(problem.axes.size());
  for (std::size_t axis = 0; axis < names.size(); ++axis) names[axis] = axis_name(problem, axis);
  return fmt::to_string(fmt::join(names, ", "));
}

void define_swizzle(Draft& draft, const Tile& tile) {
  if (tile.swizzle.shifts.empty()) return;
  draft.helpers().function(
      "Spreads the tile over the banks of local memory without padding. It is linear under ^.",
      "int swizzled(int slot)",
      {format("return slot ^ ((slot >> {}) & {});", fmt::join(tile.swizzle.shifts, " ^ slot >> "),
              tile.swizzle.mask)});
}

std::string swizzled(const Tile& tile, const std::string& slot) {
  return tile.swizzle.shifts.empty() ? slot : "swizzled(" + slot + ")";
}

void define_rader_slot(Draft& draft, const Tile& tile) {
  if (!draft.needs_defining("rader_slot")) return;
  const std::vector<Place> places =
      places_of(tile.digits_of(tile.rader_sequence.value()), true, false);
  draft.helpers().function("", "int rader_slot(uint m)",
                           {format("return {};", slot_text(places, "m"))});
}

}  // namespace fftsmith
