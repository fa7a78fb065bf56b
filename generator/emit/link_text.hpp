#pragma once

#include <string>
#include <vector>

#include "generator/emit/draft.hpp"

namespace fftsmith {

/// A link as the body of a function of `io`, `at`, the position `n` along its axis, any other
/// positions and, to store, the value `v`.
struct LinkText {
  std::string name;
  std::string comment;
  std::vector<std::string> statements;
};

/// The function that a link calls: the next one towards memory.
struct NextLink {
  std::string function{};
  std::size_t positions = 0;
  /// That of the link that calls it.
  std::size_t axis = 0;

  /// The name of an axis's position, or `own` for the caller's axis.
  [[nodiscard]] std::string position(std::size_t of, const std::string& own = "n") const;
  [[nodiscard]] std::string load(const std::string& at = "n") const;
  [[nodiscard]] std::string store(const std::string& at = "n",
                                  const std::string& value = "v") const;

 private:
  [[nodiscard]] std::string arguments(const std::string& own) const;
};

LinkText link_text(Draft& draft, const Port& port, const Link& link, const NextLink& next);

/// Statements that scale `v`, be it a pair or a vector of them.
std::vector<std::string> scale_statements(Draft& draft, const link::Scale& scale,
                                          Precision precision, Parts parts = {});

}  // namespace fftsmith
