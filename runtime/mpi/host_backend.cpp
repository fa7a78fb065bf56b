// Arrays in the host's memory. A stage is a host plan, and MPI takes any message as a datatype.

#include <new>

#include "generator/model/fail.hpp"
#include "runtime/mpi/backend.hpp"

namespace fftsmith::mpi {
namespace {

/// Vector stores that straddle cache lines are slow.
constexpr std::align_val_t cache_line{64};

class HostBackend final : public Backend {
 public:
  [[nodiscard]] Memory allocate(std::size_t bytes) const override {
    return {static_cast<std::byte*>(::operator new(bytes, cache_line)),
            [](std::byte* memory) { ::operator delete(memory, cache_line); }};
  }

  [[nodiscard]] Stage bake(const Transform& part, const HostOptions& options) const override {
    return std::bind_front(&UntypedHostPlan::run, UntypedHostPlan(part, options));
  }

  [[nodiscard]] bool goes_straight(const Runs& /*packing*/) const override { return true; }
  [[nodiscard]] Memory allocate_staging(std::size_t bytes) const override {
    return allocate(bytes);
  }

  [[nodiscard]] std::shared_ptr<void> begin_run(cuda::Stream stream) override {
    if (stream != nullptr)
      fail(ErrorCode::invalid_argument, "a stream is for a plan that was given a CUDA device");
    return nullptr;
  }

  void check(const char* /*name*/, const std::byte* /*array*/) const override {}

  void copy(const Runs& runs, const std::byte* from, std::byte* to) const override {
    runs.copy(from, to, 0, runs.bytes());
  }

  void twiddle(const stages::Split& split, const stages::Tile& tile, std::size_t /*element_bytes*/,
               Direction direction) override {
    split.twiddle(tile, direction);
  }

  void finish() const override {}
};

}  // namespace

std::unique_ptr<Backend> host_backend() { return std::make_unique<HostBackend>(); }

}  // namespace fftsmith::mpi
