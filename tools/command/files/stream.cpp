#include "tools/command/files/stream.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>
#include <vector>

#include "tools/command/files/npy_header.hpp"
#include "tools/command/files/npz.hpp"
#include "tools/command/files/streamed.hpp"
#include "tools/common/progress.hpp"
#include "tools/common/text.hpp"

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

void write_header(OutputFile& file, const ArrayLayout& result, bool fortran_order) {
  NpyHeader header{result.type, result.shape, fortran_order};
  if (fortran_order) std::ranges::reverse(header.shape);
  file.write(format_npy_header(header));
}

void write_box(OutputFile& file, const ArrayLayout& layout, const char* memory) {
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

void run(const ArrayJob& job, const ArrayLayout& file, const Destination& destination,
         const HostStream& ends, Progress& progress) {
  const DeviceInfo device = choose_device(destination.device);
  HostOptions options{.device = destination.device,
                      .max_device_bytes = destination.max_bytes,
                      .bake = job.problem.options};
  if (file.strides != row_major_strides(file.shape)) options.piece_bytes = gathered_piece_bytes;
  progress.show("compiling kernels");
  options.bake.progress = [&progress](double share) {
    progress.show(fmt::format("measuring kernels {:.0f}%", 100 * share));
  };
  try {
    transform_stream(streamed_transform(job, file), job.problem.direction(), ends, options);
  } catch (const PieceTooLarge& refusal) {
    throw std::runtime_error(
        explain_refusal(refusal, job, device, destination.max_bytes.value_or(device.memory_bytes)));
  }
}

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
  // It is opened only once the kernels are compiled.
  std::optional<OutputFile> file;
  const auto open = [&] {
    write_header(file.emplace(destination.path), job.output, destination.fortran_order);
  };
  const auto read = [&](const HostPiece& piece) {
    if (piece.index == 0) open();
    progress.show(piece.index + 1, piece.count, "reading");
    input.read(box_of(piece, job), layout_of(piece, job, job.input.type), job.input.decoding,
               reinterpret_cast<char*>(piece.data));
    progress.show(piece.index + 1, piece.count, "transforming and writing");
  };
  const auto write = [&](const HostPiece& piece) {
    write_box(file.value(), layout_of(piece, job, job.output.type),
              reinterpret_cast<const char*>(piece.data));
  };
  if (job.output.bytes() == 0) {
    open();
  } else {
    const std::vector<char> taps =
        filter != nullptr ? read_filter(job, *filter) : std::vector<char>();
    run(job, input.layout(), destination, {read, write, std::as_bytes(std::span(taps))}, progress);
  }
  if (!is_npz) return file.value().commit();
  progress.show("writing the archive");
  OutputFile archive(destination.path);
  write_npz(file.value().flushed(), archive);
  archive.commit();
}

}  // namespace fftsmith::tools
