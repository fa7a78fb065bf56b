#include "generator/emit/tile.hpp"

#include <algorithm>

#include "generator/emit/writer.hpp"

namespace fftsmith {
namespace {

void add_sequence(Tile& tile, std::size_t sequence, const std::string& name,
                  const std::vector<Int>& radices, const Problem& problem, const Dim& axis,
                  bool convolves) {
  const std::size_t first = tile.digits.size();
  Int time = product(radices);
  Int frequency = 1;
  for (std::size_t rank = 0; rank < radices.size(); ++rank) {
    const Int radix = radices[rank];
    time /= radix;
    const auto pitch = [&](const Port& port) {
      return port.pitch(axis) * (port.is_in || convolves ? time : frequency);
    };
    tile.digits.push_back({name + std::to_string(rank), sequence, rank, radix, radix, time,
                           frequency, pitch(loaded(problem)), pitch(stored(problem))});
    tile.passes.push_back({.digit = first + rank});
    frequency *= radix;
  }
  if (!convolves) return;
  tile.passes.back().role = Pass::Role::convolve;
  for (std::size_t rank = radices.size() - 1; rank-- > 0;)
    tile.passes.push_back({.digit = first + rank, .role = Pass::Role::dif});
}

}  // namespace

std::vector<Digit> Tile::digits_of(std::size_t sequence) const {
  std::vector<Digit> found;
  std::ranges::copy_if(digits, std::back_inserter(found),
                       [&](const Digit& digit) { return digit.sequence == sequence; });
  return found;
}

Slots::Slots(const Tile& tile, std::size_t sequence, bool by_time, bool in_scalars) {
  std::vector<Term> terms;
  for (const Digit& digit : tile.digits_of(sequence)) {
    const Int below = by_time ? digit.time : digit.frequency;
    if (in_scalars && sequence == 1 && digit.rank == 0) {
      // Two reals of the first digit share a complex element.
      terms.push_back({below, 2, 1});
      terms.push_back({2 * below, ceil_div(digit.radix, 2), 2 * digit.stride});
    } else {
      terms.push_back({below, digit.radix, digit.stride * (in_scalars ? 2 : 1)});
    }
  }
  std::erase_if(terms, [](const Term& term) { return term.extent == 1; });
  std::ranges::sort(terms, {}, &Term::below);
  for (const Term& term : terms) {
    if (!terms_.empty() && term.stride == terms_.back().stride * terms_.back().extent) {
      terms_.back().extent *= term.extent;
    } else {
      terms_.push_back(term);
    }
  }
}

Int Slots::operator()(Int index) const {
  Int slot = 0;
  for (const Term& term : terms_) {
    const Int quotient = index / term.below;
    slot += (&term == &terms_.back() ? quotient : quotient % term.extent) * term.stride;
  }
  return slot;
}

std::string Slots::text(const std::string& index) const {
  Sum sum;
  for (const Term& term : terms_)
    sum.add(digit_of(index, term.below, term.extent, &term == &terms_.back()), term.stride);
  return sum.text();
}

std::string axis_name(const Problem& problem, std::size_t axis) {
  const std::size_t from_fastest = problem.real ? axis : problem.axes.size() - 1 - axis;
  return {static_cast<char>('x' + from_fastest)};
}

Tile tile_of(const Problem& problem, const KernelChoice& choice, Int lanes) {
  const Dim lines = problem.loops.empty() ? Dim{} : problem.loops.front();
  Tile tile{.digits = {{.name = "line",
                        .extent = choice.lines / lanes,
                        .load = loaded(problem).pitch(lines),
                        .store = stored(problem).pitch(lines)}}};
  for (std::size_t axis = 0; axis < problem.axes.size(); ++axis) {
    const Factoring& factoring = choice.axes[axis];
    add_sequence(tile, axis + 1, axis_name(problem, axis), factoring.radices, problem,
                 problem.axes[axis], problem.filter.has_value());
    if (!factoring.is_permuted()) continue;
    tile.prime_sequence = axis + 2;
    add_sequence(tile, axis + 2, "m", factoring.rader_radices, problem, problem.axes[axis], true);
  }
  if (problem.real && !choice.axes.front().radices.empty())
    tile.digits[1].extent = tile.digits[1].radix / 2 + 1;

  // The transpose of a pass that decimates in time decimates in frequency.
  to_running_order(tile.passes, problem);
  for (Pass& pass : tile.passes) {
    if (!loaded(problem).is_in && pass.role != Pass::Role::convolve)
      pass.role = pass.role == Pass::Role::dit ? Pass::Role::dif : Pass::Role::dit;
  }
  tile.passes.front().loads = !choice.stages(loaded(problem).is_in);
  tile.passes.back().stores = !choice.stages(stored(problem).is_in);
  return tile;
}

}  // namespace fftsmith
