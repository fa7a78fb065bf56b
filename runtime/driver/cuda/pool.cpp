#include <algorithm>

#include "runtime/driver/cuda/objects.hpp"

namespace fftsmith::driver::cuda {
namespace {

/// Makes all its copies at once, since an enqueue must not allocate. A graph may be replayed beside
/// any other work, so each stream that it captures gets a copy that the graph owns.
class StreamPool final : public Pool {
 public:
  StreamPool(const Device& device, std::size_t bytes, std::size_t copies, bool are_zeros)
      : bytes_(bytes), are_zeros_(are_zeros) {
    while (copies_.size() < copies) {
      copies_.push_back(
          {are_zeros ? device.upload(std::vector<std::byte>(bytes), true) : device.allocate(bytes),
           new_event(device.context, untimed_event)});
    }
  }

  [[nodiscard]] cl_mem first() const override { return copies_.front().memory.get(); }

  Loan lend(const Queue& queue, std::vector<cl_event>& /*waits*/) override {
    const auto& stream = static_cast<const Stream&>(queue);
    lent_ = nullptr;
    if (stream.capture) return {captured_copy(stream, *stream.capture)};

    // A handle may pass to a new stream while the old one is still at work, but an id may not.
    std::uint64_t id = 0;
    check(api().cuStreamGetId(stream.handle, &id), "query the stream");
    auto copy = std::ranges::find(copies_, id, &Copy::user);
    if (copy == copies_.end()) {
      copy = std::ranges::find_if(copies_, [](const Copy& it) { return !it.user; });
      if (copy == copies_.end()) copy -= 1 + turn_++ % std::max<Int>(std::ssize(copies_) - 1, 1);
      if (copy->user)
        check(api().cuStreamWaitEvent(stream.handle, copy->done.get(), 0), "wait for scratch");
      copy->user = id;
    }
    // Of several copies the first stays with the first stream, which is spared an event.
    if (copy != copies_.begin() || copies_.size() == 1) lent_ = &*copy;
    return {copy->memory.get()};
  }

  void take_back(const Queue& queue, const Event& /*done*/) override {
    check(record(queue), "record an event");
  }

  void abandon(const Queue& queue, bool /*has_launched*/) override { record(queue); }

 private:
  struct Copy {
    Memory memory;
    /// Follows its latest use, which was on the stream `user`.
    SharedEvent done;
    std::optional<std::uint64_t> user{};
  };

  struct CapturedCopy {
    std::pair<std::uint64_t, StreamHandle> user;
    std::weak_ptr<_cl_mem> memory;
  };

  Status record(const Queue& queue) {
    if (lent_ == nullptr) return 0;
    return api().cuEventRecord(lent_->done.get(), static_cast<const Stream&>(queue).handle);
  }

  cl_mem captured_copy(const Stream& stream, const Capture& capture) {
    std::erase_if(captured_, [](const CapturedCopy& copy) { return copy.memory.expired(); });
    const std::pair user(capture.id, stream.handle);
    const auto known = std::ranges::find(captured_, user, &CapturedCopy::user);
    if (known != captured_.end()) return known->memory.lock().get();
    const Memory memory = allocate(stream.context, bytes_);
    if (are_zeros_) stream.clear(memory.get(), bytes_);
    capture.keep(memory);
    captured_.push_back({user, memory});
    return memory.get();
  }

  std::size_t bytes_;
  bool are_zeros_;
  std::vector<Copy> copies_;
  std::vector<CapturedCopy> captured_;
  Int turn_ = 0;
  /// Null if the latest loan needs no event.
  Copy* lent_ = nullptr;
};

}  // namespace

std::unique_ptr<Pool> Device::new_pool(std::size_t bytes, std::size_t most_copies,
                                       bool are_zeros) const {
  constexpr std::size_t most_at_once = 4;
  return std::make_unique<StreamPool>(*this, bytes, std::min(most_copies, most_at_once), are_zeros);
}

}  // namespace fftsmith::driver::cuda
