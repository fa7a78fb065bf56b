#pragma once

#include <cstddef>
#include <random>
#include <string>
#include <string_view>

namespace fftsmith::tools {

/// Seeded choices for property tests.
class Fuzz {
 public:
  explicit Fuzz(unsigned seed) : engine_(seed) {}

  /// From 0 to `count` - 1.
  std::size_t below(std::size_t count) { return engine_() % count; }
  bool coin() { return below(2) == 0; }

  /// The text with a few characters replaced, inserted or removed.
  std::string mutate(std::string text, std::string_view alphabet) {
    for (std::size_t edits = 1 + below(3); edits > 0; --edits) {
      const std::size_t at = below(text.size() + 1);
      const std::size_t removed = below(2);
      const std::size_t inserted = below(2);
      text.replace(at, removed, inserted, alphabet[below(alphabet.size())]);
    }
    return text;
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace fftsmith::tools
