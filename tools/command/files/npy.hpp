#pragma once

#include <cstddef>
#include <filesystem>
#include <fstream>
#include <functional>

#include "tools/command/files/npy_header.hpp"

namespace fftsmith::tools {

/// How an array of floats or doubles lies in memory: in row-major order, in the corner of a
/// possibly larger array.
struct ArrayLayout {
  ElementType type;
  Shape shape{};
  Shape padded_shape = shape;

  [[nodiscard]] std::size_t bytes() const { return checked_product(padded_shape, type.bytes()); }
};

/// Told of the share of the data that is done, from 0 to 1.
using OnProgress = std::function<void(double)>;

/// An open .npy file that holds exactly the data that its header promises.
class NpyReader {
 public:
  /// Throws std::runtime_error with the file's name and the cause.
  explicit NpyReader(std::filesystem::path path);

  [[nodiscard]] const NpyHeader& header() const { return header_; }

  /// Converts the data, once, to `layout`, which has the file's shape and is complex if the file
  /// is.
  void read(const ArrayLayout& layout, void* memory, const OnProgress& on_progress);

 private:
  std::filesystem::path path_;
  std::ifstream stream_;
  NpyHeader header_;
};

/// Saves an array in row-major order, whole or not at all.
void write_npy(const std::filesystem::path& path, const ArrayLayout& layout, const void* memory,
               const OnProgress& on_progress);

}  // namespace fftsmith::tools
