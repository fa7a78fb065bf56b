#include "tools/command/files/array_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <numeric>
#include <stdexcept>
#include <system_error>

#include "tools/command/files/npy_header.hpp"

namespace fftsmith::tools {
namespace {

namespace fs = std::filesystem;

/// The elements that are decoded at a time: few enough to stay in cache.
constexpr std::size_t chunk = std::size_t{1} << 14;
/// A seek drops the stream's buffer, so a gap shorter than this is read past.
constexpr std::streamoff short_gap = 4096;

std::runtime_error read_error(const fs::path& path, std::string_view cause) {
  return std::runtime_error(fmt::format("cannot read {:?}: {}", path.string(), cause));
}

ArrayLayout npy_layout(const NpyHeader& header, std::size_t present) {
  if (const std::size_t promised = header.data_bytes(); present != promised) {
    throw std::runtime_error(fmt::format(
        "{}: {} of shape ({}) takes {} bytes, and {} follow the header",
        present < promised ? "it is truncated" : "it is damaged or holds more than one array",
        header.type.name(), fmt::join(header.shape, ", "), promised, present));
  }
  Shape order(header.shape.size());
  if (header.fortran_order) std::iota(order.begin(), order.end(), 0);
  return {header.type, header.shape, packed_strides(header.shape, order)};
}

ArrayLayout raw_layout(const RawFormat& format, std::size_t present) {
  const std::size_t frame_bytes = checked_product(format.frame, format.type.bytes());
  if (present % format.type.bytes() != 0) {
    throw std::runtime_error(fmt::format(
        "it is truncated or of another type: {} bytes are no whole number of {} samples", present,
        format.type.name()));
  }
  if (present < frame_bytes) {
    throw std::runtime_error(
        fmt::format("it holds {} bytes, and one frame takes {}", present, frame_bytes));
  }
  Shape shape = format.frame;
  shape.insert(shape.begin(), present / frame_bytes);
  return {format.type, shape};
}

void refuse_npy_as_raw(std::istream& stream) {
  std::string start(npy_magic.size(), '\0');
  stream.read(start.data(), std::ssize(start));
  if (start == npy_magic) throw std::runtime_error("it is a .npy file; leave out --raw");
  stream.clear();
  stream.seekg(0);
}

void reverse_each(std::span<char> bytes, std::size_t width) {
  for (std::size_t at = 0; at < bytes.size(); at += width) {
    std::reverse(bytes.data() + at, bytes.data() + at + width);
  }
}

template <class Real>
void decode(std::span<const char> bytes, const ElementType& from, const Decoding& decoding,
            const ElementType& to, std::size_t stride, void* memory) {
  const auto value = [&](std::size_t at) {
    return static_cast<Real>(from.part.value(&bytes[at], decoding.bias) * decoding.scale);
  };
  for (std::size_t i = 0, at = 0; at < bytes.size(); ++i, at += from.bytes()) {
    Real* const element = static_cast<Real*>(memory) + i * stride * (to.complex ? 2 : 1);
    element[0] = value(at);
    if (to.complex) element[1] = from.complex ? value(at + from.part.bytes) : 0;
  }
}

}  // namespace

ArrayReader::ArrayReader(fs::path path, const std::optional<RawFormat>& raw)
    : path_(std::move(path)), layout_(open(raw)) {}

ArrayLayout ArrayReader::open(const std::optional<RawFormat>& raw) try {
  // Only a regular file's size can be checked before memory is set aside for it.
  if (fs::exists(path_) && !fs::is_regular_file(path_)) {
    throw std::runtime_error(fs::is_directory(path_)
                                 ? "it is a directory"
                                 : "it is a pipe or device, not a regular file");
  }
  stream_.open(path_, std::ios::binary);
  if (!stream_) throw std::system_error(errno, std::generic_category());
  data_bytes_ = fs::file_size(path_);
  if (raw) {
    refuse_npy_as_raw(stream_);
    return raw_layout(*raw, data_bytes_);
  }
  const NpyHeader header = read_npy_header(stream_);
  data_bytes_ -= static_cast<std::size_t>(stream_.tellg());
  return npy_layout(header, data_bytes_);
} catch (const std::system_error& error) {
  throw read_error(path_, error.code().message());
} catch (const std::exception& error) {
  throw read_error(path_, error.what());
}

std::size_t ArrayReader::leftover() const {
  return (data_bytes_ - layout_.bytes()) / layout_.type.bytes();
}

void ArrayReader::transpose(const std::vector<std::size_t>& axes) {
  const ArrayLayout before = layout_;
  for (std::size_t axis = 0; axis < axes.size(); ++axis) {
    layout_.shape[axis] = before.shape[axes[axis]];
    layout_.strides[axis] = before.strides[axes[axis]];
  }
}

void ArrayReader::raise_rank(std::size_t rank) {
  const std::size_t missing = rank - layout_.shape.size();
  layout_.strides.insert(layout_.strides.begin(), missing, checked_product(layout_.shape));
  layout_.shape.insert(layout_.shape.begin(), missing, 1);
}

void ArrayReader::read(const Box& box, const ArrayLayout& to,
                       const std::optional<Decoding>& decoding, char* memory) {
  const ElementType& from = layout_.type;
  const std::size_t corner = std::inner_product(box.origin.begin(), box.origin.end(),
                                                layout_.strides.begin(), std::size_t{0});
  const auto store = to.type.part.scalar == Scalar::float32 ? decode<float> : decode<double>;
  std::vector<char> bytes;
  for_each_run(box.shape, layout_.strides, to.strides, [&](const Run& run) {
    const std::size_t first = corner + run.file_offset;
    char* const target = memory + run.memory_offset * to.type.bytes();
    if (!decoding) return read_elements(first, {target, run.count * from.bytes()});
    for (std::size_t done = 0; done < run.count; done += chunk) {
      bytes.resize(std::min(chunk, run.count - done) * from.bytes());
      read_elements(first + done, bytes);
      store(bytes, from, *decoding, to.type, run.memory_stride,
            target + done * run.memory_stride * to.type.bytes());
    }
  });
}

void ArrayReader::read_elements(std::size_t first, std::span<char> bytes) {
  const ElementType& type = layout_.type;
  const auto gap = static_cast<std::streamoff>(first * type.bytes() - position_);
  if (gap >= 0 && gap < short_gap) {
    stream_.ignore(gap);
  } else {
    stream_.seekg(gap, std::ios::cur);
  }
  if (!stream_.read(bytes.data(), std::ssize(bytes))) {
    throw read_error(path_, "it shrank or became unreadable while in use");
  }
  position_ = first * type.bytes() + bytes.size();
  if (type.byte_order != std::endian::native) reverse_each(bytes, type.part.bytes);
}

}  // namespace fftsmith::tools
