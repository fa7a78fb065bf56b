#include "runtime/host/runner.hpp"

#include <algorithm>
#include <utility>

#include "runtime/host/copy.hpp"

namespace fftsmith {
namespace host {
namespace {

/// Nothing overlaps the first upload and the last download, so a batch is best in several pieces,
/// as long as each keeps all the copying threads busy.
std::size_t overlapping_piece_bytes(const Operands& sides) {
  return std::max((sides.input.bytes + sides.output.bytes) / 8, std::size_t{16} << 20);
}

}  // namespace

Runner::Runner(Transform whole, HostOptions options)
    : transform(std::move(whole)),
      sides_(checked_operands(transform)),
      options_(std::move(options)),
      device_(choose_device(options_.device)) {
  options_.piece_bytes = std::min(options_.piece_bytes, overlapping_piece_bytes(sides_));
  if (!device_.shares_host_memory) {
    prepare_staging();
  } else {
    try {
      zero_copy_.emplace(transform, device_, options_);
    } catch (const PieceTooLarge&) {
      // Strides can spread a piece over far more memory than it takes when packed.
      prepare_staging();
    }
  }
  // What it refers to may be gone by the time of a later bake.
  options_.bake.progress = nullptr;
}

void Runner::prepare_staging() try {
  pipeline_.emplace(transform, device_.shares_host_memory ? Staging::packed : Staging::unordered,
                    device_, options_);
} catch (const PieceTooLarge&) {
  sweeps_ = Sweeps::fitting(transform, device_, options_);
  if (!sweeps_) throw;
}

void Runner::run(Direction direction, const HostArrays& arrays, const Progress& progress) {
  const Call call = checked_call(transform, sides_, direction, arrays);
  if (call.batch == 0) return;
  const std::lock_guard lock(mutex_);
  if (zero_copy_ && zero_copy_->is_aligned(call)) return zero_copy_->run(call);
  if (!pipeline_ && !sweeps_) prepare_staging();
  sweeps_ ? sweeps_->run(call, progress) : run_staged(call);
}

void Runner::run_staged(const Call& call) {
  Pipeline& pipeline = pipeline_.value();
  const std::size_t threads = pipeline.pieces().have_own_threads() ? 1 : most_threads();
  ThreadPool readers(threads);
  ThreadPool writers(threads);
  pipeline.run(
      call.direction, call.batch, call.filter,
      [&](std::size_t, const Box& box, std::byte* data) {
        copy(readers, box.array.shape, call.input.at(box.origin), call.input.array, data,
             box.array);
      },
      [&](std::size_t, const Box& box, const std::byte* data) {
        copy(writers, box.array.shape, data, box.array, call.output.at(box.origin),
             call.output.array);
      });
}

std::size_t Runner::held_bytes() {
  const std::lock_guard lock(mutex_);
  return (zero_copy_ ? zero_copy_->held_bytes() : 0) + (pipeline_ ? pipeline_->held_bytes() : 0) +
         (sweeps_ ? sweeps_->held_bytes() : 0);
}

const Plan& Runner::plan() const {
  return zero_copy_ ? zero_copy_->plan() : sweeps_ ? sweeps_->plan() : pipeline_.value().plan();
}

}  // namespace host

UntypedHostPlan::UntypedHostPlan(const Transform& transform, const HostOptions& options)
    : runner_(std::make_shared<host::Runner>(transform, options)) {
  if (runner_->has_sweeps()) runner_->kept_progress = options.bake.progress;
}

void UntypedHostPlan::run(Direction direction, const HostArrays& arrays) const {
  runner_->run(direction, arrays, runner_->kept_progress);
}

const Outline& UntypedHostPlan::outline(Direction direction) const {
  return runner_->plan().outline(direction);
}

const Transform& UntypedHostPlan::transform() const { return runner_->transform; }

}  // namespace fftsmith
