#pragma once

// WAV and FLAC files, whose samples run from -1 to 1. Errors are std::runtime_error with the cause.
// In a build without libsndfile, each function throws and says what to install.

#include <cstddef>
#include <filesystem>
#include <memory>
#include <optional>
#include <streambuf>

#include "tools/command/files/array_reader.hpp"
#include "tools/command/files/wav_header.hpp"

namespace fftsmith::tools {

struct Sound {
  /// Decodes as it is read: all of one channel, then the next. It throws at damaged data.
  std::unique_ptr<std::streambuf> stream;
  /// Samples, or channels x samples: of float32, or of float64 where that would lose digits.
  ArrayLayout layout;
  int rate = 0;
};

/// `data` is what find_wav_data() says of a WAV file.
Sound open_sound(const std::filesystem::path& path, const WavData& data);

struct SoundFormat {
  bool is_flac = false;
  int rate = 0;
  /// By default float32, or in FLAC integers of 24 bits.
  std::optional<ElementType> type{};
};

/// Throws if an array cannot be written so.
void check_sound(const ArrayLayout& array, const SoundFormat& format);

/// Writes such an array over a regular file. Returns how many samples had to be clipped.
std::size_t write_sound(ArrayReader& array, const SoundFormat& format,
                        const std::filesystem::path& path);

}  // namespace fftsmith::tools
