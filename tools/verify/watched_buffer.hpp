#pragma once

#include <CL/opencl.hpp>
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "fftsmith/transform.hpp"

namespace fftsmith::verify {

/// A device buffer of scalars that remembers what it held and where it may change.
/// It starts as NaNs that differ from place to place, so that a stray read spoils the result and a
/// stray write or move shows.
class WatchedBuffer {
 public:
  WatchedBuffer(std::string name, Precision precision, std::size_t scalars);

  /// Makes a place part of the input. The value must be exact in the buffer's precision.
  void set(std::size_t place, double value);
  void allow_change(std::size_t place) { roles_[place] = Role::writable; }
  void upload(const cl::Context& context);
  void download(const cl::CommandQueue& queue);

  [[nodiscard]] const cl::Buffer& buffer() const { return buffer_; }
  [[nodiscard]] double before(std::size_t place) const { return read(before_, place); }
  [[nodiscard]] double after(std::size_t place) const { return read(after_, place); }
  /// Describes the changes that were not allowed, if there were any.
  [[nodiscard]] std::optional<std::string> trespass() const;

 private:
  enum class Role : unsigned char { unused, input, writable };

  [[nodiscard]] double read(const std::vector<std::byte>& bytes, std::size_t place) const;

  std::string name_;
  std::size_t scalar_bytes_;
  std::vector<Role> roles_;
  std::vector<std::byte> before_;
  std::vector<std::byte> after_;
  cl::Buffer buffer_;
};

}  // namespace fftsmith::verify
