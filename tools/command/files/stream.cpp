#include "tools/command/files/stream.hpp"

#include <fmt/format.h>

#include <vector>

#include "tools/command/files/streamed.hpp"
#include "tools/command/files/sweeps.hpp"

namespace fftsmith::tools {
namespace {

/// Where pieces lie across the file's order, each is gathered from the whole of it.
constexpr std::size_t gathered_piece_bytes = std::size_t{1} << 30;

/// Reads all of it, and gives the job its strides.
std::vector<char> read_filter(ArrayJob& job, ArrayReader& filter) {
  const Staging& staging = job.filter.value();
  const ArrayLayout layout{staging.type, filter.layout().shape, filter.layout().strides};
  job.problem.transform.filter.value().layout.strides.assign(layout.strides.begin(),
                                                             layout.strides.end());
  std::vector<char> values(layout.bytes());
  filter.read({Shape(layout.shape.size()), layout.shape}, layout, staging.decoding, values.data());
  return values;
}

void write_box(ArrayWriter& file, const ArrayLayout& layout, const char* memory) {
  const Shape& shape = layout.shape;
  const std::size_t width = layout.type.bytes();
  for_each_run(shape, row_major_strides(shape), layout.strides, [&](const Run& run) {
    // Only padding in place after a last axis of length 1 takes a run apart.
    const std::size_t together = run.memory_stride == 1 ? run.count : 1;
    for (std::size_t i = 0; i < run.count; i += together) {
      file.write({memory + (run.memory_offset + i * run.memory_stride) * width, together * width});
    }
  });
}

}  // namespace

void run_stream(const ArrayJob& job, const Transform& transform, const Destination& destination,
                std::size_t piece_bytes, const HostStream& ends, Progress& progress) {
  const DeviceInfo device = choose_device(destination.device);
  HostOptions options{.device = destination.device,
                      .max_device_bytes = destination.max_bytes,
                      .piece_bytes = piece_bytes,
                      .bake = job.problem.options};
  progress.show("compiling kernels");
  options.bake.progress = [&progress](double share) {
    progress.show(fmt::format("measuring kernels {:.0f}%", 100 * share));
  };
  try {
    transform_stream(transform, job.problem.direction(), ends, options);
  } catch (const PieceTooLarge& refusal) {
    throw PieceTooLarge(
        explain_refusal(refusal, job, device, destination.max_bytes.value_or(device.memory_bytes)),
        refusal.sizes());
  }
}

void stream(ArrayJob job, ArrayReader& input, const Destination& destination, ArrayReader* filter) {
  ArrayWriter file(destination, job.output, input, filter);
  Progress progress;
  const auto read = [&](const HostPiece& piece) {
    if (piece.index == 0) file.open();
    progress.show(piece.index + 1, piece.count, "reading");
    input.read(box_of(piece, job), layout_of(piece, job, job.input.type), job.input.decoding,
               reinterpret_cast<char*>(piece.data));
    progress.show(piece.index + 1, piece.count, "transforming and writing");
  };
  const auto write = [&](const HostPiece& piece) {
    write_box(file, layout_of(piece, job, job.output.type),
              reinterpret_cast<const char*>(piece.data));
  };
  if (job.output.bytes() == 0) {
    file.open();
  } else {
    const std::vector<char> taps =
        filter != nullptr ? read_filter(job, *filter) : std::vector<char>();
    const ArrayLayout& array = input.layout();
    const bool is_gathered = array.strides != row_major_strides(array.shape);
    try {
      run_stream(job, streamed_transform(job, array), destination,
                 is_gathered ? gathered_piece_bytes : HostOptions{}.piece_bytes,
                 {read, write, std::as_bytes(std::span(taps))}, progress);
    } catch (const PieceTooLarge&) {
      if (filter != nullptr || !run_in_sweeps(job, input, destination, file, progress)) throw;
    }
  }
  input.close();
  if (filter != nullptr) filter->close();
  file.commit(progress);
}

}  // namespace fftsmith::tools
