#include "tools/command/files/sweeps.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <memory>
#include <system_error>
#include <vector>

#include "os/files.hpp"
#include "tools/command/files/streamed.hpp"

namespace fftsmith::tools {
namespace {

namespace fs = std::filesystem;
using Memory = std::shared_ptr<char[]>;

/// The bytes of a file from `offset` on.
Memory mapped(const fs::path& path, std::size_t offset, std::size_t bytes, bool is_written) {
  Memory whole = os::map(path, offset + bytes, is_written);
  if (!whole) {
    const int cause = errno;
    throw std::system_error(cause, std::generic_category(),
                            fmt::format("cannot map {:?}", path.string()));
  }
  return {whole, whole.get() + offset};
}

void check_room(const std::string& path, std::size_t bytes) {
  const std::uintmax_t free =
      fs::space(fs::weakly_canonical(fs::absolute(path)).parent_path()).available;
  if (bytes <= free) return;
  throw std::runtime_error(fmt::format("cannot write {:?}: the result takes {}, and {} are free",
                                       path, format_bytes(bytes), format_bytes(free)));
}

/// The file itself if kernels can read that, and else a decoded copy.
Memory whole_input(const ArrayJob& job, ArrayReader& input, const ArrayLayout& layout) {
  const std::optional<std::size_t> offset = input.data_offset();
  if (offset && !job.input.decoding && input.layout().type.byte_order == std::endian::native)
    return mapped(input.path(), *offset, layout.bytes(), false);
  const Memory copy = std::make_unique_for_overwrite<char[]>(layout.bytes());
  input.read({Shape(layout.shape.size()), layout.shape}, layout, job.input.decoding, copy.get());
  return copy;
}

/// Fills the file first: through a mapping, a full disk would be a signal.
Memory whole_output(ArrayWriter& file, std::size_t bytes) {
  const std::size_t header_bytes = fs::file_size(file.flushed());
  const std::vector<char> zeros(std::size_t{1} << 20);
  for (std::size_t done = 0; done < bytes; done += zeros.size())
    file.write({zeros.data(), std::min(zeros.size(), bytes - done)});
  return mapped(file.flushed(), header_bytes, bytes, true);
}

}  // namespace

bool run_in_sweeps(ArrayJob job, ArrayReader& input, const Destination& destination,
                   ArrayWriter& file, Progress& progress) {
  if (is_conversion(job.problem.transform)) return false;
  job.problem.transform.placement = Placement::out_of_place;
  const char* activity = "measuring kernels";
  HostOptions options{.device = destination.device,
                      .max_device_bytes = destination.max_bytes,
                      .bake = job.problem.options};
  options.bake.progress = [&](double share) {
    progress.show(fmt::format("{} {:.0f}%", activity, 100 * share));
  };
  std::optional<UntypedHostPlan> plan;
  try {
    plan.emplace(streamed_transform(job, input.layout()), options);
  } catch (const PieceTooLarge&) {
    return false;
  }

  const bool is_stream = os::is_stream(destination.path);
  const std::size_t bytes = job.output.bytes();
  if (!is_stream) check_room(destination.path, bytes);
  progress.show("preparing the files");
  const ArrayLayout layout{job.input.type, input.layout().shape, input.layout().strides};
  const Memory source = whole_input(job, input, layout);
  file.open();
  const Memory target =
      is_stream ? std::make_unique_for_overwrite<char[]>(bytes) : whole_output(file, bytes);
  activity = "transforming in sweeps";
  plan->run(job.problem.direction(), {std::as_bytes(std::span(source.get(), layout.bytes())),
                                      std::as_writable_bytes(std::span(target.get(), bytes))});
  progress.show("writing");
  if (is_stream) file.write({target.get(), bytes});
  return true;
}

}  // namespace fftsmith::tools
