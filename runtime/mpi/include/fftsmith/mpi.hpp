#pragma once

// Transforms of an array that is spread over the ranks of a communicator, in their host memory or
// CUDA's. Making a plan and running it are collective: if one rank fails, all throw the same Error.

#include <mpi.h>

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "fftsmith/cuda.hpp"
#include "fftsmith/host.hpp"

namespace fftsmith::mpi {

/// A rank's part of an array. It holds that packed and row-major, for each member of the batch in
/// turn. A length of 0 makes it empty.
struct Box {
  std::vector<std::size_t> origin{};
  std::vector<std::size_t> shape{};

  /// Of one member.
  [[nodiscard]] std::size_t size() const {
    std::size_t size = 1;
    for (const std::size_t length : shape) size *= length;
    return size;
  }
};

/// This rank's share of an array that is cut along one axis.
FFTSMITH_EXPORT Box slab(MPI_Comm communicator, const std::vector<std::size_t>& shape,
                         std::size_t cut_axis = 0);

/// The same, cut along the first two axes other than `whole_axis`.
FFTSMITH_EXPORT Box pencil(MPI_Comm communicator, const std::vector<std::size_t>& shape,
                           std::size_t whole_axis);

struct Options {
  /// The ranks of a node share out the devices like the one that `host.device` names.
  HostOptions host{};
  /// A narrower floating-point type for the exchanges between two stages, which round to it.
  std::optional<Scalar> wire{};
  /// This rank's arrays are in the memory of the device that cudaSetDevice() gives this number.
  std::optional<int> cuda_device{};
};

class Runner;

/// Copies share it. It is for one thread at a time.
class FFTSMITH_EXPORT UntypedPlan {
 public:
  /// Every rank gives the same transform, which has no strides, filter, frames or callbacks. The
  /// boxes of all ranks must tile its input and its output.
  UntypedPlan(MPI_Comm communicator, const Transform& transform, const Box& input,
              const Box& output, const Options& options = {});

  /// Returns once this rank's output is complete. If an argument is refused, no rank has written
  /// anything. The input is written only in place, or under Transform::may_overwrite_input. With a
  /// CUDA device, it follows the work on `stream`.
  void run(Direction direction, std::span<const std::byte> input, std::span<std::byte> output,
           cuda::Stream stream = nullptr) const;

  /// The stages and exchanges, in words.
  [[nodiscard]] std::string describe() const;
  /// The memory that the plan holds on this rank, for messages and the arrays between its steps.
  [[nodiscard]] std::size_t work_bytes() const;

 private:
  std::shared_ptr<Runner> runner_;
};

/// The element types give the precision and the kind, as for a HostPlan.
template <class In, class Out = In>
requires detail::OfOnePrecision<In, Out>
class Plan : public UntypedPlan {
 public:
  Plan(MPI_Comm communicator, const Transform& transform, const Box& input, const Box& output,
       const Options& options = {})
      : UntypedPlan(communicator, detail::typed(transform, detail::element_types<In, Out>), input,
                    output, options) {}

  void forward(std::span<const In> input, std::span<Out> output,
               cuda::Stream stream = nullptr) const requires detail::GoesForward<In, Out> {
    run(Direction::forward, std::as_bytes(input), std::as_writable_bytes(output), stream);
  }

  void inverse(std::span<const In> input, std::span<Out> output,
               cuda::Stream stream = nullptr) const requires detail::GoesForward<Out, In> {
    run(Direction::inverse, std::as_bytes(input), std::as_writable_bytes(output), stream);
  }
};

}  // namespace fftsmith::mpi
