#include "tools/common/cuda.hpp"

#include "runtime/driver/cuda/api.hpp"

namespace fftsmith::tools {

using namespace driver::cuda;

DeviceInfo describe_cuda_device() {
  return {.type = "gpu", .name = Context(first_cuda_device).name(), .has_double = true};
}

CudaBuffer::CudaBuffer(std::size_t bytes, int device)
    : context_(std::make_shared<Context>(device)) {
  const Current current(*context_);
  memory_ = owned(context_, made_by("allocate a buffer", api().cuMemAlloc, bytes), api().cuMemFree);
}

void CudaBuffer::start_copy(void* to, const void* from, std::size_t bytes) const {
  const Current current(*context_);
  check(api().cuMemcpyAsync(to, from, bytes, nullptr), "copy a buffer");
}

void CudaBuffer::start_fill(unsigned char value, std::size_t bytes) const {
  const Current current(*context_);
  check(api().cuMemsetD8Async(data(), value, bytes, nullptr), "fill a buffer");
}

void CudaBuffer::write(std::span<const std::byte> from) const {
  start_copy(data(), from.data(), from.size());
  finish();
}

void CudaBuffer::read(std::size_t offset, std::span<std::byte> to) const {
  start_copy(to.data(), data() + offset, to.size());
  finish();
}

void CudaBuffer::finish() const {
  const Current current(*context_);
  check(api().cuStreamSynchronize(nullptr), "complete the work");
}

}  // namespace fftsmith::tools
