#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <list>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

namespace fftsmith {

/// The values that were used last, up to a total weight and a count. Any thread may use it.
template <class Value, class Key = std::string>
class Recent {
 public:
  struct Item {
    Key key;
    Value value;
    std::size_t weight;
  };

  struct Limits {
    std::size_t weight;
    std::size_t count;
  };

  explicit Recent(std::size_t capacity, std::size_t count = SIZE_MAX) : limits_{capacity, count} {}

  std::optional<Value> find(const Key& key) {
    const std::lock_guard lock(mutex_);
    return bring_forward(key) ? std::optional(items_.front().value) : std::nullopt;
  }

  /// Returns the key's value, which is `value` only if the key is new. The weight is always taken.
  /// What is too heavy by itself is not kept, and displaces nothing.
  Value insert(const Key& key, Value value, std::size_t weight) {
    const std::lock_guard lock(mutex_);
    if (!bring_forward(key)) items_.push_front({key, std::move(value), 0});
    Value kept = items_.front().value;
    weight_ -= items_.front().weight;
    if (weight > limits_.weight) {
      items_.pop_front();
    } else {
      weight_ += items_.front().weight = weight;
      trim();
    }
    return kept;
  }

  void clear() {
    const std::lock_guard lock(mutex_);
    items_.clear();
    weight_ = 0;
  }

  void set_limits(Limits limits) {
    const std::lock_guard lock(mutex_);
    limits_ = limits;
    trim();
  }

  [[nodiscard]] Limits limits() {
    const std::lock_guard lock(mutex_);
    return limits_;
  }

  /// The one that was used last comes first.
  [[nodiscard]] std::vector<Item> items() {
    const std::lock_guard lock(mutex_);
    return {items_.begin(), items_.end()};
  }

 private:
  bool bring_forward(const Key& key) {
    const auto found = std::ranges::find(items_, key, &Item::key);
    if (found == items_.end()) return false;
    items_.splice(items_.begin(), items_, found);
    return true;
  }

  void trim() {
    for (; weight_ > limits_.weight || items_.size() > limits_.count; items_.pop_back())
      weight_ -= items_.back().weight;
  }

  std::mutex mutex_;
  Limits limits_;
  std::size_t weight_ = 0;
  std::list<Item> items_;
};

}  // namespace fftsmith
