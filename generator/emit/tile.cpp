#include "generator/emit/tile.hpp"

#include <algorithm>

namespace fftsmith {
namespace {

void add_sequence(Tile& tile, std::size_t sequence, const std::string& name,
                  const std::vector<Int>& radices, const Dim& axis, bool convolves) {
  const std::size_t first = tile.digits.size();
  Int time = product(radices);
  Int frequency = 1;
  for (std::size_t rank = 0; rank < radices.size(); ++rank) {
    const Int radix = radices[rank];
    time /= radix;
    tile.digits.push_back({name + std::to_string(rank), sequence, rank, radix, radix, time,
                           frequency, axis.in * time, axis.out * (convolves ? time : frequency)});
    tile.passes.push_back({.digit = first + rank});
    frequency *= radix;
  }
  if (!convolves) return;
  tile.passes.back().role = Pass::Role::convolve;
  for (std::size_t rank = radices.size() - 1; rank-- > 0;) {
    tile.passes.push_back({.digit = first + rank, .role = Pass::Role::mirrored});
  }
}

}  // namespace

std::vector<Digit> Tile::digits_of(std::size_t sequence) const {
  std::vector<Digit> found;
  std::ranges::copy_if(digits, std::back_inserter(found),
                       [&](const Digit& digit) { return digit.sequence == sequence; });
  return found;
}

Int Tile::rader_zero_slot() const {
  const Digit top = digits_of(rader_sequence.value()).front();
  return top.radix * top.stride;
}

std::string axis_name(const Problem& problem, std::size_t axis) {
  const std::size_t from_fastest = problem.real ? axis : problem.axes.size() - 1 - axis;
  return {static_cast<char>('x' + from_fastest)};
}

Tile tile_of(const FftKernel& kernel, Int lanes) {
  const auto& [problem, choice] = kernel;
  const Dim lines = problem.loops.empty() ? Dim{} : problem.loops.front();
  Tile tile{
      .digits = {
          {.name = "line", .extent = choice.lines / lanes, .in = lines.in, .out = lines.out}}};
  for (std::size_t axis = 0; axis < problem.axes.size(); ++axis) {
    const Factoring& factoring = choice.axes[axis];
    add_sequence(tile, axis + 1, axis_name(problem, axis), factoring.radices, problem.axes[axis],
                 problem.filter.has_value());
    if (factoring.prime == 0) continue;
    tile.rader_sequence = axis + 2;
    add_sequence(tile, axis + 2, "m", factoring.rader_radices, problem.axes[axis], true);
  }
  if (problem.real && !choice.axes.front().radices.empty())
    tile.digits[1].extent = tile.digits[1].radix / 2 + 1;

  if (problem.mirrored) {
    std::ranges::reverse(tile.passes);
    for (Pass& pass : tile.passes) {
      if (pass.role == Pass::Role::convolve) continue;
      pass.role = pass.role == Pass::Role::forward ? Pass::Role::mirrored : Pass::Role::forward;
    }
  }
  tile.passes.front().loads = !(problem.mirrored ? choice.stage_out : choice.stage_in);
  tile.passes.back().stores = !(problem.mirrored ? choice.stage_in : choice.stage_out);
  return tile;
}

}  // namespace fftsmith
