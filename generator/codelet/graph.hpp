#pragma once

#include <map>
#include <tuple>
#include <vector>

#include "generator/model/roots.hpp"

namespace fftsmith {

/// A node's value times a constant. The constant stays pending until a sum can absorb it, so that
/// nearly every multiplication becomes half of a fused multiply-add.
struct Term {
  std::size_t node = 0;
  Exact factor = 0;

  [[nodiscard]] bool is_zero() const { return factor == 0; }
  Term operator*(Exact constant) const { return {node, factor * constant}; }
  Term operator-() const { return {node, -factor}; }
  bool operator==(const Term& other) const {
    return factor == other.factor && (is_zero() || node == other.node);
  }
};

/// Straight-line real arithmetic. The first nodes are the inputs; each later one is a + c b.
class Graph {
 public:
  struct Sum {
    std::size_t first;
    Term second;
  };

  explicit Graph(std::size_t inputs) : inputs_(inputs) {}

  static Term input(std::size_t index) { return {index, 1}; }
  /// Folds zeros and constants, and reuses a sum that exists.
  Term add(Term a, Term b);

  [[nodiscard]] std::size_t inputs() const { return inputs_; }
  [[nodiscard]] const Sum& sum(std::size_t node) const { return sums_[node - inputs_]; }
  /// The sums that the outputs depend on, in an order that can be computed.
  [[nodiscard]] std::vector<std::size_t> sums_behind(const std::vector<Term>& outputs) const;

 private:
  std::size_t inputs_;
  std::vector<Sum> sums_;
  std::map<std::tuple<std::size_t, std::size_t, Exact>, std::size_t> known_sums_;
};

}  // namespace fftsmith
