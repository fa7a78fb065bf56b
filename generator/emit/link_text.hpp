#pragma once

#include <string>
#include <vector>

#include "generator/emit/draft.hpp"

namespace fftsmith {

/// A link as the body of a function of `io`, `at`, the position `n` and, to store, the value `v`.
struct LinkText {
  std::string name;
  std::string comment;
  std::vector<std::string> statements;
};

/// The function that a link calls: the next one towards memory.
struct NextLink {
  std::string function;
  bool has_position;

  [[nodiscard]] std::string load(const std::string& position = "n") const;
  [[nodiscard]] std::string store(const std::string& position = "n",
                                  const std::string& value = "v") const;
};

LinkText link_text(Draft& draft, const Link& link, const NextLink& next, bool stores);

/// Statements that scale `v`, be it a pair or a vector of them.
std::vector<std::string> scale_statements(Draft& draft, const link::Scale& scale, Parts parts = {});

}  // namespace fftsmith
