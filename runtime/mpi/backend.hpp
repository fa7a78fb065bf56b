#pragma once

#include <cstddef>
#include <functional>
#include <memory>

#include "fftsmith/cuda.hpp"
#include "fftsmith/untyped.hpp"
#include "runtime/stages/runs.hpp"
#include "runtime/stages/split.hpp"

namespace fftsmith::mpi {

using stages::Runs;

/// The memory that holds a rank's arrays, and how they are worked on there. What it starts is done
/// in order, and is complete after finish().
class Backend {
 public:
  using Memory = std::shared_ptr<std::byte>;
  using Stage = std::function<void(Direction, const HostArrays&)>;

  virtual ~Backend() = default;

  [[nodiscard]] virtual Memory allocate(std::size_t bytes) const = 0;
  [[nodiscard]] virtual Stage bake(const Transform& part, const HostOptions& options) const = 0;

  /// Whether MPI can be given a message where it lies. If not, it passes through staging memory.
  [[nodiscard]] virtual bool goes_straight(const Runs& packing) const = 0;
  [[nodiscard]] virtual Memory allocate_staging(std::size_t bytes) const = 0;

  /// A run holds the result for as long as it lasts.
  [[nodiscard]] virtual std::shared_ptr<void> begin_run(cuda::Stream stream) = 0;
  /// Throws ErrorCode::invalid_buffer if a caller's array is known to lie elsewhere.
  virtual void check(const char* name, const std::byte* array) const = 0;
  virtual void copy(const Runs& runs, const std::byte* from, std::byte* to) const = 0;
  virtual void twiddle(const stages::Split& split, const stages::Tile& tile,
                       std::size_t element_bytes, Direction direction) = 0;
  virtual void finish() const = 0;
};

std::unique_ptr<Backend> host_backend();
std::unique_ptr<Backend> cuda_backend(int device);

}  // namespace fftsmith::mpi
