#pragma once

#include <array>

#include "tools/bench/library.hpp"
#include "tools/common/cuda.hpp"

namespace fftsmith::bench {

class CudaWorkspace final : public Workspace {
 public:
  CudaWorkspace(int device, std::size_t capacity)
      : buffers_{Buffer(capacity, device), Buffer(capacity, device), Buffer(capacity, device)} {}

  [[nodiscard]] std::byte* at(Slot slot) const { return buffers_[slot].data(); }

  void restore_input(std::size_t bytes) override {
    buffers_[input].start_copy(at(input), at(pristine), bytes);
  }
  void poison_output(std::size_t bytes) override { buffers_[output].start_fill(nan_byte, bytes); }
  void read(Slot slot, std::size_t offset, std::span<std::byte> to) override {
    buffers_[slot].read(offset, to);
  }
  void finish() override { buffers_[output].finish(); }

 private:
  using Buffer = tools::CudaBuffer;

  void write(Slot slot, std::span<const std::byte> from) override { buffers_[slot].write(from); }

  std::array<Buffer, slot_count> buffers_;
};

}  // namespace fftsmith::bench
