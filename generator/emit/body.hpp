#pragma once

#include <string>

#include "generator/emit/memory.hpp"

namespace fftsmith {

/// How a problem's lines are shared out. A body takes `lines` of them. A work-group has
/// `per_group`, and where those are more it runs the body in rounds, each with a `group` of its
/// own. In a SharedLaunch, `per_group` is a slice's lines, and each round is a work-group.
struct Sharing {
  /// In each member of the batch.
  Int member_lines;
  Int lines;
  Int per_group = lines;

  [[nodiscard]] Int rounds() const { return ceil_div(per_group, lines); }
  /// Whether some runs of the body may have fewer lines; none has none.
  [[nodiscard]] bool has_spare() const {
    return per_group % lines != 0 || member_lines % per_group != 0;
  }
  /// Whether no run of the body passes the end of the loop.
  [[nodiscard]] bool tiles(const Dim& loop) const {
    return loop.length_for(1) % lines == 0 && per_group % lines == 0;
  }
  /// The number of the body's first line, as an expression of `group`.
  [[nodiscard]] std::string first_line() const;
};

/// A step of a variable along a side.
struct Move {
  std::string variable;
  Pitch pitch;
};

/// A function that takes some of a problem's lines from load to store, while it is written. Its
/// statements have `io`, `group` and, if it asks for one, `tile`.
class Body {
 public:
  Body(Draft& kernel, const Problem& work, Sharing shares)
      : draft(kernel),
        problem(work),
        sharing(shares),
        input(draft, loaded(problem)),
        output(draft, stored(problem)) {}

  Memory& memory(bool stores) { return stores ? output : input; }
  /// Defines a side's chain, a function for each link, and returns the outermost:
  ///
  ///   pair_t load(io, at, positions...)      void store(io, at, positions..., v)
  std::string chain(bool stores);
  /// Its `at` and positions, for the line_t `place` moved on by `moves`.
  [[nodiscard]] std::string address(bool stores, const std::string& place,
                                    const std::vector<Move>& moves) const;
  /// One of those positions.
  [[nodiscard]] std::string position(bool stores, const std::string& place,
                                     const std::vector<Move>& moves, std::size_t axis) const;
  /// Calls of the chains.
  std::string load(const std::string& place, const std::vector<Move>& moves);
  std::string store(const std::string& place, const std::vector<Move>& moves,
                    const std::string& value);

  /// Defines `line_t locate(io, group, line)`, and returns its name. A line_t has the offsets
  /// `load` and `store`, and as needed their positions, `frequency` and `spectrum`.
  std::string locate();
  [[nodiscard]] const Statements& line_members() const { return line_members_; }

  /// Declares `lines_here`, if the body may have spare lines.
  void count_lines();
  void need_tile(Int elements);
  /// Defines the function, and returns the statement that calls it for a group.
  std::string finish(const std::string& name, const std::string& comment, const std::string& group);

  Draft& draft;
  const Problem& problem;
  const Sharing sharing;
  Memory input;
  Memory output;
  Writer out;
  /// The pointer to the `line_t` of a pass's first lane, and the next lanes' after it.
  std::string place_pointer = "&place";

 private:
  Statements line_members_;
  bool has_tile_ = false;
};

}  // namespace fftsmith
