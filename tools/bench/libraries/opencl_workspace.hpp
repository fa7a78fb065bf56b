#pragma once

#include <CL/opencl.hpp>
#include <array>
#include <cstddef>

#include "tools/bench/library.hpp"
#include "tools/common/devices.hpp"

namespace fftsmith::bench {

/// The copy kernel moves whole blocks, so buffers hold whole blocks.
inline constexpr std::size_t copy_block_bytes = 4096;

constexpr std::size_t round_to_copy_blocks(std::size_t bytes) {
  return (bytes + copy_block_bytes - 1) / copy_block_bytes * copy_block_bytes;
}

class OpenClWorkspace final : public Workspace {
 public:
  OpenClWorkspace(cl_device_id id, std::size_t capacity)
      : device(id, true), context(device), queue(context, device) {
    for (cl::Buffer& buffer : buffers) buffer = tools::allocate(context, capacity);
  }

  void restore_input(std::size_t bytes) override {
    queue.enqueueCopyBuffer(buffers[pristine], buffers[input], 0, 0, bytes);
  }
  void poison_output(std::size_t bytes) override {
    constexpr cl_uint nan_word = nan_byte * 0x01010101U;
    queue.enqueueFillBuffer(buffers[output], nan_word, 0, round_to_copy_blocks(bytes));
  }
  void read(Slot slot, std::size_t offset, std::span<std::byte> to) override {
    queue.enqueueReadBuffer(buffers[slot], CL_TRUE, offset, to.size(), to.data());
  }
  void finish() override { queue.finish(); }

  cl::Device device;
  cl::Context context;
  cl::CommandQueue queue;
  std::array<cl::Buffer, slot_count> buffers;

 private:
  void write(Slot slot, std::span<const std::byte> from) override {
    queue.enqueueWriteBuffer(buffers[slot], CL_TRUE, 0, from.size(), from.data());
  }
};

}  // namespace fftsmith::bench
