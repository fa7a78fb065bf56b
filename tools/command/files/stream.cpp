#include "tools/command/files/stream.hpp"

#include <fmt/format.h>

#include <CL/opencl.hpp>
#include <algorithm>
#include <deque>
#include <future>
#include <memory>
#include <utility>

#include "fftsmith/plan.hpp"
#include "tools/command/files/npy_header.hpp"
#include "tools/command/files/npz.hpp"
#include "tools/command/files/pieces.hpp"
#include "tools/common/progress.hpp"
#include "tools/common/text.hpp"

namespace fftsmith::tools {
namespace {

struct Unmap {
  cl_command_queue queue;
  cl_mem buffer;
  void operator()(char* memory) const {
    clEnqueueUnmapMemObject(queue, buffer, memory, 0, nullptr, nullptr);
  }
};

/// A device buffer as host memory, for as long as the pointer lives.
using Mapping = std::unique_ptr<char, Unmap>;

Mapping map(const cl::CommandQueue& queue, const cl::Buffer& buffer, cl_map_flags flags) {
  void* const memory =
      queue.enqueueMapBuffer(buffer, CL_TRUE, flags, 0, buffer.getInfo<CL_MEM_SIZE>());
  return {static_cast<char*>(memory), Unmap{queue.get(), buffer.get()}};
}

/// A queue that is drained before it goes, so that no work outlives a failure.
struct Queue : cl::CommandQueue {
  using cl::CommandQueue::CommandQueue;
  Queue(const Queue&) = delete;
  Queue& operator=(const Queue&) = delete;
  ~Queue() { clFinish(get()); }
};

/// What one piece in flight needs. With a queue of its own, its transfers overlap the other's work.
struct Slot {
  Slot(const cl::Context& context, const Pieces& pieces) : queue(context) {
    const std::size_t in = pieces.input().bytes();
    const std::size_t out = pieces.output().bytes();
    input = allocate(context, pieces.in_place() ? std::max(in, out) : in);
    output = pieces.in_place() ? input : allocate(context, out);
  }

  Queue queue;
  cl::Buffer input;
  cl::Buffer output;
  Event computed;
};

cl::Buffer make_spectrum(const cl::Context& context, const Plan& plan, const Staging& staging,
                         ArrayReader& filter) {
  const Queue queue(context);
  const ArrayLayout layout{staging.type, filter.layout().shape, filter.layout().strides};
  const cl::Buffer values = allocate(context, layout.bytes());
  cl::Buffer spectrum = allocate(context, plan.outline().spectrum_bytes);
  filter.read({Shape(layout.shape.size()), layout.shape}, layout, staging.decoding,
              map(queue, values, CL_MAP_WRITE_INVALIDATE_REGION).get());
  plan.enqueue_filter(queue, {.input = values, .spectrum = spectrum}).wait();
  return spectrum;
}

void write_header(OutputFile& file, const ArrayLayout& result, bool fortran_order) {
  NpyHeader header{result.type, result.shape, fortran_order};
  if (fortran_order) std::ranges::reverse(header.shape);
  file.write(format_npy_header(header));
}

void write_box(OutputFile& file, const Shape& shape, const ArrayLayout& layout,
               const char* memory) {
  const std::size_t width = layout.type.bytes();
  for_each_run(shape, row_major_strides(shape), layout.strides, [&](const Run& run) {
    // Only padding in place after a last axis of length 1 takes a run apart.
    const std::size_t together = run.memory_stride == 1 ? run.count : 1;
    for (std::size_t i = 0; i < run.count; i += together) {
      file.write({memory + (run.memory_offset + i * run.memory_stride) * width, together * width});
    }
  });
}

/// Writes one result at a time in the background. Its thread never calls OpenCL, which not every
/// implementation allows.
class Writer {
 public:
  explicit Writer(OutputFile& file) : file_(file) {}

  void start(Mapping result, const Shape& shape, const ArrayLayout& layout) {
    finish();
    result_ = std::move(result);
    written_ =
        std::async(std::launch::async, write_box, std::ref(file_), shape, layout, result_.get());
  }

  /// Waits for the result to be written, and hands its buffer back to the device.
  void finish() {
    if (written_.valid()) written_.get();
    result_.reset();
  }

 private:
  OutputFile& file_;
  Mapping result_;
  std::future<void> written_;  // After a failure, it waits before the result is unmapped.
};

class Pipeline {
 public:
  Pipeline(const ArrayJob& job, const Pieces& pieces, const DeviceInfo& device, ArrayReader* filter)
      : job_(job),
        pieces_(pieces),
        context_(cl::Device(device.id)),
        plan_(bake(context_, device.id, pieces.transform(), job.problem.options)) {
    if (job.filter) spectrum_ = make_spectrum(context_, plan_, *job.filter, *filter);
    while (slots_.size() < pieces.in_flight()) slots_.emplace_back(context_, pieces);
  }

  void run(ArrayReader& input, OutputFile& file, Progress& progress) {
    Writer writer(file);
    const std::size_t lag = slots_.size() - 1;
    for (std::size_t index = 0; index < pieces_.count() + lag; ++index) {
      if (index < pieces_.count()) {
        progress.show(index + 1, pieces_.count(), "reading");
        send(index, input, writer);
        progress.show(index + 1, pieces_.count(), "transforming and writing");
      }
      if (index >= lag) fetch(index - lag, writer);
    }
    writer.finish();
  }

 private:
  /// The writer may still hold the slot's previous result.
  void send(std::size_t index, ArrayReader& input, Writer& writer) {
    Slot& slot = slots_[index % slots_.size()];
    if (pieces_.in_place()) writer.finish();
    input.read(pieces_.box(index, pieces_.input()), pieces_.input(), job_.input.decoding,
               map(slot.queue, slot.input, CL_MAP_WRITE_INVALIDATE_REGION).get());
    writer.finish();
    slot.computed =
        plan_.enqueue(slot.queue, job_.problem.direction(),
                      {.input = slot.input, .output = slot.output, .spectrum = spectrum_});
    slot.queue.flush();
  }

  void fetch(std::size_t index, Writer& writer) const {
    const Slot& slot = slots_[index % slots_.size()];
    slot.computed.wait();
    writer.start(map(slot.queue, slot.output, CL_MAP_READ),
                 pieces_.box(index, pieces_.output()).shape, pieces_.output());
  }

  const ArrayJob& job_;
  const Pieces& pieces_;
  cl::Context context_;
  Plan plan_;
  cl::Buffer spectrum_;
  std::deque<Slot> slots_;
};

}  // namespace

void stream(ArrayJob job, ArrayReader& input, const Destination& destination, ArrayReader* filter) {
  OutputFile::check(destination.path);
  input.check_output(destination.path);
  if (filter != nullptr) filter->check_output(destination.path);
  const bool is_npz = lowercase(destination.path).ends_with(".npz");
  if (is_npz) require_npz();
  if (is_npz && std::filesystem::is_other(destination.path))
    throw std::invalid_argument("a .npz file cannot be written to a pipe or device");
  Progress progress;
  std::optional<Pieces> pieces;
  std::optional<Pipeline> pipeline;
  if (job.output.bytes() != 0) {
    if (std::optional<Filter>& taps = job.problem.transform.filter) {
      const Shape& strides = filter->layout().strides;
      taps->layout.strides.assign(strides.begin(), strides.end());
    }
    const DeviceInfo device = choose_device(destination.device);
    pieces = Pieces::fitting(
        job, input.layout(), device, destination.max_bytes,
        [&](const Transform& piece) { return outline(device.id, piece, job.problem.options); });
    progress.show("compiling kernels");
    job.problem.options.progress = [&progress](double share) {
      progress.show(fmt::format("measuring kernels {:.0f}%", 100 * share));
    };
    pipeline.emplace(job, *pieces, device, filter);
  }
  OutputFile file(destination.path);
  write_header(file, job.output, destination.fortran_order);
  if (pipeline) pipeline->run(input, file, progress);
  if (!is_npz) return file.commit();
  progress.show("writing the archive");
  OutputFile archive(destination.path);
  write_npz(file.flushed(), archive);
  archive.commit();
}

}  // namespace fftsmith::tools
