#pragma once

#include <string_view>

namespace fftsmith {

/// Whether some line may be an #include, and the program so depend on more than its text.
inline bool may_include_files(std::string_view source) {
  for (std::size_t word = source.find("include"); word != std::string_view::npos;
       word = source.find("include", word + 1)) {
    const std::size_t mark = source.find_last_of("#\n", word);
    if (mark != std::string_view::npos && source[mark] == '#') return true;
  }
  return false;
}

}  // namespace fftsmith
