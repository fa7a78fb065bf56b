#include "runtime/plan/counter_sets.hpp"

#include "generator/kernel/step.hpp"

namespace fftsmith {
namespace {

/// Further enqueues wait for an earlier one.
constexpr std::size_t most_sets = 64;

driver::Memory new_set(const driver::Context& context) {
  return context.upload(std::vector<std::byte>(SharedLaunch::counter_bytes), true);
}

}  // namespace

void CounterSets::prepare(const driver::Context& context) {
  if (!first_) first_ = new_set(context);
}

CounterSets::Loan CounterSets::borrow(const driver::Context& context, const driver::Queue& queue,
                                      bool in_order) {
  prepare(context);
  if (in_order && !owner_) owner_ = queue.retained();
  if (in_order && owner_->get() == queue.get()) return {first()};

  for (Set& set : others_) {
    if (set.order.waits_for(queue, in_order).empty()) return {set.memory.get(), &set.order};
  }
  Set& set = others_.size() < most_sets ? others_.emplace_back(Set{new_set(context)})
                                        : others_[next_++ % most_sets];
  return {set.memory.get(), &set.order};
}

}  // namespace fftsmith
