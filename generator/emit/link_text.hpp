#pragma once

#include <functional>
#include <string>
#include <vector>

#include "generator/emit/draft.hpp"

namespace fftsmith {

/// A link as the body of a function of `io`, `at`, the position `n` along its axis, any other
/// positions and, to store, the value `v`.
struct LinkText {
  std::string name;
  std::string comment;
  std::vector<std::string> statements;
  /// Conditions on `n` under which the statements do not serve a whole vector, since its lanes lie
  /// on both sides of an edge.
  std::vector<std::string> breaks{};
};

/// The function that a link calls: the next one towards memory.
struct NextLink {
  std::string function{};
  std::size_t positions = 0;
  /// That of the link that calls it.
  std::size_t axis = 0;
  /// The arguments ahead of the positions.
  std::string context = "io, at";
  /// If set, the chain moves a `complex_t` at a time, and its positions are the first lane's. This
  /// takes the place of `function`, for a position and the step from there to the next lane's.
  std::function<std::string(const std::string& position, Int step)> for_vectors{};
  /// That step, for the link that calls it.
  Int step = 0;

  /// The name of an axis's position, or `own` for the caller's axis.
  [[nodiscard]] std::string position(std::size_t of, const std::string& own = "n") const;
  /// `slope` is how much `at` grows with `n`.
  [[nodiscard]] std::string load(const std::string& at = "n", Int slope = 1) const;
  [[nodiscard]] std::string store(const std::string& at = "n", Int slope = 1,
                                  const std::string& value = "v") const;

 private:
  [[nodiscard]] std::string open_call(const std::string& own, Int slope) const;
};

LinkText link_text(Draft& draft, const Port& port, const Link& link, const NextLink& next);

/// Whether the link has a text for vectors whose lanes lie `step` positions apart.
bool serves_vectors(const Link& link, Int step);

/// If a link is given the first `count` positions, it uses the first so many of the next link's,
/// every one of them. This is 0 where that is not so, or `count` is 0.
Int positions_behind(const Link& link, Int count);

/// For a link that goes by no position: what it does to `v`, be that a pair or a vector of them.
std::vector<std::string> value_statements(Draft& draft, const Port& port, const Link& link,
                                          Parts parts);

}  // namespace fftsmith
