#pragma once

#include <fmt/ranges.h>

#include <utility>

namespace fftsmith {

/// fmt::format(), as an object: a function of this name would be ambiguous with std::format()
/// wherever an argument is of namespace std.
inline constexpr auto format = []<class... Args>(fmt::format_string<Args...> text, Args&&... args) {
  return fmt::format(text, std::forward<Args>(args)...);
};

}  // namespace fftsmith
