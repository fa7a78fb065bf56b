#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>

#include "fftsmith/export.hpp"

namespace fftsmith {

/// What measuring bakes have found, for any number of devices; see Options::tuning. Any thread may
/// use it. Of two records for one problem and device, the one that was measured later is kept.
///
/// Text or a file that is damaged, or of a newer version, gives ErrorCode::invalid_tuning and
/// changes nothing. Records that this release cannot use are kept, and ignored in planning.
class FFTSMITH_EXPORT Tuning {
 public:
  Tuning();
  ~Tuning();
  Tuning(const Tuning&) = delete;
  Tuning& operator=(const Tuning&) = delete;

  // Each of these adds to the records that are here.
  void merge(const Tuning& other);
  void merge_json(std::string_view text);
  void load(const std::string& path);

  /// Adds the records to those in the file, which need not exist, and replaces it in one step.
  /// Several processes may save to one file at once.
  void save(const std::string& path) const;
  [[nodiscard]] std::string to_json() const;

  /// The number of records.
  [[nodiscard]] std::size_t size() const;

 private:
  friend class RecordSet;
  struct State;

  std::unique_ptr<State> state_;
};

/// Fits the cost model to the times of one device that measuring bakes wrote to the file in
/// FFTSMITH_TUNING_LOG. Takes that text, and returns the text of a file for Options::profile.
/// Throws ErrorCode::invalid_tuning if the log is damaged, and invalid_argument if it is too short.
FFTSMITH_EXPORT std::string fit_profile(std::string_view log);

}  // namespace fftsmith
