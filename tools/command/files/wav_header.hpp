#pragma once

// What libsndfile does not tell of a WAV file: whether it holds all that its header promises.

#include <cstddef>
#include <optional>
#include <streambuf>
#include <string_view>

namespace fftsmith::tools {

/// Whether a file's first 12 bytes, or all that it has, are those of a WAV file.
bool is_wav(std::string_view start);

struct WavData {
  /// Of the samples, in bytes.
  std::size_t offset = 0;
  /// How many frames fill the rest of the file, if the header does not say: a writer to a pipe
  /// cannot go back to it.
  std::optional<std::size_t> open_frames{};
};

/// Throws std::runtime_error if the file, of `size` bytes, is cut short.
WavData find_wav_data(std::streambuf& file, std::size_t size);

}  // namespace fftsmith::tools
