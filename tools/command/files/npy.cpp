#include "tools/command/files/npy.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <stdexcept>
#include <system_error>
#include <vector>

#include "tools/command/files/output_file.hpp"

namespace fftsmith::tools {
namespace {

namespace fs = std::filesystem;

/// The elements that are moved at a time: few enough to stay in cache.
constexpr std::size_t chunk = std::size_t{1} << 14;

/// Visits the elements of an array in a file's order, and tells where each lies in memory.
class Walk {
 public:
  Walk(const ArrayLayout& layout, bool fortran_order) {
    std::size_t stride = 1;
    for (std::size_t axis = layout.shape.size(); axis-- > 0;) {
      axes_.push_back({layout.shape[axis], stride, 0});
      stride *= layout.padded_shape[axis];
    }
    if (fortran_order) std::reverse(axes_.begin(), axes_.end());
  }

  /// The offset of the next element.
  std::size_t next() {
    const std::size_t current = offset_;
    for (Axis& axis : axes_) {
      offset_ += axis.stride;
      if (++axis.index < axis.length) break;
      offset_ -= axis.length * axis.stride;
      axis.index = 0;
    }
    return current;
  }

 private:
  struct Axis {
    std::size_t length, stride, index;
  };
  std::vector<Axis> axes_;  // Fastest first.
  std::size_t offset_ = 0;
};

/// Calls `move` with the number of elements in each chunk of an array.
template <class Move>
void for_each_chunk(const Shape& shape, const OnProgress& on_progress, Move move) {
  const std::size_t total = checked_product(shape);
  for (std::size_t done = 0; done < total; done += chunk) {
    on_progress(static_cast<double>(done) / static_cast<double>(total));
    move(std::min(chunk, total - done));
  }
}

std::runtime_error read_error(const fs::path& path, std::string_view cause) {
  return std::runtime_error(fmt::format("cannot read {:?}: {}", path.string(), cause));
}

void check_size(const NpyHeader& header, std::size_t present) {
  const std::size_t promised = header.data_bytes();
  if (present == promised) return;
  throw std::runtime_error(fmt::format(
      "{}: {} of shape ({}) takes {} bytes, and {} follow the header",
      present < promised ? "it is truncated" : "it is damaged or holds more than one array",
      header.type.name, fmt::join(header.shape, ", "), promised, present));
}

NpyHeader open_checked(const fs::path& path, std::ifstream& stream) try {
  // Only a regular file's size can be checked before memory is set aside for it.
  if (fs::exists(path) && !fs::is_regular_file(path)) {
    throw std::runtime_error(fs::is_directory(path) ? "it is a directory"
                                                    : "it is a pipe or device, not a regular file");
  }
  stream.open(path, std::ios::binary);
  if (!stream) throw std::system_error(errno, std::generic_category());
  NpyHeader header = read_npy_header(stream);
  check_size(header, fs::file_size(path) - static_cast<std::size_t>(stream.tellg()));
  return header;
} catch (const std::system_error& error) {
  throw read_error(path, error.code().message());
} catch (const std::exception& error) {
  throw read_error(path, error.what());
}

void reverse_each(std::span<char> bytes, std::size_t width) {
  for (std::size_t at = 0; at < bytes.size(); at += width) {
    std::reverse(bytes.data() + at, bytes.data() + at + width);
  }
}

/// Stores elements of `from` scalars as elements of `to`; a missing imaginary part is zero.
template <class Scalar>
void scatter(std::span<const double> values, std::size_t from, std::size_t to, Walk& walk,
             void* memory) {
  for (std::size_t at = 0; at < values.size(); at += from) {
    Scalar* const element = static_cast<Scalar*>(memory) + walk.next() * to;
    element[0] = static_cast<Scalar>(values[at]);
    if (to == 2) element[1] = from == 2 ? static_cast<Scalar>(values[at + 1]) : 0;
  }
}

}  // namespace

NpyReader::NpyReader(fs::path path)
    : path_(std::move(path)), header_(open_checked(path_, stream_)) {}

void NpyReader::read(const ArrayLayout& layout, void* memory, const OnProgress& on_progress) {
  const ElementType& type = header_.type;
  const auto store = layout.type.precision == Precision::float32 ? scatter<float> : scatter<double>;
  Walk walk(layout, header_.fortran_order);
  std::vector<char> bytes;
  std::vector<double> values;
  for_each_chunk(layout.shape, on_progress, [&](std::size_t count) {
    bytes.resize(count * type.bytes());
    values.resize(count * type.scalars);
    if (!stream_.read(bytes.data(), std::ssize(bytes))) {
      throw read_error(path_, "it shrank or became unreadable while in use");
    }
    if (header_.byte_order != std::endian::native) reverse_each(bytes, type.scalar_bytes);
    type.widen(bytes.data(), values);
    store(values, type.scalars, layout.type.scalars, walk, memory);
  });
}

void write_npy(const fs::path& path, const ArrayLayout& layout, const void* memory,
               const OnProgress& on_progress) {
  OutputFile file(path);
  file.write(format_npy_header({layout.type, layout.shape}));
  const std::size_t width = layout.type.bytes();
  const auto* const source = static_cast<const char*>(memory);
  Walk walk(layout, false);
  std::string bytes;
  for_each_chunk(layout.shape, on_progress, [&](std::size_t count) {
    bytes.resize(count * width);
    for (std::size_t i = 0; i < count; ++i) {
      std::copy_n(source + walk.next() * width, width, bytes.data() + i * width);
    }
    file.write(bytes);
  });
  file.commit();
}

}  // namespace fftsmith::tools
