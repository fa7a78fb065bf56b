#pragma once

#include <string>

#include "generator/emit/draft.hpp"

namespace fftsmith {

/// Declares both sides' arguments and defines their chains, a function for each link:
///
///   pair_t load(io, at[, n])      void store(io, at[, n], v)
///
/// `at` is an element offset, and `n` the position, on a side whose links need one.
void define_chains(Draft& draft);

/// Defines `line_t locate(group, line)`, where a group has `lines_per_group` lines. Its members are
/// the offsets `load` and `store`, and as needed `load_position`, `store_position`, `frequency` and
/// `spectrum`.
void define_locate(Draft& draft, Int lines_per_group);

/// A step of a variable along each side.
struct Move {
  std::string variable;
  Pitch pitch;
};

/// The `at[, n]` arguments of a chain, for the line_t `place` moved on by `moves`.
std::string chain_arguments(const Draft& draft, bool stores, const std::string& place,
                            const std::vector<Move>& moves);

}  // namespace fftsmith
