#include "tools/verify/watched_buffer.hpp"

#include <fmt/core.h>

#include <cstdint>
#include <cstring>
#include <utility>

#include "tools/verify/geometry.hpp"

namespace fftsmith::verify {
namespace {

constexpr std::uint32_t float_nan = 0x7FC0'0000;
constexpr std::uint64_t double_nan = 0x7FF8'0000'0000'0000;
constexpr std::size_t nan_payloads = std::size_t{1} << 22;

template <class Scalar>
void store(std::vector<std::byte>& bytes, std::size_t place, Scalar value) {
  std::memcpy(&bytes[place * sizeof value], &value, sizeof value);
}

template <class Scalar>
Scalar load(const std::vector<std::byte>& bytes, std::size_t place) {
  Scalar value{};
  std::memcpy(&value, &bytes[place * sizeof value], sizeof value);
  return value;
}

}  // namespace

WatchedBuffer::WatchedBuffer(std::string name, Precision precision, std::size_t scalars)
    : name_(std::move(name)),
      scalar_bytes_(scalar_bytes(precision)),
      roles_(scalars, Role::unused),
      before_(scalars * scalar_bytes_) {
  for (std::size_t place = 0; place < scalars; ++place) {
    const auto payload = static_cast<std::uint32_t>(place % nan_payloads);
    scalar_bytes_ == sizeof(float) ? store(before_, place, float_nan | payload)
                                   : store(before_, place, double_nan | payload);
  }
}

void WatchedBuffer::set(std::size_t place, double value) {
  roles_[place] = Role::input;
  scalar_bytes_ == sizeof(float) ? store(before_, place, static_cast<float>(value))
                                 : store(before_, place, value);
}

double WatchedBuffer::read(const std::vector<std::byte>& bytes, std::size_t place) const {
  return scalar_bytes_ == sizeof(float) ? load<float>(bytes, place) : load<double>(bytes, place);
}

void WatchedBuffer::upload(const cl::Context& context) {
  buffer_ = {context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, before_.size(), before_.data()};
}

void WatchedBuffer::download(const cl::CommandQueue& queue) {
  after_.resize(before_.size());
  queue.enqueueReadBuffer(buffer_, CL_TRUE, 0, after_.size(), after_.data());
}

std::optional<std::string> WatchedBuffer::trespass() const {
  std::size_t count = 0;
  std::size_t first = 0;
  for (std::size_t place = 0; place < roles_.size(); ++place) {
    const std::size_t byte = place * scalar_bytes_;
    const bool kept = roles_[place] == Role::writable ||
                      std::memcmp(&before_[byte], &after_[byte], scalar_bytes_) == 0;
    if (!kept && count++ == 0) first = place;
  }
  if (count == 0) return std::nullopt;
  return fmt::format("{} of {} scalars wrongly changed in the {} buffer; the first, at {}, is {}",
                     count, roles_.size(), name_, first,
                     roles_[first] == Role::input ? "input to be kept" : "in a gap or guard");
}

}  // namespace fftsmith::verify
