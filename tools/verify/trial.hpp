#pragma once

#include <CL/opencl.hpp>
#include <cstddef>
#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "fftsmith/cuda.hpp"
#include "tools/verify/dft.hpp"
#include "tools/verify/geometry.hpp"
#include "tools/verify/watched_buffer.hpp"

namespace fftsmith::verify {

struct Verdict {
  /// The relative L2 error, as a fraction of the bound.
  double error = 0;
  /// What went wrong, a sentence each.
  std::vector<std::string> faults{};

  [[nodiscard]] bool passed() const { return faults.empty(); }
};

/// The verdict on a relative L2 error.
Verdict judge_error(double error, const Transform& transform, Direction direction);

/// Of the kind that its QueueOrCuda calls for.
using AnyPlan = std::variant<Plan, cuda::Plan>;

/// The buffers for one run of a problem, with random input, and the judge of what the run left.
/// Complex-to-real input is not made Hermitian: the parts to be ignored are random too.
class Trial {
 public:
  /// If `scratch_bytes` is above 0, the buffers include that much scratch. With no context, they
  /// are CUDA's.
  Trial(const std::optional<cl::Context>& context, Problem problem, std::size_t scratch_bytes = 0);

  /// For a convolution: has the plan turn a random filter into the spectrum of buffers().
  void prepare_filter(const QueueOrCuda& queue, const AnyPlan& plan);

  [[nodiscard]] Buffers buffers() const;
  [[nodiscard]] cuda::Buffers pointers() const;
  /// Reads the buffers back, so the run must be over or ahead of the read in `queue`.
  Verdict judge(const QueueOrCuda& queue, Direction direction);

 private:
  /// A side, the place of its element 0, and the first of its planes in `memory_`.
  struct Operand {
    Side side{};
    std::size_t offset = 0;
    std::size_t first_plane = 0;

    /// Calls `visit(plane, cell)` for each scalar in order, real parts first.
    template <class Visit>
    void for_each_scalar(Visit visit) const;
  };

  /// An element 0 in either API, or none.
  struct Place {
    BufferView view{};
    std::byte* pointer = nullptr;
  };

  void allocate(std::initializer_list<Operand*> sharing, const std::string& name,
                std::size_t offset);
  Place allocate_opaque(const std::optional<cl::Context>& context, const std::string& name,
                        std::size_t bytes);
  void fill(const Operand& operand, std::uint64_t seed, bool expendable);
  [[nodiscard]] Place place_of(const Operand* operand, std::size_t plane) const;
  /// Without an output, for the filter's steps.
  template <class AnyBuffers>
  [[nodiscard]] AnyBuffers bound(const Operand& input, const Operand* output) const;
  template <class Real>
  Values<Real> given(const Operand& operand) const;
  template <class Real>
  double error(Direction direction) const;

  Problem problem_;
  Operand input_;
  Operand output_;
  Operand filter_;
  std::vector<WatchedBuffer> memory_;
  Place scratch_;
  Place spectrum_;
};

/// Throws std::invalid_argument unless the problem is a packed complex transform of all its axes.
void require_closed_form(const Problem& problem);

/// For data too large for the host. Each member of the batch is a few tones and impulses of its
/// own; the device makes them, and compares every bin with their spectrum in double precision.
Verdict run_device_trial(const cl::CommandQueue& queue, const Plan& plan, const Problem& problem,
                         Direction direction);

/// Runs a plan that was baked for the problem, or for a larger batch of it, in one direction.
Verdict run_trial(const QueueOrCuda& queue, const AnyPlan& plan, const Problem& problem,
                  Direction direction);

/// Bakes the problem and runs it in each of its directions, and with a smaller batch. The
/// library's errors pass through.
Verdict run_trial(const QueueOrCuda& queue, const Problem& problem);

}  // namespace fftsmith::verify
