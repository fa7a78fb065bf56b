#pragma once

#include <cstddef>
#include <filesystem>
#include <fstream>
#include <optional>
#include <span>
#include <vector>

#include "tools/command/files/array_layout.hpp"

namespace fftsmith::tools {

/// What a file of bare samples does not say of itself.
struct RawFormat {
  ElementType type;
  /// The array's first axis counts frames of this shape.
  Shape frame{};
};

/// A part of an array.
struct Box {
  Shape origin;
  Shape shape;
};

/// Has the host turn each stored number s into (s - bias) * scale, as a float or a double.
struct Decoding {
  double scale = 1;
  double bias = 0;
};

/// An open file that holds an array: a .npy file with exactly the data that its header promises,
/// or raw samples. Errors are std::runtime_error with the file's name and the cause.
class ArrayReader {
 public:
  explicit ArrayReader(std::filesystem::path path, const std::optional<RawFormat>& raw = {});

  [[nodiscard]] const ArrayLayout& layout() const { return layout_; }
  /// The samples at the end of a raw file that fill no frame.
  [[nodiscard]] std::size_t leftover() const;

  /// As numpy.transpose().
  void transpose(const std::vector<std::size_t>& axes);
  /// Puts axes of length 1 in front.
  void raise_rank(std::size_t rank);

  /// Reads a box into the corner of an array in memory. Without decoding, that has the file's type
  /// and order of axes. With it, a missing imaginary part is zero.
  void read(const Box& box, const ArrayLayout& to, const std::optional<Decoding>& decoding,
            char* memory);

 private:
  ArrayLayout open(const std::optional<RawFormat>& raw);
  void read_elements(std::size_t first, std::span<char> bytes);

  std::filesystem::path path_;
  std::ifstream stream_;
  std::size_t data_bytes_ = 0;
  /// Where the stream stands, from the start of the data.
  std::size_t position_ = 0;
  ArrayLayout layout_;
};

}  // namespace fftsmith::tools
