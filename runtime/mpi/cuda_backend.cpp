// Arrays in a CUDA device's memory, where they stay from the first stage to the last.

#include <mpi.h>
#if __has_include(<mpi-ext.h>)
#include <mpi-ext.h>
#endif

#include <array>
#include <limits>

#include "generator/model/fail.hpp"
#include "runtime/driver/cuda/api.hpp"
#include "runtime/mpi/backend.hpp"

namespace fftsmith::mpi {
namespace {

namespace nvidia = driver::cuda;

/// The standard has no such question. Open MPI and MPICH each announce it by a macro.
bool mpi_takes_device_pointers() {
#if defined(MPIX_CUDA_AWARE_SUPPORT) || defined(MPIX_GPU_SUPPORT_CUDA)
  return MPIX_Query_cuda_support() == 1;
#else
  return false;
#endif
}

/// How many of the fastest loops can be the rows and the planes of one copy.
std::size_t loops_of_a_copy(const Runs& runs) {
  constexpr std::ptrdiff_t largest_pitch = std::numeric_limits<int>::max();
  if (runs.loops.empty()) return 0;
  const Runs::Loop& rows = runs.loops[0];
  if (std::max(rows.source_stride, rows.target_stride) > largest_pitch) return 0;
  if (runs.loops.size() == 1) return 1;
  const Runs::Loop& planes = runs.loops[1];
  return planes.source_stride % rows.source_stride == 0 &&
                 planes.target_stride % rows.target_stride == 0
             ? 2
             : 1;
}

class CudaBackend final : public Backend {
 public:
  explicit CudaBackend(int device) : context_(std::make_shared<nvidia::Context>(device)) {
    // An MPI may look at the current context for its answer.
    const nvidia::Current current(*context_);
    is_mpi_aware_ = mpi_takes_device_pointers();
  }

  [[nodiscard]] Memory allocate(std::size_t bytes) const override {
    return allocate_by(nvidia::api().cuMemAlloc, nvidia::api().cuMemFree, bytes);
  }

  [[nodiscard]] Stage bake(const Transform& part, const HostOptions& options) const override {
    return [this, plan = cuda::bake(context_->ordinal, part, options.bake)](
               Direction direction, const HostArrays& arrays) {
      const bool in_place = plan.transform().placement == Placement::in_place;
      plan.enqueue(stream_, direction,
                   {.input = arrays.input.data(),
                    .output = in_place ? nullptr : arrays.output.data(),
                    .batch = arrays.batch});
    };
  }

  /// On a device, an MPI would make a copy for each run of a datatype.
  [[nodiscard]] bool goes_straight(const Runs& packing) const override {
    return is_mpi_aware_ && packing.loops.empty();
  }

  [[nodiscard]] Memory allocate_staging(std::size_t bytes) const override {
    return is_mpi_aware_ ? allocate(bytes) : allocate_pinned(bytes);
  }

  [[nodiscard]] std::shared_ptr<void> begin_run(cuda::Stream stream) override {
    auto current = std::make_shared<nvidia::Current>(*context_);
    stream_ = stream;
    // MPI knows no streams, so it would not wait for the caller's work on the arrays.
    finish();
    return current;
  }

  void check(const char* name, const std::byte* array) const override {
    using enum nvidia::PointerAttribute;
    constexpr std::array asked{type, device};
    nvidia::MemoryType kind = nvidia::MemoryType::unknown;
    int ordinal = 0;
    const std::array<void*, asked.size()> answers{&kind, &ordinal};
    nvidia::check(
        nvidia::api().cuPointerGetAttributes(asked.size(), asked.data(), answers.data(), array),
        "query a pointer");
    if (kind != nvidia::MemoryType::device || ordinal != context_->ordinal) {
      fail(ErrorCode::invalid_buffer,
           "the {} is not in the memory of CUDA device {}, which the plan is for", name,
           context_->ordinal);
    }
  }

  void copy(const Runs& runs, const std::byte* from, std::byte* to) const override {
    const std::size_t inner = loops_of_a_copy(runs);
    nvidia::BoxCopy box{.width_bytes = runs.run_bytes};
    if (inner > 0) {
      const Runs::Loop& rows = runs.loops[0];
      box.height = box.source.height = box.target.height = rows.count;
      box.source.pitch = static_cast<std::size_t>(rows.source_stride);
      box.target.pitch = static_cast<std::size_t>(rows.target_stride);
    }
    if (inner > 1) {
      const Runs::Loop& planes = runs.loops[1];
      box.depth = planes.count;
      box.source.height = static_cast<std::size_t>(planes.source_stride) / box.source.pitch;
      box.target.height = static_cast<std::size_t>(planes.target_stride) / box.target.pitch;
    }
    runs.for_each(inner, from, to, [&](const std::byte* source, std::byte* target) {
      box.source.memory = source;
      box.target.memory = target;
      nvidia::check(inner > 0
                        ? nvidia::api().cuMemcpy3DAsync(&box, stream_)
                        : nvidia::api().cuMemcpyAsync(target, source, runs.run_bytes, stream_),
                    "copy a box");
    });
  }

  void twiddle(const stages::Split& split, const stages::Tile& tile, std::size_t element_bytes,
               Direction direction) override {
    const stages::Dims order = stages::slowest_first(tile.strides);
    stages::Tile packed = tile;
    packed.strides = stages::packed_strides(tile.box.shape, order);
    const Runs packing(tile.box.shape, order, tile.strides, packed.strides, element_bytes);
    if (packing.bytes() > tile_bytes_) {
      tile_ = allocate_pinned(packing.bytes());
      tile_bytes_ = packing.bytes();
    }
    packed.data = tile_.get();
    copy(packing, tile.data, packed.data);
    finish();
    split.twiddle(packed, direction);
    copy(packing.reversed(), packed.data, tile.data);
  }

  void finish() const override {
    nvidia::check(nvidia::api().cuStreamSynchronize(stream_), "complete the transform");
  }

 private:
  Memory allocate_by(nvidia::Status (*make)(void**, std::size_t), nvidia::Status (*free)(void*),
                     std::size_t bytes) const {
    if (bytes == 0) return nullptr;
    const nvidia::Current current(*context_);
    return std::static_pointer_cast<std::byte>(
        nvidia::owned(context_, nvidia::made_by("allocate a buffer", make, bytes), free));
  }

  [[nodiscard]] Memory allocate_pinned(std::size_t bytes) const {
    return allocate_by(nvidia::api().cuMemAllocHost, nvidia::api().cuMemFreeHost, bytes);
  }

  nvidia::SharedContext context_;
  bool is_mpi_aware_ = false;
  cuda::Stream stream_ = nullptr;
  /// Twiddles are applied on the host.
  Memory tile_;
  std::size_t tile_bytes_ = 0;
};

}  // namespace

std::unique_ptr<Backend> cuda_backend(int device) { return std::make_unique<CudaBackend>(device); }

}  // namespace fftsmith::mpi
