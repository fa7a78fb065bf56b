#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "fftsmith/options.hpp"

namespace fftsmith {

using Bytes = std::vector<std::byte>;

/// A folder of values by key, which any threads and processes may share. Nothing that goes wrong
/// with it is an error: the value is then just not there.
class DiskCache {
 public:
  /// Holds nothing.
  DiskCache() = default;
  /// Holds nothing unless the options or FFTSMITH_CACHE name a folder.
  explicit DiskCache(const Options& options);

  [[nodiscard]] const std::string& folder() const { return folder_; }

  /// Empty unless the entry is whole, unchanged and of this very key.
  [[nodiscard]] Bytes load(const std::string& key) const;

  /// Makes the folder if need be, and says whether store() is worth a try.
  [[nodiscard]] bool make_ready() const;
  /// Others see all of the entry or none of it. Entries that are over the limit go, oldest first.
  void store(const std::string& key, const Bytes& value) const;

 private:
  std::string folder_;
  std::size_t max_bytes_ = 0;
};

}  // namespace fftsmith
