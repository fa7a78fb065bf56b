#pragma once

#include <vector>

#include "runtime/compile.hpp"
#include "runtime/plan_state.hpp"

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
  Workspace(cl_context context, cl_device_id device, const Transform& transform,
            const Geometry& geometry);
  ~Workspace();
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;

  /// Runs a plan on the seeded input, with nothing left of earlier results, and digests the output.
  Digest digest(Plan::State& plan);
  /// Queues a plan on the seeded input. Returns an event for each launch.
  std::vector<Event> enqueue(Plan::State& plan);

 private:
  /// One side's buffer, or its two planes.
  struct Planes {
    std::vector<GrowingBuffer> planes{};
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
  template <class... Arguments>
  void launch(const OwnedKernel& kernel, const Shares& shares, Arguments... arguments);
  void fill(const Planes& side, Scalar type, cl_ulong seed);
  void clear(const GrowingBuffer& memory);
  void prepare_spectrum(Plan::State& plan);
  [[nodiscard]] BufferView scratch_for(const Plan::State& plan);

  cl_context context_;
  const Geometry& geometry_;
  Precision precision_;
  bool in_place_;
  bool is_cpu_;
  Int group_size_ = 1;
  OwnedQueue queue_;
  OwnedKernel fill_;
  OwnedKernel digest_;
  Planes input_, output_, filter_;
  GrowingBuffer scratch_, spectrum_;
};

}  // namespace fftsmith
