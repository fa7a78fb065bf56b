#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "tools/bench/sizes.hpp"

namespace fftsmith::bench {

/// The random input of every library: any integers, or floats up to a few hundred, so that their
/// whole parts vary too. Rows share it for as long as they can.
class Signal {
 public:
  explicit Signal(std::size_t bytes) : memory_(std::make_unique_for_overwrite<Memory>(bytes)) {}

  /// Makes as much data as the problem takes a valid input: of the right type, Hermitian where it
  /// has to be, and small enough for the result to fit its type.
  void prepare(const Problem& problem);

  /// Those that have been prepared.
  [[nodiscard]] std::span<const std::byte> bytes() const { return bytes_; }
  /// Starts at 0, and grows whenever the data change.
  [[nodiscard]] std::size_t version() const { return version_; }

 private:
  using Memory = std::byte[];  // NOLINT(modernize-avoid-c-arrays): a vector would clear it.

  std::unique_ptr<Memory> memory_;
  std::span<std::byte> bytes_;
  std::size_t version_ = 0;
  Scalar type_ = Scalar::float32;
  bool reusable_ = false;
};

/// The random filter of every library, packed and in the transform's precision.
std::vector<std::byte> filter_for(const Transform& transform);

/// SplitMix64: the same numbers with every standard library, and quick enough for gigabytes.
class Random {
 public:
  explicit Random(std::uint64_t seed, std::uint64_t skipped = 0) : state_(seed + skipped * step) {}

  std::uint64_t next() {
    std::uint64_t bits = state_ += step;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return bits ^ (bits >> 31);
  }

  /// Uniform in [0, 1).
  double uniform() {
    return static_cast<double>(static_cast<std::int64_t>(next() >> 11)) * 0x1p-53;
  }

  bool chance(double probability) { return uniform() < probability; }

 private:
  static constexpr std::uint64_t step = 0x9e3779b97f4a7c15;

  std::uint64_t state_;
};

}  // namespace fftsmith::bench
