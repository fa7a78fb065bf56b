#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "tools/bench/results.hpp"

namespace fftsmith::bench {

/// A report as text, in pieces, so that each row can be shown as soon as it is measured.
class Table {
 public:
  /// `problems` are those that the report is going to hold.
  Table(const Report& report, const std::vector<Problem>& problems);

  [[nodiscard]] std::string heading() const;
  [[nodiscard]] std::string line(const Row& row) const;
  /// The means and medians, and the cause of each missing time.
  [[nodiscard]] std::string footing() const;

 private:
  template <class Cell>
  [[nodiscard]] std::string summary_line(const std::string& label, Subset subset, Cell cell) const;
  /// What only some rows have, to follow the columns.
  [[nodiscard]] std::string remarks(const Row& row) const;
  [[nodiscard]] std::string notes() const;
  [[nodiscard]] std::string label(const std::string& shape, const std::string& kind,
                                  const std::string& batch) const;

  const Report& report_;
  bool microseconds_;
  std::size_t shape_width_ = 5;
  std::size_t kind_width_ = 4;
};

}  // namespace fftsmith::bench
