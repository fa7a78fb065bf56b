#pragma once

// NumPy's .npz archives. Errors are std::runtime_error with the cause.

#include <cstddef>
#include <filesystem>
#include <memory>
#include <streambuf>
#include <string>

#include "tools/command/files/output_file.hpp"

namespace fftsmith::tools {

/// Throws in a build without libzip, and says what to install.
void require_npz();

/// One of an archive's .npy files.
struct NpzMember {
  /// Inflates as it is read, so a seek backwards starts over. It throws at the end of the data if
  /// their checksum is wrong.
  std::unique_ptr<std::streambuf> stream;
  std::size_t bytes = 0;
  bool has_siblings = false;
};

/// The array of this name, or else the only one. `flag` is what names it, for messages.
NpzMember open_npz(const std::filesystem::path& path, const std::string& name,
                   const std::string& flag);

/// Writes an archive of one .npy file, as numpy.savez() does.
void write_npz(const std::filesystem::path& npy, OutputFile& archive);

}  // namespace fftsmith::tools
