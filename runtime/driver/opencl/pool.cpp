#include <algorithm>
#include <deque>
#include <iterator>
#include <optional>

#include "runtime/driver/scratch_order.hpp"

namespace fftsmith::driver::opencl {
namespace {

/// Makes the first copy at once, and others when they are needed.
class BufferPool final : public Pool {
 public:
  BufferPool(std::function<Memory()> make, std::size_t most_copies)
      : make_(std::move(make)), most_copies_(most_copies) {
    copies_.push_back({make_()});
  }

  [[nodiscard]] cl_mem first() const override { return copies_.front().memory.get(); }

  Loan lend(const driver::Queue& any, std::vector<cl_event>& waits) override {
    const auto& queue = static_cast<const Queue&>(any);
    const bool in_order = queue.is_in_order();
    lent_ = nullptr;
    if (loans_++ == 0 && in_order && most_copies_ > 1) owner_ = queue.retained();
    if (in_order && owner_ && owner_->get() == queue.get()) return {first()};
    lent_ = &choose(queue, in_order);
    std::ranges::copy(lent_->order.waits_for(queue, in_order), std::back_inserter(waits));
    return {lent_->memory.get(), true};
  }

  void take_back(const driver::Queue& queue, const Event& done) override {
    if (lent_ != nullptr) lent_->order.note(static_cast<const Queue&>(queue), done);
  }

  void abandon(const driver::Queue& queue, bool has_launched) override {
    if (lent_ != nullptr && has_launched)
      lent_->order.note_abandoned(static_cast<const Queue&>(queue));
  }

 private:
  struct Copy {
    Memory memory;
    ScratchOrder order{};
  };

  /// One that is free by the time that the queue gets to it, unless all are in use.
  Copy& choose(const Queue& queue, bool in_order) {
    const std::size_t kept = owner_ ? 1 : 0;
    for (std::size_t i = kept; most_copies_ > 1 && i < copies_.size(); ++i) {
      if (copies_[i].order.waits_for(queue, in_order).empty()) return copies_[i];
    }
    if (copies_.size() < most_copies_) return copies_.emplace_back(Copy{make_()});
    return copies_[kept + loans_ % (most_copies_ - kept)];
  }

  std::function<Memory()> make_;
  std::size_t most_copies_;
  std::deque<Copy> copies_;
  /// The first queue, if it is in order, keeps the first copy and so is spared an event at each
  /// enqueue, which costs as much as a small transform.
  std::optional<Queue> owner_;
  std::size_t loans_ = 0;
  /// Null if the latest loan went to that queue.
  Copy* lent_ = nullptr;
};

}  // namespace

std::unique_ptr<Pool> Device::new_pool(std::size_t bytes, std::size_t most_copies,
                                       bool are_zeros) const {
  return std::make_unique<BufferPool>(
      [bytes, are_zeros, from = context] {
        return are_zeros ? from.upload(std::vector<std::byte>(bytes), true) : from.allocate(bytes);
      },
      most_copies);
}

}  // namespace fftsmith::driver::opencl
