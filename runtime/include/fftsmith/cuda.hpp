#pragma once

// Transforms of CUDA's memory, on its streams. NVIDIA's driver is loaded at the first bake, so a
// program needs no toolkit to build, and no driver until then.

#include <cstddef>
#include <optional>
#include <utility>
#include <vector>

#include "fftsmith/export.hpp"
#include "fftsmith/options.hpp"
#include "fftsmith/outline.hpp"
#include "fftsmith/plan.hpp"
#include "fftsmith/transform.hpp"

struct CUstream_st;

namespace fftsmith::cuda {

/// A cudaStream_t or CUstream. Null is the legacy default stream.
using Stream = CUstream_st*;

/// As fftsmith::Buffers. Each points to its element 0, and is aligned to an element; scratch and a
/// spectrum, to 16 bytes.
struct Buffers {
  /// In place, or with Transform::may_overwrite_input, it is written too.
  const void* input = nullptr;
  void* output = nullptr;
  const void* input_imag = nullptr;
  void* output_imag = nullptr;
  void* scratch = nullptr;
  const void* load_data = nullptr;
  const void* store_data = nullptr;
  void* spectrum = nullptr;
  std::optional<std::size_t> batch{};
  std::vector<NamedArgument<const void*>> arguments{};
};

class Plan;

/// Bakes for the device that cudaSetDevice() gives this number, in the context that CUDA's runtime
/// uses. It waits for none of the caller's streams.
FFTSMITH_EXPORT Plan bake(int device, const Transform& transform, const Options& options = {});

/// As fftsmith::Plan, for a CUDA device.
class FFTSMITH_EXPORT Plan {
 public:
  /// Launches the transform on the stream, and neither waits nor allocates. Enqueues that use the
  /// plan's own scratch do not disturb each other, on whatever streams.
  ///
  /// A graph that captures it keeps the plan alive, and is given scratch of its own unless
  /// `buffers` has some, so it can be replayed at any time.
  void enqueue(Stream stream, Direction direction, const Buffers& buffers) const;
  void enqueue_filter(Stream stream, const Buffers& buffers) const;

  [[nodiscard]] const Outline& outline() const { return shared_.outline(); }
  [[nodiscard]] const Outline& outline(Direction direction) const {
    return shared_.outline(direction);
  }
  [[nodiscard]] const Transform& transform() const { return shared_.transform(); }
  [[nodiscard]] std::size_t scratch_bytes() const { return shared_.scratch_bytes(); }

 private:
  friend struct fftsmith::Plan::State;
  friend Plan bake(int, const Transform&, const Options&);
  explicit Plan(fftsmith::Plan shared) : shared_(std::move(shared)) {}

  fftsmith::Plan shared_;
};

/// What bake() would plan, without compiling anything.
FFTSMITH_EXPORT Outline outline(int device, const Transform& transform,
                                const Options& options = {});

}  // namespace fftsmith::cuda
