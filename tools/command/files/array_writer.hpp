#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "tools/command/files/array_reader.hpp"
#include "tools/command/files/output_file.hpp"
#include "tools/command/files/sound.hpp"
#include "tools/common/progress.hpp"
#include "tools/common/text.hpp"

namespace fftsmith::tools {

/// Where a job runs, and where its result goes.
struct Destination {
  /// As choose_device() takes it.
  std::string device{};
  /// A cap on the device memory; the host's is no more than the data's share of it.
  std::optional<std::size_t> max_bytes{};
  /// A .npy file, or by its name a .npz file, which is written whole or not at all.
  std::string path{};
  /// Saves the result's transpose, in Fortran order.
  bool fortran_order = false;
  /// Makes the file a sound instead.
  std::optional<SoundFormat> sound{};

  [[nodiscard]] bool ends_with(std::string_view ending) const {
    return lowercase(path).ends_with(ending);
  }
};

/// Writes an array in C order as a .npy file. An archive or a sound is made from that at the end.
class ArrayWriter {
 public:
  /// Throws if the destination cannot take the array, so that no work is spent on it.
  ArrayWriter(Destination destination, ArrayLayout array, const ArrayReader& input,
              const ArrayReader* filter = nullptr);

  /// Call it only once the kernels are compiled.
  void open();
  void write(std::string_view bytes) { file_.value().write(bytes); }
  /// Where another writer can go on from what has been written so far. Not for a pipe or device.
  [[nodiscard]] const std::filesystem::path& flushed() { return file_.value().flushed(); }
  void commit(Progress& progress);

 private:
  [[nodiscard]] bool is_repacked() const;

  Destination destination_;
  ArrayLayout array_;
  std::optional<OutputFile> file_;
};

}  // namespace fftsmith::tools
