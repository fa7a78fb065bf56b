#include "runtime/host/strided.hpp"

#include <algorithm>
#include <cstdlib>
#include <numeric>

namespace fftsmith::host {
namespace {

/// In bytes, along all the dimensions whose strides have this sign.
std::size_t reach(const Strided& array, std::ptrdiff_t sign) {
  std::size_t bytes = 0;
  for (std::size_t dim = 0; dim < array.shape.size(); ++dim) {
    if (const std::ptrdiff_t step = sign * array.byte_stride(dim); step > 0)
      bytes += static_cast<std::size_t>(step) * (array.shape[dim] - 1);
  }
  return bytes;
}

}  // namespace

Strided::Strided(const Operand& operand, std::size_t batch)
    : shape(operand.shape), strides(operand.strides), element_bytes(operand.element_bytes) {
  shape.insert(shape.begin(), batch);
  strides.insert(strides.begin(), operand.batch_stride);
}

std::size_t Strided::bytes_below() const { return shape.front() == 0 ? 0 : reach(*this, -1); }

std::size_t Strided::bytes_above() const {
  return shape.front() == 0 ? 0 : reach(*this, 1) + element_bytes;
}

std::ptrdiff_t Strided::byte_stride(std::size_t dim) const {
  return strides[dim] * static_cast<std::ptrdiff_t>(element_bytes);
}

std::ptrdiff_t Strided::byte_offset(const Shape& position) const {
  std::ptrdiff_t offset = 0;
  for (std::size_t dim = 0; dim < position.size(); ++dim)
    offset += static_cast<std::ptrdiff_t>(position[dim]) * byte_stride(dim);
  return offset;
}

std::vector<std::size_t> Strided::fastest_first() const {
  std::vector<std::size_t> dims(strides.size());
  std::iota(dims.rbegin(), dims.rend(), 0);
  std::ranges::stable_sort(dims, {}, [this](std::size_t dim) { return std::abs(strides[dim]); });
  return dims;
}

void Strided::pack() {
  std::ptrdiff_t stride = 1;
  for (const std::size_t dim : fastest_first()) {
    if (strides[dim] == 0) continue;
    strides[dim] = stride;
    stride *= static_cast<std::ptrdiff_t>(shape[dim]);
  }
}

}  // namespace fftsmith::host
