#include "tools/verify/watched_buffer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace fftsmith::verify {

WatchedBuffer::WatchedBuffer(std::string name, Scalar type, std::size_t bytes)
    : name_(std::move(name)), roles_(bytes, Role::unused), before_(bytes) {
  const std::size_t scalars = bytes / scalar_bytes(type);
  for (std::size_t place = 0; place < scalars; ++place) {
    store(before_, {type, place}, poison(type, place));
  }
}

void WatchedBuffer::assign(Cell cell, Role role) {
  const std::size_t size = scalar_bytes(cell.type);
  std::fill_n(&roles_[cell.place * size], size, role);
}

void WatchedBuffer::set(Cell cell, Bits bits) {
  assign(cell, Role::input);
  store(before_, cell, bits);
}

Bits WatchedBuffer::before(Cell cell) const { return load(before_, cell); }
Bits WatchedBuffer::after(Cell cell) const { return load(after_, cell); }

void WatchedBuffer::upload(const std::optional<cl::Context>& context) {
  if (!context) return on_cuda_.emplace(before_.size()).write(before_);
  buffer_ = {*context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, before_.size(), before_.data()};
}

void WatchedBuffer::download(const QueueOrCuda& queue) {
  after_.resize(before_.size());
  if (on_cuda_) on_cuda_->read(0, after_);
  if (queue) queue->enqueueReadBuffer(buffer_, CL_TRUE, 0, after_.size(), after_.data());
}

void WatchedBuffer::freeze(const QueueOrCuda& queue) {
  download(queue);
  for (std::size_t byte = 0; byte < roles_.size(); ++byte) {
    if (roles_[byte] != Role::writable) continue;
    roles_[byte] = Role::input;
    before_[byte] = after_[byte];
  }
}

std::optional<std::string> WatchedBuffer::trespass() const {
  std::size_t count = 0;
  std::size_t first = 0;
  for (std::size_t byte = 0; byte < roles_.size(); ++byte) {
    const bool kept = roles_[byte] == Role::writable || before_[byte] == after_[byte];
    if (!kept && count++ == 0) first = byte;
  }
  if (count == 0) return std::nullopt;
  return fmt::format("{} of {} bytes wrongly changed in the {} buffer; the first, at {}, is {}",
                     count, roles_.size(), name_, first,
                     roles_[first] == Role::input ? "input to be kept" : "in a gap or guard");
}

}  // namespace fftsmith::verify
