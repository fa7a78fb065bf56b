#include "tools/command/files/wav_header.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <stdexcept>
#include <string>

namespace fftsmith::tools {
namespace {

/// A chunk begins with a name and a size.
constexpr std::size_t chunk_header = 8;

class Chunks {
 public:
  Chunks(std::streambuf& file, std::size_t size) : file_(file), size_(size) {}

  std::string text(std::size_t at, std::size_t count) {
    std::string bytes(count, '\0');
    if (at + count > size_ || file_.pubseekpos(static_cast<std::streamoff>(at)) < 0 ||
        file_.sgetn(bytes.data(), std::ssize(bytes)) != std::ssize(bytes))
      throw std::runtime_error("it is cut short: the file is truncated ahead of its samples");
    return bytes;
  }

  std::size_t number(std::size_t at, std::size_t count) {
    std::string bytes = text(at, count);
    if (!is_big_endian_) std::ranges::reverse(bytes);
    std::size_t value = 0;
    for (const char byte : bytes) value = value << 8 | static_cast<unsigned char>(byte);
    return value;
  }

  bool begins_at(std::size_t at) {
    return at + chunk_header <= size_ && number(at + 4, 4) <= size_ - at - chunk_header &&
           std::ranges::all_of(text(at, 4), [](char c) { return c >= ' ' && c <= '~'; });
  }

  /// Where samples from `first` on end: ahead of the tags that a writer may add when it is done.
  std::size_t end_of_samples(std::size_t first) {
    // Any name would not do: quiet samples can look like a chunk of size 0.
    constexpr std::array<std::string_view, 7> names{"LIST", "cue ", "id3 ", "ID3 ",
                                                    "smpl", "bext", "iXML"};
    constexpr std::size_t most_tag_bytes = 4 << 20;
    const std::size_t start = size_ - std::min(size_ - first, most_tag_bytes);
    const std::string tail = text(start, size_ - start);
    std::size_t end = size_;
    for (std::size_t at = size_; at-- > start;) {
      const std::string_view name = std::string_view(tail).substr(at - start, 4);
      if (at + chunk_header > end || std::count(names.begin(), names.end(), name) == 0) continue;
      const std::size_t bytes = number(at + 4, 4);
      const std::size_t room = end - at - chunk_header;
      if (room == bytes || room == bytes + bytes % 2) end = at;
    }
    return end;
  }

 private:
  std::streambuf& file_;
  std::size_t size_;
  bool is_big_endian_ = text(0, 4) == "RIFX";
};

/// What writers put where they do not know the size. sox rounds its own down to whole frames.
bool is_placeholder(std::size_t bytes, std::size_t frame_bytes) {
  constexpr std::size_t of_sox = 0x7FFFF000;
  return bytes == 0 || bytes == 0xFFFFFFFF || bytes == 0x7FFFFFFF || bytes == 0x80000000 ||
         bytes == 0x7FFF0000 || bytes == of_sox || bytes == of_sox - of_sox % frame_bytes;
}

}  // namespace

bool is_wav(std::string_view start) {
  return (start.starts_with("RIFF") || start.starts_with("RIFX") || start.starts_with("RF64")) &&
         (start.size() < 12 || start.ends_with("WAVE"));
}

WavData find_wav_data(std::streambuf& file, std::size_t size) {
  Chunks chunks(file, size);
  std::size_t frame_bytes = 1;
  std::size_t long_bytes = 0;
  std::size_t at = 12;
  for (std::string name; (name = chunks.text(at, 4)) != "data";) {
    const std::size_t body = at + chunk_header;
    if (name == "fmt ") frame_bytes = std::max<std::size_t>(chunks.number(body + 12, 2), 1);
    if (name == "ds64") long_bytes = chunks.number(body + 8, 8);
    const std::size_t bytes = chunks.number(at + 4, 4);
    at = body + bytes + bytes % 2;
  }
  // Also where it does not count, so that the file holds the whole of the chunk's header.
  const std::size_t short_bytes = chunks.number(at + 4, 4);
  const std::size_t promised = long_bytes > 0 ? long_bytes : short_bytes;
  const std::size_t offset = at + chunk_header;
  std::size_t present = size - offset;
  const bool is_empty = promised == 0 && chunks.begins_at(offset);
  if (long_bytes > 0 || is_empty || !is_placeholder(promised, frame_bytes)) {
    if (long_bytes == 0 && present > 0xFFFFFFFF)
      throw std::runtime_error(
          "it is damaged: it holds more than the 4 GiB that its header counts");
    if (promised <= present) return {offset};
    throw std::runtime_error(fmt::format(
        "it is cut short: its samples are truncated after {} of {} bytes", present, promised));
  }
  present = chunks.end_of_samples(offset) - offset;
  // A zero pads an odd count of bytes. In 8-bit mono it could be a last sample of -1 instead.
  const bool may_be_padded = present > 0 && present % 2 == 0 && (present - 1) % frame_bytes == 0;
  if (may_be_padded && chunks.number(offset + present - 1, 1) == 0) --present;
  if (present % frame_bytes != 0)
    throw std::runtime_error("it is cut short: its last sample is truncated");
  return {offset, present / frame_bytes};
}

}  // namespace fftsmith::tools
