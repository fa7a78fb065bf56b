#pragma once

#include <array>
#include <cstddef>
#include <cstring>
#include <vector>

#include "tools/bench/library.hpp"

namespace fftsmith::bench {

class HostWorkspace final : public Workspace {
 public:
  explicit HostWorkspace(std::size_t capacity) {
    for (auto& buffer : buffers_) buffer.resize(capacity / sizeof(CacheLine) + 1);
  }

  template <class Element = std::byte>
  Element* at(Slot slot) {
    return reinterpret_cast<Element*>(buffers_[slot].data());
  }

  void restore_input(std::size_t bytes) override { std::memcpy(at(input), at(pristine), bytes); }
  void poison_output(std::size_t bytes) override { std::memset(at(output), nan_byte, bytes); }
  void read(Slot slot, std::size_t offset, std::span<std::byte> to) override {
    std::memcpy(to.data(), at(slot) + offset, to.size());
  }
  void finish() override {}

 private:
  /// The peers' vector code needs aligned arrays.
  struct alignas(64) CacheLine {
    std::array<std::byte, 64> bytes;
  };

  void write(Slot slot, std::span<const std::byte> from) override {
    std::memcpy(at(slot), from.data(), from.size());
  }

  std::array<std::vector<CacheLine>, slot_count> buffers_;
};

}  // namespace fftsmith::bench
