#pragma once

#include <set>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "fftsmith/options.hpp"
#include "generator/kernel/kernel_shape.hpp"
#include "generator/kernel/step.hpp"
#include "generator/model/geometry.hpp"
#include "generator/model/profile.hpp"

namespace fftsmith {

/// What a kernel computes, wherever its data lies.
struct KernelRole {
  std::vector<Int> lengths{};
  bool real = false;
  bool mirrored = false;
  bool convolves = false;
  bool twiddled = false;
  bool fused = false;
  /// Set only in `sharing_role`.
  bool shares_launches = false;

  auto operator<=>(const KernelRole&) const = default;
};

inline KernelRole role_of(const KernelShape& shape) {
  return {shape.lengths,   shape.real,     shape.mirrored,
          shape.convolves, shape.twiddled, shape.is_fused()};
}

/// It stands beside the kernels of a plan whose steps share launches.
inline KernelRole sharing_role() { return {.shares_launches = true}; }

/// The kernels that a plan is made of. They stand for its strategies and splits.
using KernelSet = std::set<KernelRole>;

/// What a record says to do: nothing that this release knows, or what to do for a kernel, or for a
/// whole transform.
using Decision = std::variant<std::monostate, KernelChoice, KernelSet>;

/// The problem that a record is about, as JSON text in a form that equal problems share.
using RecordKey = std::string;

RecordKey kernel_key(const KernelShape& shape, const DeviceProfile& profile);
/// `direction` counts only where the two directions have kernels of their own.
RecordKey transform_key(const Transform& transform, const Geometry& geometry, Direction direction,
                        const DeviceProfile& profile);
/// The key under the limits that the options lower, so that what is found under them does not
/// displace what is best without.
RecordKey within_limits(const RecordKey& key, const Options& options);

struct Record {
  /// One line of JSON, with any fields that this release does not know.
  std::string text{};
  RecordKey key{};
  Decision decision{};
  std::string device{};
  std::string architecture{};
  /// In ISO 8601 and UTC, so that later is greater.
  std::string measured{};
  double microseconds = 0;
};

/// Where a decision was measured, and what it took.
struct Evidence {
  std::string device{};
  std::string architecture{};
  double microseconds = 0;
  /// Of the plan or kernel that it was compared with.
  double baseline_microseconds = 0;
};

/// A record of this moment.
Record make_record(const RecordKey& key, const Decision& decision, const Evidence& evidence);

constexpr std::size_t max_tuning_bytes = std::size_t{16} << 20;

/// Throws ErrorCode::invalid_tuning, with `source` as the text's name, if it is damaged or of a
/// newer version.
std::vector<Record> parse_records(std::string_view text, const std::string& source);
std::string print_records(const std::vector<Record>& records);

/// Those records in text from print_records() that may have this key. It parses no others,
/// which would take longer than all the rest of a bake from the cache.
std::vector<Record> records_about(const RecordKey& key, std::string_view printed);

/// The microseconds that a kernel took, or why it was not timed.
using Outcome = std::variant<double, std::string>;

/// A line of JSON for the log that fit_profile() reads.
std::string print_trial(const FftKernel& kernel, const DeviceProfile& profile,
                        const Outcome& outcome);
/// The line that must come before those of a device.
std::string print_trial_heading(DeviceProfile profile, const std::string& device);

}  // namespace fftsmith
