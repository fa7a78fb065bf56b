#include "tools/command/files/array_writer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "tools/command/files/npy_header.hpp"
#include "tools/command/files/npz.hpp"

namespace fftsmith::tools {
namespace {

/// A .npy file must not pass for a sound, a picture or text. Scripts may rely on any name being
/// taken, so it is refused only where an input is a sound, and the mistake is plain.
void check_ending(const Destination& destination, bool reads_sound) {
  for (const std::string_view ending :
       {".wav", ".flac", ".mp3", ".ogg", ".png", ".jpg", ".jpeg", ".csv", ".txt"}) {
    if (!destination.ends_with(ending)) continue;
    const std::string cause = fmt::format("this command writes no {} file", ending);
    if (reads_sound) throw std::invalid_argument(cause + "; end OUT in .npy or .npz");
    fmt::print(stderr, "fftsmith: {}, so {:?} will be a .npy file\n", cause, destination.path);
  }
}

}  // namespace

ArrayWriter::ArrayWriter(Destination destination, ArrayLayout array, const ArrayReader& input,
                         const ArrayReader* filter)
    : destination_(std::move(destination)), array_(std::move(array)) {
  OutputFile::check(destination_.path);
  if (destination_.ends_with(".npz")) require_npz();
  if (destination_.sound) {
    check_sound(array_, *destination_.sound);
  } else {
    check_ending(destination_, input.rate() || (filter != nullptr && filter->rate()));
  }
  if (is_repacked() && os::is_stream(destination_.path)) {
    throw std::invalid_argument(fmt::format("a {} file cannot be written to a pipe or device",
                                            destination_.sound ? "sound" : ".npz"));
  }
  input.check_output(destination_.path);
  if (filter != nullptr) filter->check_output(destination_.path);
}

bool ArrayWriter::is_repacked() const {
  return destination_.sound || destination_.ends_with(".npz");
}

void ArrayWriter::open() {
  NpyHeader header{array_.type, array_.shape, destination_.fortran_order};
  if (header.fortran_order) std::ranges::reverse(header.shape);
  file_.emplace(destination_.path).write(format_npy_header(header));
}

void ArrayWriter::commit(Progress& progress) {
  if (!is_repacked()) return file_.value().commit();
  progress.show(destination_.sound ? "writing the sound" : "writing the archive");
  OutputFile packed(destination_.path);
  std::size_t clipped = 0;
  if (destination_.sound) {
    ArrayReader array({.path = file_.value().flushed().string()});
    try {
      clipped = write_sound(array, *destination_.sound, packed.flushed());
    } catch (const std::runtime_error& error) {
      throw std::runtime_error(
          fmt::format("cannot write {:?}: {}", destination_.path, error.what()));
    }
  } else {
    write_npz(file_.value().flushed(), packed);
  }
  packed.commit();
  progress.clear();
  if (clipped > 0)
    fmt::print(stderr, "fftsmith: clipped {} to -1 or 1\n", counted(clipped, "sample"));
}

}  // namespace fftsmith::tools
