#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tools/bench/library.hpp"
#include "tools/common/devices.hpp"

namespace fftsmith::bench {

enum class Status {
  ok,
  inaccurate,  ///< fftsmith's result is near the reference, but outside the accuracy bound.
  wrong,       ///< The result is far from the reference. It is not timed.
  refused,
  failed,
};

/// What one library did on one row.
struct Result {
  Status status = Status::ok;
  /// The cause, if the status is not `ok`.
  std::string message{};
  std::optional<double> error{};
  /// Planning and one run, with whatever the driver has cached.
  std::optional<double> first_result_seconds{};
  /// The time of one run in each timed group. Empty if it was not timed.
  std::vector<double> samples{};

  [[nodiscard]] std::optional<double> seconds() const;
};

struct Row {
  Problem problem{};
  /// One for each library: fftsmith, the copy, and then the peers.
  std::vector<Result> results{};
  double error_bound = 0;
  /// At batch 1, fftsmith's time if every enqueue returns an event.
  std::optional<double> seconds_with_events{};
  /// Of fftsmith's plan, if it has one.
  std::optional<Memory> memory{};

  /// Of input and output together.
  [[nodiscard]] std::optional<double> bytes_per_second(std::size_t library) const;
  /// A library's time over fftsmith's: above 1 where fftsmith is faster.
  [[nodiscard]] std::optional<double> ratio(std::size_t library) const;
};

/// How fftsmith's costs grow from one row to a row of ten times the batch or the length.
struct Growth {
  double time = 0;
  /// What the time would grow by if it followed N log N.
  double n_log_n = 0;
  /// Data, scratch and tables together.
  double memory = 0;
};

struct Report {
  struct Column {
    std::string name;
    std::string version;
  };

  tools::DeviceInfo device{};
  std::vector<Column> libraries{};
  /// All that are to be measured, and those that have been.
  std::vector<Problem> problems{};
  std::vector<Row> rows{};

  /// For a row with a scratch cap, fftsmith's time over that of the same row without the cap.
  [[nodiscard]] std::optional<double> cost_of_cap(const Row& row) const;
  /// For one of `rows`, if it is ten times the row before it.
  [[nodiscard]] std::optional<Growth> growth(const Row& row) const;
};

/// A library's row is short if it takes less than this, and so is bound by launches on a GPU.
inline constexpr double short_row_seconds = 25e-6;
/// From this time on, a launch on the cores of a CPU no longer decides a row.
inline constexpr double best_peer_seconds = 200e-6;

/// Which rows a summary covers.
enum class Subset { all, smooth_complex, others, short_rows, long_rows };

/// One library over the rows that it completed.
struct Summary {
  /// The rows that both it and fftsmith completed, and the statistics of their ratios.
  std::size_t rows = 0;
  std::optional<double> mean_ratio{};
  std::optional<double> lowest_ratio{};
  std::optional<double> median_first_result_seconds{};
  std::optional<double> median_single_error{};
  std::optional<double> median_double_error{};
};

Summary summarise(const Report& report, std::size_t library, Subset subset);
/// The ratios of each row's fastest peer, where it takes `best_peer_seconds` or more.
Summary summarise_best_peer(const Report& report);

std::string_view name_of(Status status);
/// All but the shape and the batch: "single real, inverse, in place".
std::string kind_of(const Problem& problem);

// The table comes in pieces, so that each row can be shown as soon as it is measured.
std::string table_heading(const Report& report);
std::string table_line(const Report& report, const Row& row);
/// The means and medians, and the cause of each missing time.
std::string table_footing(const Report& report);

/// The whole report with its summaries. What was not measured is null.
std::string to_json(const Report& report);

}  // namespace fftsmith::bench
