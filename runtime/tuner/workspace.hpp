#pragma once

#include <vector>

#include "runtime/plan/state.hpp"

namespace fftsmith {

/// A few sums that stand for a whole output.
struct Digest {
  std::vector<double> sums{};
  /// What rounding may change a sum by: in proportion, and for integers outright.
  double relative_slack = 0;
  double absolute_slack = 0;

  /// A digest of nothing but zeros, or with a sum that is not finite, vouches for none.
  [[nodiscard]] bool vouches_for(const Digest& other) const;
};

/// A queue with profiling and buffers of the tuner's own, for every plan of one transform.
class Workspace {
 public:
  Workspace(const driver::Device& device, const Transform& transform, const Geometry& geometry);

  /// Runs a plan on the seeded input, with nothing left of earlier results, and digests the output.
  Digest digest(Plan::State& plan);
  /// Queues a plan on the seeded input. Returns an event for each launch.
  std::vector<Event> enqueue(Plan::State& plan);

 private:
  /// One side's buffer, or its two planes.
  struct Planes {
    std::vector<driver::GrowingBuffer> planes{};
    /// The byte at which element 0 lies.
    Int origin = 0;

    [[nodiscard]] BufferView view(std::size_t plane, const Array& array) const;
  };
  /// How work-items share some things.
  struct Shares {
    Int count;
    Int items;
    Int each;
  };

  [[nodiscard]] Planes planes_for(const std::vector<const Array*>& arrays) const;
  [[nodiscard]] Shares shares_of(Int count) const;
  void launch(const driver::Kernel& kernel, const Shares& shares, auto... arguments);
  void fill(const Planes& side, Scalar type, std::uint64_t seed);
  void clear(const driver::GrowingBuffer& memory);
  void prepare_spectrum(Plan::State& plan, const Array& filter);
  [[nodiscard]] BufferView scratch_for(const Plan::State& plan);

  const driver::Device& device_;
  const Geometry& geometry_;
  Precision precision_;
  bool in_place_;
  Int group_size_ = 1;
  driver::Queue queue_;
  driver::Kernel fill_, digest_;
  Planes input_, output_, filter_;
  driver::GrowingBuffer scratch_, spectrum_;
};

}  // namespace fftsmith
