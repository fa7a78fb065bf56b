#include "runtime/plan/buffer_pool.hpp"

#include <utility>

namespace fftsmith {

BufferPool::BufferPool(std::function<driver::Memory()> make, std::size_t most_copies)
    : make_(std::move(make)), most_copies_(most_copies) {
  copies_.push_back({make_()});
}

BufferPool::Loan BufferPool::borrow(const driver::Queue& queue, bool in_order) {
  if (loans_++ == 0 && in_order && most_copies_ > 1) owner_ = queue.retained();
  if (in_order && owner_ && owner_->get() == queue.get()) return {first()};

  const auto loan_of = [](Copy& copy) { return Loan{copy.memory.get(), &copy.order}; };
  const std::size_t kept = owner_ ? 1 : 0;
  for (std::size_t i = kept; most_copies_ > 1 && i < copies_.size(); ++i) {
    if (copies_[i].order.waits_for(queue, in_order).empty()) return loan_of(copies_[i]);
  }
  if (copies_.size() < most_copies_) return loan_of(copies_.emplace_back(Copy{make_()}));
  return loan_of(copies_[kept + loans_ % (most_copies_ - kept)]);
}

}  // namespace fftsmith
