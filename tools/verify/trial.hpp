#pragma once

#include <CL/opencl.hpp>
#include <cstddef>
#include <string>
#include <vector>

#include "fftsmith/plan.hpp"
#include "tools/verify/dft.hpp"
#include "tools/verify/geometry.hpp"
#include "tools/verify/problem.hpp"
#include "tools/verify/watched_buffer.hpp"

namespace fftsmith::verify {

struct Verdict {
  /// The relative L2 error, as a fraction of the bound.
  double error = 0;
  /// What went wrong, a sentence each.
  std::vector<std::string> faults{};

  [[nodiscard]] bool passed() const { return faults.empty(); }
};

/// The buffers for one run of a problem, with random input, and the judge of what the run left.
/// Complex-to-real input is not made Hermitian: the parts to be ignored are random too.
class Trial {
 public:
  /// If `scratch_bytes` is above 0, the buffers include that much scratch.
  Trial(const cl::Context& context, Problem problem, std::size_t scratch_bytes = 0);

  [[nodiscard]] Buffers buffers() const;
  /// Reads the buffers back, so the run must be over or ahead of the read in `queue`.
  Verdict judge(const cl::CommandQueue& queue, Direction direction);

 private:
  /// A side, the place of its element 0, and the first of its planes in `memory_`.
  struct Operand {
    Side side;
    std::size_t offset = 0;
    std::size_t first_plane = 0;
  };
  using Snapshot = double (WatchedBuffer::*)(std::size_t) const;

  void allocate_in_place();
  void allocate(Operand& operand, const std::string& name, std::size_t offset);
  void allocate_scratch(const cl::Context& context, std::size_t bytes);
  void fill_input();
  template <class Visit>
  void for_each_scalar(const Operand& operand, Visit visit);
  template <class Real>
  Values<Real> gather(const Operand& operand, Snapshot snapshot) const;
  template <class Real>
  double error(Direction direction) const;

  Problem problem_;
  Operand input_;
  Operand output_;
  std::vector<WatchedBuffer> memory_;
  BufferView scratch_;
};

/// Runs a plan that was baked for the problem, in one direction.
Verdict run_trial(const cl::CommandQueue& queue, const Plan& plan, const Problem& problem,
                  Direction direction);

/// Bakes the problem and runs it in each of its directions. The library's errors pass through.
Verdict run_trial(const cl::CommandQueue& queue, const Problem& problem);

}  // namespace fftsmith::verify
