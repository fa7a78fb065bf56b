#include "generator/codelet/graph.hpp"

#include <algorithm>

namespace fftsmith {
namespace {

/// Whether a sum should keep the factor of `a` pending rather than that of `b`. A factor of 1
/// leaves nothing to pay later; otherwise the larger keeps the printed constant below 1.
bool leads(Term a, Term b) {
  const Exact size_a = abs(a.factor);
  const Exact size_b = abs(b.factor);
  if (size_a == size_b) return a.node < b.node;
  return size_a == 1 || (size_b != 1 && size_a > size_b);
}

}  // namespace

Term Graph::add(Term a, Term b) {
  if (a.is_zero()) return b;
  if (b.is_zero()) return a;
  if (a.node == b.node) return {a.node, a.factor + b.factor};
  if (!leads(a, b)) std::swap(a, b);

  const Term second{b.node, b.factor / a.factor};
  const auto [known, is_new] =
      known_sums_.try_emplace({a.node, second.node, second.factor}, inputs_ + sums_.size());
  if (is_new) sums_.push_back({a.node, second});
  return {known->second, a.factor};
}

std::vector<std::size_t> Graph::sums_behind(const std::vector<Term>& outputs) const {
  std::vector<bool> needed(inputs_ + sums_.size());
  for (const Term& output : outputs) needed[output.node] = needed[output.node] || !output.is_zero();
  std::vector<std::size_t> nodes;
  for (std::size_t node = needed.size(); node-- > inputs_;) {
    if (!needed[node]) continue;
    needed[sum(node).first] = needed[sum(node).second.node] = true;
    nodes.push_back(node);
  }
  std::ranges::reverse(nodes);
  return nodes;
}

}  // namespace fftsmith
