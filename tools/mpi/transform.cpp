#include "tools/mpi/transform.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <numeric>
#include <stdexcept>

#include "fftsmith/mpi.hpp"
#include "fftsmith/operands.hpp"
#include "runtime/mpi/together.hpp"
#include "tools/command/files/npy_header.hpp"
#include "tools/command/files/streamed.hpp"
#include "tools/command/transform.hpp"

namespace fftsmith::tools {
namespace {

namespace fs = std::filesystem;

void on_each_rank(const std::function<void()>& work) { mpi::together(MPI_COMM_WORLD, work); }

void on_first_rank(const std::function<void()>& work) {
  on_each_rank([&] {
    if (mpi::rank_in(MPI_COMM_WORLD) == 0) work();
  });
}

/// A file that one rank has open through MPI-IO. A slab is a few long runs, which gain nothing from
/// collective calls, and so a rank that fails leaves none waiting.
class File {
 public:
  File(const fs::path& path, int mode) {
    // Open MPI 4 fails on a name of one letter.
    check(MPI_File_open(MPI_COMM_SELF, fs::absolute(path).c_str(), mode, MPI_INFO_NULL, &file_));
  }
  ~File() { MPI_File_close(&file_); }
  File(const File&) = delete;
  File& operator=(const File&) = delete;

  void read(std::size_t position, std::span<char> bytes) const {
    move(MPI_File_read_at, position, bytes);
  }
  void write(std::size_t position, std::span<char> bytes) const {
    move(MPI_File_write_at, position, bytes);
  }
  void sync() const { check(MPI_File_sync(file_)); }

 private:
  /// MPI counts in an int.
  static constexpr std::size_t most_bytes = std::size_t{1} << 30;

  static void check(int status) {
    if (status == MPI_SUCCESS) return;
    std::array<char, MPI_MAX_ERROR_STRING> cause{};
    int length = 0;
    MPI_Error_string(status, cause.data(), &length);
    throw std::runtime_error(cause.data());
  }

  void move(auto call, std::size_t position, std::span<char> bytes) const {
    for (std::size_t done = 0; done < bytes.size(); done += most_bytes) {
      const auto count = static_cast<int>(std::min(most_bytes, bytes.size() - done));
      const std::size_t at = position + done;
      MPI_Status status{};
      check(call(file_, static_cast<MPI_Offset>(at), &bytes[done], count, MPI_BYTE, &status));
      int moved = 0;
      MPI_Get_count(&status, MPI_BYTE, &moved);
      if (moved != count) throw std::runtime_error("it has shrunk, or its disk is full");
    }
  }

  MPI_File file_ = MPI_FILE_NULL;
};

/// This rank's part of a file's array.
struct Slab {
  /// Cuts the slowest axis that has a part for every rank, or else the longest. `shape` may have a
  /// last axis more than the file, for the parts of complex values.
  Slab(const Shape& shape, const ArrayLayout& file, const ElementType& type) : layout{type} {
    const std::size_t ranks = mpi::size_of(MPI_COMM_WORLD);
    Shape axes(file.shape.size());
    std::iota(axes.begin(), axes.end(), 0);
    box = mpi::slab(MPI_COMM_WORLD, shape, std::ranges::max(axes, {}, [&](std::size_t axis) {
                      return std::pair(std::min(shape[axis], ranks), file.strides[axis]);
                    }));
    in_file = {{box.origin.begin(), box.origin.begin() + std::ssize(axes)},
               {box.shape.begin(), box.shape.begin() + std::ssize(axes)}};
    layout = {type, in_file.shape};
    values.resize(layout.bytes());
  }

  mpi::Box box;
  Box in_file;
  ArrayLayout layout;
  std::vector<char> values;
};

void read_slab(ArrayReader& reader, const Staging& staging, Slab& slab) {
  if (slab.values.empty()) return;
  std::optional<File> file;
  reader.read_with([&](std::size_t position, std::span<char> bytes) {
    if (!file) file.emplace(reader.path(), MPI_MODE_RDONLY);
    file->read(position, bytes);
  });
  reader.read(slab.in_file, slab.layout, staging.decoding, slab.values.data());
  reader.read_with({});
}

void write_slab(const fs::path& path, const ArrayLayout& array, Slab& slab) {
  if (slab.values.empty()) return;
  const File file(path, MPI_MODE_WRONLY);
  const std::size_t header_bytes = format_npy_header({array.type, array.shape}).size();
  const std::size_t width = array.type.bytes();
  const Shape& origin = slab.in_file.origin;
  const std::size_t corner =
      std::inner_product(origin.begin(), origin.end(), array.strides.begin(), std::size_t{0});
  for_each_run(slab.layout.shape, array.strides, slab.layout.strides, [&](const Run& run) {
    file.write(header_bytes + (corner + run.file_offset) * width,
               {&slab.values[run.memory_offset * width], run.count * width});
  });
  file.sync();
}

Slab transformed(const ArrayJob& job, ArrayReader& reader, const mpi::Options& options) {
  Transform transform = streamed_transform(job, {job.input.type, reader.layout().shape});
  transform.input.strides.clear();
  transform.placement = Placement::out_of_place;
  transform.may_overwrite_input = true;
  std::optional<Slab> input;
  std::optional<Slab> output;
  on_each_rank([&] {
    const Operands sides = operands(transform);
    input.emplace(sides.input.shape, reader.layout(), job.input.type);
    output.emplace(sides.output.shape, job.output, job.output.type);
  });
  const mpi::UntypedPlan plan(MPI_COMM_WORLD, transform, input.value().box, output.value().box,
                              options);
  on_each_rank([&] { read_slab(reader, job.input, input.value()); });
  plan.run(job.problem.direction(), std::as_bytes(std::span(input.value().values)),
           std::as_writable_bytes(std::span(output.value().values)));
  return std::move(output).value();
}

}  // namespace

void transform_over_ranks(FileArguments& arguments, std::optional<Scalar> wire) {
  const Destination& destination = arguments.destination;
  std::optional<ArrayReader> reader;
  std::optional<ArrayJob> job;
  on_each_rank([&] {
    if (!reader.emplace(arguments.inputs.front()).data_offset()) {
      throw std::invalid_argument(
          fmt::format("ranks cannot read parts of {:?}; make it a .npy file with fftsmith convert",
                      reader->path()));
    }
    job = transform_job(arguments, *reader);
  });
  const ArrayLayout& array = job.value().output;
  std::optional<ArrayWriter> writer;
  on_first_rank([&] {
    if (os::is_stream(destination.path))
      throw std::invalid_argument("ranks cannot write parts of a pipe or device");
    writer.emplace(destination, array, reader.value());
  });

  std::optional<Slab> result;
  if (array.bytes() > 0) {
    result = transformed(job.value(), reader.value(),
                         {.host = {.device = destination.device,
                                   .max_device_bytes = destination.max_bytes,
                                   .bake = job.value().problem.options},
                          .wire = wire});
  }

  // Only now, so that a job that is killed while it computes leaves nothing at all.
  std::string unfinished;
  on_first_rank([&] {
    writer.value().open();
    unfinished = fs::absolute(writer.value().flushed()).string();
  });
  unfinished = mpi::broadcast(MPI_COMM_WORLD, unfinished);
  on_each_rank([&] {
    try {
      if (result) write_slab(unfinished, array, *result);
    } catch (const std::runtime_error& error) {
      throw std::runtime_error(
          fmt::format("cannot write {:?}: {}", destination.path, error.what()));
    }
  });
  on_first_rank([&] {
    Progress progress;
    writer.value().commit(progress);
  });
}

}  // namespace fftsmith::tools
