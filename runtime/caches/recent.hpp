#pragma once

#include <algorithm>
#include <cstddef>
#include <list>
#include <mutex>
#include <optional>
#include <string>

namespace fftsmith {

/// The values that were used last, up to a total weight. Any thread may use it.
template <class Value, class Key = std::string>
class Recent {
 public:
  explicit Recent(std::size_t capacity) : capacity_(capacity) {}

  std::optional<Value> find(const Key& key) {
    const std::lock_guard lock(mutex_);
    return bring_forward(key) ? std::optional(items_.front().value) : std::nullopt;
  }

  /// Returns the key's value, which is `value` only if the key is new.
  Value insert(const Key& key, Value value, std::size_t weight) {
    const std::lock_guard lock(mutex_);
    if (bring_forward(key)) return items_.front().value;
    items_.push_front({key, value, weight});
    for (weight_ += weight; weight_ > capacity_; items_.pop_back()) weight_ -= items_.back().weight;
    return value;
  }

  void clear() {
    const std::lock_guard lock(mutex_);
    items_.clear();
    weight_ = 0;
  }

 private:
  struct Item {
    Key key;
    Value value;
    std::size_t weight;
  };

  bool bring_forward(const Key& key) {
    const auto found = std::ranges::find(items_, key, &Item::key);
    if (found == items_.end()) return false;
    items_.splice(items_.begin(), items_, found);
    return true;
  }

  std::mutex mutex_;
  std::size_t capacity_;
  std::size_t weight_ = 0;
  std::list<Item> items_;
};

}  // namespace fftsmith
