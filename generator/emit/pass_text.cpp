#include "generator/emit/pass_text.hpp"

#include <algorithm>

#include "generator/codelet/print.hpp"
#include "generator/emit/factors.hpp"
#include "generator/emit/rader.hpp"
#include "generator/emit/slots.hpp"
#include "generator/model/format.hpp"

namespace fftsmith {
namespace {

/// A counter with its weight in each index that the pass computes.
struct Weights {
  Counter counter;
  Int slot = 0;
  Pitch load{};
  Pitch store{};
  Int frequency = 0;
  Int time = 0;

  [[nodiscard]] bool continues(const Weights& inner) const {
    const Int n = inner.counter.extent;
    return slot == inner.slot * n && load == inner.load * n && store == inner.store * n &&
           frequency == inner.frequency * n && time == inner.time * n;
  }
};

class PassPrinter {
 public:
  PassPrinter(Body& body, const Tile& tile, const Pass& pass, const Accessor& accessor)
      : body_(body),
        accessor_(accessor),
        draft_(body.draft),
        problem_(body.problem),
        tile_(tile),
        pass_(pass),
        digit_(tile.digits[pass.digit]),
        leads_(digit_.sequence == 1 && digit_.rank == 0),
        is_of_prime_(tile.is_of_prime(digit_)),
        is_split_(leads_ && problem_.resolved > 1),
        convolves_rows_(pass.role == Pass::Role::convolve && has_spectrum_rows(problem_)) {}

  PassText print() {
    collect_counters();
    declare_indices();
    const Int reads = value_count(false);
    const Int writes = value_count(true);
    text_.values = std::max({reads, writes, digit_.extent});
    text_.stores = pass_.stores;
    text_.needs_place = pass_.loads || pass_.stores || is_split_ || convolves_rows_;
    const auto element = [&] {
      return format("tile[slot {} {}]", tile_.swizzle.shifts.empty() ? '+' : '^',
                    swizzled(draft_, tile_, Sum().add("r", digit_.stride).text()));
    };
    if (pass_.loads) {
      text_.load = each_value(reads, format("v[r] = {};", access(false)));
      text_.loaded_values = reads;
    } else {
      add(each_value(reads, format("v[r] = {};", element())));
    }

    if (pass_.role != Pass::Role::dif) twiddle();
    butterfly(pass_.role == Pass::Role::dif);
    if (pass_.role == Pass::Role::convolve) {
      multiply_by_spectrum();
      butterfly(true);
    }
    if (pass_.role != Pass::Role::dit) twiddle();
    if (is_of_prime_ && digit_.rank == 0 && pass_.role != Pass::Role::dit) {
      add(each_value(writes, format("v[r].{0} = -v[r].{0};", draft_.parts().imaginary)));
    }

    add(each_value(writes, pass_.stores ? access(true) : element() + " = v[r];"));
    text_.comment = comment();
    return text_;
  }

 private:
  void add(std::string statement) { text_.statements.push_back(std::move(statement)); }

  [[nodiscard]] bool is_real() const { return problem_.real && leads_ && digit_.radix > 1; }
  [[nodiscard]] bool is_convolving() const { return problem_.filter || is_of_prime_; }
  [[nodiscard]] bool meets_memory(bool writes) const { return writes ? pass_.stores : pass_.loads; }

  /// In the tile, two reals share a value.
  [[nodiscard]] Int value_count(bool writes) const {
    const bool is_spectrum = pass_.role == (writes ? Pass::Role::dit : Pass::Role::dif);
    if (!is_real() || is_spectrum) return digit_.extent;
    return meets_memory(writes) ? digit_.radix : ceil_div(digit_.radix, 2);
  }

  [[nodiscard]] Weights weights_of(const Digit& digit) const {
    const bool own = digit.sequence == digit_.sequence;
    return {.counter = {digit.name, digit.extent},
            .slot = digit.stride,
            .load = pass_.loads ? digit.load : Pitch{},
            .store = pass_.stores ? digit.store : Pitch{},
            .frequency = own && digit.rank < digit_.rank ? digit.frequency : 0,
            .time = own && is_split_ ? digit.time : 0};
  }

  /// Neighbouring digits that act as one number share a counter, which saves divisions.
  void collect_counters() {
    bool may_join = false;
    for (const std::size_t index : pass_.order) {
      const Digit& digit = tile_.digits[index];
      const Weights weights = weights_of(digit);
      if (tile_.is_of_prime(digit) && !is_of_prime_) {
        // Passes over the other factor also cover the element that the convolution leaves out.
        if (!std::exchange(covers_prime_, true))
          weights_.push_back({{"m", digit.time * digit.radix * digit.frequency + 1}});
        may_join = false;
      } else if (may_join && index != 0 && weights.continues(weights_.back())) {
        Counter& counter = weights_.back().counter;
        counter = {digit.name + counter.name, digit.extent * counter.extent};
      } else {
        weights_.push_back(weights);
        may_join = index != 0;
      }
    }
    for (const Weights& weights : weights_) text_.counters.push_back(weights.counter);
  }

  void declare_indices() {
    const auto sum_of = [&](Int Weights::*weight) {
      Sum sum;
      for (const Weights& weights : weights_) sum.add(weights.counter.name, weights.*weight);
      return sum;
    };
    if (!pass_.loads || !pass_.stores) {
      Sum slot = sum_of(&Weights::slot);
      if (covers_prime_) slot.add(rader_slot(draft_, tile_));
      add(format("const int slot = {};", swizzled(draft_, tile_, slot.text())));
    }
    if (digit_.rank > 0 || pass_.role == Pass::Role::convolve)
      add(format("const int k = {};", sum_of(&Weights::frequency).text()));
    if (is_split_) add(format("const int n = {};", sum_of(&Weights::time).text()));
  }

  [[nodiscard]] std::vector<Move> moves(bool stores) const {
    std::vector<Move> moves;
    for (const Weights& weights : weights_) {
      if (weights.counter.name != "line")
        moves.push_back({weights.counter.name, stores ? weights.store : weights.load});
    }
    const Weights own = weights_of(digit_);
    moves.push_back({"r", stores ? own.store : own.load});
    return moves;
  }

  std::string access(bool stores) {
    if (accessor_) return accessor_(stores, moves(stores));
    return stores ? body_.store("place", moves(true), "v[r]") : body_.load("place", moves(false));
  }

  void twiddle() {
    if (digit_.rank > 0) add(inner_twiddle(body_, digit_));
    if (!is_split_) return;
    OuterTwiddle outer = outer_twiddle(body_, digit_);
    text_.for_each_line = std::move(outer.preparation);
    add(outer.statement);
  }

  void butterfly(bool is_dif) {
    if (digit_.radix == 1) return;
    Symmetry symmetry = Symmetry::none;
    if (is_real()) symmetry = is_dif ? Symmetry::real_output : Symmetry::real_input;
    const auto packing = [&](Symmetry real_side) {
      return symmetry == real_side && meets_memory(is_dif) ? Packing::real_parts
                                                           : Packing::both_parts;
    };
    const Butterfly derived = derive_butterfly(digit_.radix, symmetry);
    const auto text_for = [&](int dither) {
      return print_butterfly(derived, packing(Symmetry::real_input), packing(Symmetry::real_output),
                             draft_.parts(), [&](Exact constant) {
                               return draft_.real(dithered(constant, dither, problem_.precision));
                             });
    };
    const bool goes_back = is_dif && is_convolving();
    const Statements text = text_for(problem_.dither + (goes_back ? 1 : 0));
    const bool differs = goes_back && !is_real() && text != text_for(problem_.dither);

    const char* suffix = differs ? "_back" : !is_real() ? "" : is_dif ? "_to_real" : "_of_real";
    add(draft_.define("void", format("dft{}{}", digit_.radix, suffix), "complex_t* v", text,
                      differs
                          ? "Some constants are rounded the other way, so that their errors cancel."
                          : "") +
        "(v);");
  }

  /// The inverse transform that follows is a forward one of the conjugate.
  void multiply_by_spectrum() {
    const Int length = digit_.frequency * digit_.radix;
    const std::string k = Sum().add("k").add("r", digit_.frequency).text();
    if (problem_.filter && problem_.filter->callback != nullptr) {
      const std::string value = filtered_by_callback(body_, *problem_.filter, k);
      return add(each_value(digit_.extent,
                            format("v[r] = {}({});", draft_.use_for_lanes("conjugate"), value)));
    }
    const std::string factor =
        problem_.filter
            ? spectrum_factor(body_, *problem_.filter, length, k)
            : draft_.spread(
                  format("{}[{}]",
                         draft_.table("rader_spectrum", rader_spectrum(problem_, length + 1)), k));
    const std::string multiply = draft_.use_for_lanes("cmul");
    const std::string product = each_value(
        digit_.extent,
        format("v[r] = {}({}(v[r], {}));", draft_.use_for_lanes("conjugate"), multiply, factor));
    for (const std::string& statement :
         is_of_prime_ ? rader_product(draft_, tile_, product) : Statements{product})
      add(statement);
  }

  [[nodiscard]] std::string comment() const {
    std::string text = format("Radix {} over digit {}", digit_.radix, digit_.name);
    if (pass_.role == Pass::Role::convolve)
      text += format(", the product with {} spectrum, and back",
                     is_of_prime_ ? "Rader's" : "the filter's");
    if (pass_.role == Pass::Role::dif && is_convolving()) text += ", on the way back";
    if (pass_.loads) text += ", from memory";
    if (pass_.stores) text += ", to memory";
    return text + ".";
  }

  Body& body_;
  const Accessor& accessor_;
  Draft& draft_;
  const Problem& problem_;
  const Tile& tile_;
  const Pass& pass_;
  const Digit& digit_;
  bool leads_;
  bool is_of_prime_;
  bool is_split_;
  bool convolves_rows_;
  bool covers_prime_ = false;
  std::vector<Weights> weights_;
  PassText text_;
};

}  // namespace

PassText pass_text(Body& body, const Tile& tile, const Pass& pass, const Accessor& accessor) {
  return PassPrinter(body, tile, pass, accessor).print();
}

}  // namespace fftsmith
