#pragma once

#include <chrono>
#include <vector>

#include "runtime/plan/state.hpp"

namespace fftsmith {

using Clock = std::chrono::steady_clock;

inline double seconds_since(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

/// One side's buffer, or its two planes.
struct Planes {
  std::vector<driver::GrowingBuffer> planes{};
  /// The byte at which element 0 lies.
  Int origin = 0;

  [[nodiscard]] BufferView view(std::size_t plane, const Array& array) const;
};

/// A queue and buffers to time plans in. The buffers grow to suit each plan, and begin as zeros.
struct Workspace {
  const driver::Device& device;
  std::unique_ptr<driver::Queue> queue;
  Planes input{}, output{}, filter{};
  driver::GrowingBuffer scratch{}, spectrum{};

  Buffers buffers_for(const Plan::State& plan);
};

/// A few sums that stand for a whole output.
struct Digest {
  std::vector<double> sums{};
  /// What rounding may change a sum by: in proportion, and for integers outright.
  double relative_slack = 0;
  double absolute_slack = 0;

  /// A digest of nothing but zeros, or with a sum that is not finite, vouches for none.
  [[nodiscard]] bool vouches_for(const Digest& other) const;
};

/// Runs the plans of one transform on seeded data, in a timed queue.
class Probe {
 public:
  Probe(const driver::Device& device, const Transform& transform, const Geometry& geometry);

  /// Runs a plan on the seeded input, with nothing left of earlier results, and digests the output.
  Digest digest(Plan::State& plan);
  /// Queues a plan on the seeded input.
  driver::Timings enqueue(Plan::State& plan);

 private:
  /// How work-items share some things.
  struct Shares {
    Int count;
    Int items;
    Int each;
  };

  [[nodiscard]] Shares shares_of(Int count) const;
  void launch(driver::Kernel& kernel, const Shares& shares, auto... arguments);
  void fill(const Planes& side, Scalar type, std::uint64_t seed);
  void clear(const driver::GrowingBuffer& memory);

  Workspace space_;
  const Geometry& geometry_;
  Precision precision_;
  bool in_place_;
  bool is_cpu_;
  Int group_size_ = 1;
  std::unique_ptr<driver::Kernel> fill_, digest_;
};

}  // namespace fftsmith
