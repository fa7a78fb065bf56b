#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <istream>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "tools/command/files/array_layout.hpp"

namespace fftsmith::tools {

/// Where an array is, and what its file does not say of itself.
struct ArraySource {
  std::string path{};
  /// Of one of the arrays in a .npz file, and the flag that gives it.
  std::string name{};
  std::string name_flag{};
  /// For bare samples. The array's first axis counts frames of this shape.
  std::optional<ElementType> raw_type{};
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
/// the same within a .npz file, a sound, or raw samples. Errors are std::runtime_error with the
/// file's name and the cause. What may be a mistake in a raw file is noted on standard error.
class ArrayReader {
 public:
  explicit ArrayReader(ArraySource source) : source_(std::move(source)), layout_(open()) {}

  [[nodiscard]] const ArrayLayout& layout() const { return layout_; }
  /// In samples a second, if the file is a sound.
  [[nodiscard]] std::optional<double> rate() const { return rate_; }
  [[nodiscard]] const std::string& path() const { return source_.path; }
  /// Where the array begins in its file, unless that is an archive or a sound.
  [[nodiscard]] std::optional<std::size_t> data_offset() const { return data_offset_; }
  /// Has another function fetch the bytes from a position in such a file on.
  void read_with(std::function<void(std::size_t, std::span<char>)> fetch) {
    fetch_ = std::move(fetch);
  }
  /// Throws if `output` is this archive, and would lose what else is in it.
  void check_output(const std::filesystem::path& output) const;

  /// As numpy.transpose().
  void transpose(const std::vector<std::size_t>& axes);
  /// Puts axes of length 1 in front.
  void raise_rank(std::size_t rank);

  /// Reads a box into the corner of an array in memory. Without decoding, that has the file's
  /// type. With it, a missing imaginary part is zero.
  void read(const Box& box, const ArrayLayout& to, const std::optional<Decoding>& decoding,
            char* memory);
  /// Ends the reading, so that the output may replace the file: Windows replaces none that is open.
  /// Throws if an archive's checksum is wrong, however little of it was needed.
  void close();

 private:
  ArrayLayout open();
  void read_elements(std::size_t first, std::span<char> bytes);

  ArraySource source_;
  std::unique_ptr<std::streambuf> bytes_;
  std::istream stream_{nullptr};
  bool is_archive_ = false;
  bool has_siblings_ = false;
  std::optional<double> rate_;
  std::optional<std::size_t> data_offset_;
  std::function<void(std::size_t, std::span<char>)> fetch_;
  /// Where the stream stands, from the start of the data.
  std::size_t position_ = 0;
  ArrayLayout layout_;
};

}  // namespace fftsmith::tools
