#include "tools/command/files/array_reader.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <numeric>
#include <stdexcept>
#include <system_error>

#include "tools/command/files/npy_header.hpp"
#include "tools/command/files/npz.hpp"
#include "tools/command/files/sound.hpp"
#include "tools/command/files/wav_header.hpp"
#include "tools/common/text.hpp"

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

ArrayLayout raw_layout(const ElementType& type, Shape frame, std::size_t present) {
  const std::size_t frame_bytes = checked_product(frame, type.bytes());
  if (present % type.bytes() != 0) {
    throw std::runtime_error(fmt::format(
        "it is truncated or of another type: {} bytes are no whole number of {} samples", present,
        type.name()));
  }
  if (present < frame_bytes) {
    throw std::runtime_error(
        fmt::format("it holds {} bytes, and one frame takes {}", present, frame_bytes));
  }
  if (present % frame_bytes != 0) {
    fmt::print(stderr, "fftsmith: leaving out a last, incomplete frame of {}\n",
               counted(present % frame_bytes / type.bytes(), "sample"));
  }
  frame.insert(frame.begin(), present / frame_bytes);
  return {type, frame};
}

bool is_zip(std::string_view start) {
  return start.starts_with("PK\3\4") || start.starts_with("PK\5\6");
}

/// A FLAC file may begin with a tag.
bool is_sound(std::string_view start) {
  return is_wav(start) || start.starts_with("fLaC") || start.starts_with("ID3");
}

/// Samples may begin like a sound or zip file by chance, and a header may do no harm.
void check_for_header(const std::string& path, std::string_view start) {
  if (start.starts_with(npy_magic)) throw std::runtime_error("it is a .npy file; leave out --raw");
  const char* const format = is_wav(start)               ? "WAV"
                             : start.starts_with("fLaC") ? "FLAC"
                             : is_zip(start)             ? ".npz or zip"
                                                         : nullptr;
  if (format == nullptr) return;
  fmt::print(stderr,
             "fftsmith: {:?} starts like a {} file, whose header --raw reads as samples; leave out "
             "--raw {}\n",
             path, format,
             is_zip(start) ? "for a .npz file, or else unzip it" : "to read its sound");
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

ArrayLayout ArrayReader::open() try {
  const fs::path path = source_.path;
  // Only a regular file's size can be checked before memory is set aside for it.
  if (fs::exists(path) && !fs::is_regular_file(path)) {
    throw std::runtime_error(fs::is_directory(path) ? "it is a directory"
                                                    : "it is a pipe or device, not a regular file");
  }
  auto file = std::make_unique<std::filebuf>();
  if (file->open(path, std::ios::in | std::ios::binary) == nullptr)
    throw std::system_error(errno, std::generic_category());
  std::size_t size = fs::file_size(path);
  std::string start(12, '\0');
  start.resize(static_cast<std::size_t>(file->sgetn(start.data(), std::ssize(start))));
  file->pubseekpos(0);
  bytes_ = std::move(file);
  is_archive_ = is_zip(start) && !source_.raw_type;
  if (is_archive_) {
    NpzMember member = open_npz(path, source_.name, source_.name_flag);
    bytes_ = std::move(member.stream);
    size = member.bytes;
    has_siblings_ = member.has_siblings;
  } else if (!source_.name.empty()) {
    throw std::runtime_error(fmt::format("it is not a .npz file; leave out {}", source_.name_flag));
  }
  std::optional<ArrayLayout> samples;
  if (is_sound(start) && !source_.raw_type) {
    Sound sound = open_sound(path, is_wav(start) ? find_wav_data(*bytes_, size) : WavData{});
    bytes_ = std::move(sound.stream);
    rate_ = sound.rate;
    samples = sound.layout;
  }
  stream_.rdbuf(bytes_.get());
  stream_.exceptions(std::ios::badbit);
  if (samples) return *samples;
  if (source_.raw_type) {
    check_for_header(source_.path, start);
    data_offset_ = 0;
    return raw_layout(*source_.raw_type, source_.frame, size);
  }
  const NpyHeader header = read_npy_header(stream_);
  const auto header_bytes = static_cast<std::size_t>(stream_.tellg());
  if (!is_archive_) data_offset_ = header_bytes;
  return npy_layout(header, size - header_bytes);
} catch (const std::system_error& error) {
  throw read_error(source_.path, error.code().message());
} catch (const std::exception& error) {
  throw read_error(source_.path, error.what());
}

void ArrayReader::close() try {
  if (is_archive_) bytes_->pubseekoff(0, std::ios::end);
  stream_.exceptions({});
  stream_.rdbuf(nullptr);
  bytes_.reset();
} catch (const std::runtime_error& error) {
  throw read_error(source_.path, error.what());
}

void ArrayReader::check_output(const fs::path& output) const {
  if (!has_siblings_ || !fs::exists(output) || !fs::equivalent(source_.path, output)) return;
  throw std::runtime_error(fmt::format(
      "replacing {:?} would lose its other arrays; write to another file", output.string()));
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
    if (!decoding && run.memory_stride == 1)
      return read_elements(first, {target, run.count * from.bytes()});
    const std::size_t step = run.memory_stride * to.type.bytes();
    for (std::size_t done = 0; done < run.count; done += chunk) {
      bytes.resize(std::min(chunk, run.count - done) * from.bytes());
      read_elements(first + done, bytes);
      if (decoding) {
        store(bytes, from, *decoding, to.type, run.memory_stride, target + done * step);
      } else {
        for (std::size_t i = 0; i * from.bytes() < bytes.size(); ++i)
          std::copy_n(&bytes[i * from.bytes()], from.bytes(), target + (done + i) * step);
      }
    }
  });
}

void ArrayReader::read_elements(std::size_t first, std::span<char> bytes) try {
  const ElementType& type = layout_.type;
  const auto gap = static_cast<std::streamoff>(first * type.bytes() - position_);
  if (fetch_) {
    fetch_(data_offset_.value() + first * type.bytes(), bytes);
  } else {
    gap >= 0 && gap < short_gap ? stream_.ignore(gap) : stream_.seekg(gap, std::ios::cur);
    if (!stream_.read(bytes.data(), std::ssize(bytes)))
      throw std::runtime_error("it shrank or became unreadable while in use");
  }
  position_ = first * type.bytes() + bytes.size();
  if (type.byte_order != std::endian::native) reverse_each(bytes, type.part.bytes);
} catch (const std::runtime_error& error) {
  throw read_error(source_.path, error.what());
}

}  // namespace fftsmith::tools
