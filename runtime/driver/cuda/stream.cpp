// Streams, and the graphs that capture them.

#include <limits>

#include "generator/model/fail.hpp"
#include "runtime/driver/cuda/objects.hpp"

namespace fftsmith::driver::cuda {
namespace {

using Kept = std::shared_ptr<const void>;

struct LetGo {
  std::mutex mutex;
  std::vector<std::unique_ptr<Kept>> objects;
};

LetGo& let_go() {
  // Never destroyed: graphs may end while the process exits.
  static auto* const instance = new LetGo;
  return *instance;
}

class TimedLaunch final : public Timing {
 public:
  explicit TimedLaunch(const SharedContext& context)
      : start(new_event(context, 0)), end(new_event(context, 0)) {}

  void wait() const override {
    check(api().cuEventSynchronize(end.get()), "complete the transform");
  }
  [[nodiscard]] Int nanoseconds_to(const Timing& last) const override {
    const float milliseconds = made_by("read a time", api().cuEventElapsedTime, start.get(),
                                       static_cast<const TimedLaunch&>(last).end.get());
    return static_cast<Int>(1e6 * milliseconds);
  }

  const SharedEvent start, end;
};

}  // namespace

void Capture::keep(Kept object) const {
  const auto on_end = [](void* ended) {
    const std::lock_guard lock(let_go().mutex);
    let_go().objects.emplace_back(static_cast<Kept*>(ended));
  };
  auto kept = std::make_unique<Kept>(std::move(object));
  UserObject holder = made_by("join the graph", api().cuUserObjectCreate, kept.get(), +on_end, 1U,
                              object_ends_unsynchronized);
  std::ignore = kept.release();
  check(api().cuGraphRetainUserObject(graph, holder, 1, graph_takes_reference), "join the graph");
}

void end_what_graphs_kept() {
  std::vector<std::unique_ptr<Kept>> ending;
  const std::lock_guard lock(let_go().mutex);
  ending.swap(let_go().objects);
}

SharedEvent new_event(const SharedContext& context, unsigned flags) {
  const Current current(*context);
  return owned(context, made_by("create an event", api().cuEventCreate, flags),
               api().cuEventDestroy);
}

Stream::Stream(const SharedContext& of_context, StreamHandle borrowed)
    : context(of_context), handle(borrowed) {}

std::unique_ptr<Stream> Stream::own(const SharedContext& context) {
  const Current current(*context);
  auto stream = std::make_unique<Stream>(
      context, made_by("create a stream", api().cuStreamCreate, non_blocking_stream));
  stream->owner_ = owned(
      context, stream->handle, +[](StreamHandle ending) {
        api().cuStreamSynchronize(ending);
        return api().cuStreamDestroy(ending);
      });
  return stream;
}

MemoryInfo Stream::inspect(const char* name, cl_mem memory) const {
  using enum PointerAttribute;
  constexpr std::array asked{type, is_managed, device, begin, bytes};
  MemoryType kind = MemoryType::unknown;
  unsigned moves = 0;
  int ordinal = 0;
  Int first = 0;
  Int size = 0;
  const std::array<void*, asked.size()> answers{&kind, &moves, &ordinal, &first, &size};
  check(api().cuPointerGetAttributes(asked.size(), asked.data(), answers.data(), memory),
        "query a pointer");

  const auto address = reinterpret_cast<std::uintptr_t>(memory);
  // What a graph allocates for itself is not there before it runs.
  if (kind == MemoryType::unknown && !capture) {
    fail(ErrorCode::invalid_buffer,
         "the {} does not point to CUDA's memory; copy it to the device, or use a host plan", name);
  }
  if (kind == MemoryType::device && moves == 0 && ordinal != context->ordinal) {
    fail(ErrorCode::invalid_buffer, "the {} is on CUDA device {}, but the plan is for device {}",
         name, ordinal, context->ordinal);
  }
  return {.origin = static_cast<Int>(address),
          .begin = first,
          .end = size > 0 ? first + size : std::numeric_limits<Int>::max(),
          .address = address};
}

Event Stream::launch(const driver::Kernel& kernel, const Grid& grid,
                     std::span<const cl_event> /*wait_for*/, bool /*wants_event*/) const {
  // A caller's stream is used within on_stream(), where the context is current.
  std::optional<Current> current;
  if (owner_) current.emplace(*context);
  static_cast<const Kernel&>(kernel).launch(grid, handle);
  return {};
}

std::unique_ptr<const Timing> Stream::timed(const std::function<Event()>& launch) const {
  const Current current(*context);
  auto timing = std::make_unique<TimedLaunch>(context);
  check(api().cuEventRecord(timing->start.get(), handle), "record an event");
  launch();
  check(api().cuEventRecord(timing->end.get(), handle), "record an event");
  return timing;
}

Event Stream::marker_after(std::span<const cl_event> /*wait_for*/) const { return {}; }

void Stream::clear(cl_mem memory, std::size_t bytes) const {
  const Current current(*context);
  check(api().cuMemsetD8Async(memory, 0, bytes, handle), "clear a buffer");
}

void Stream::write(cl_mem memory, std::span<const std::byte> from) const {
  const Current current(*context);
  check(api().cuMemcpyAsync(memory, from.data(), from.size(), handle), "write a buffer");
  finish();
}

void Stream::read(cl_mem memory, std::span<std::byte> into) const {
  const Current current(*context);
  check(api().cuMemcpyAsync(into.data(), memory, into.size(), handle), "read a buffer");
  finish();
}

void Stream::finish() const {
  const Current current(*context);
  check(api().cuStreamSynchronize(handle), "complete the transform");
}

void on_stream(const driver::Device& device, StreamHandle handle,
               const std::shared_ptr<const void>& plan,
               const std::function<void(const Queue&)>& enqueue) {
  Stream stream(static_cast<const Device&>(device).context, handle);
  const Current current(*stream.context);
  CaptureStatus status = CaptureStatus::none;
  Capture capture;
  check(
      api().cuStreamGetCaptureInfo(handle, &status, &capture.id, &capture.graph, nullptr, nullptr),
      "query the stream");
  ContextHandle its = nullptr;
  check(api().cuStreamGetCtx(handle, &its), "query the stream");
  if (its != stream.context->handle) {
    fail(ErrorCode::invalid_argument,
         "the stream is not of the primary context of CUDA device {}, which the plan was baked for",
         stream.context->ordinal);
  }
  if (status != CaptureStatus::none) stream.capture.emplace(capture).keep(plan);
  enqueue(stream);
}

}  // namespace fftsmith::driver::cuda
