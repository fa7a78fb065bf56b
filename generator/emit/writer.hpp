#pragma once

#include <fmt/format.h>

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "generator/model/numbers.hpp"

namespace fftsmith {

using Statements = std::vector<std::string>;

/// Collects indented source text.
class Writer {
 public:
  /// Closes its brace when it goes out of scope.
  class [[nodiscard]] Block {
   public:
    explicit Block(Writer& writer) : writer_(&writer) {}
    Block(Block&& other) noexcept : writer_(std::exchange(other.writer_, nullptr)) {}
    ~Block();

   private:
    Writer* writer_;
  };

  template <class... Args>
  void line(fmt::format_string<Args...> format, Args&&... args) {
    verbatim(fmt::format(format, std::forward<Args>(args)...));
  }

  /// The heading, then a brace.
  template <class... Args>
  Block block(fmt::format_string<Args...> format, Args&&... args) {
    return open(fmt::format(format, std::forward<Args>(args)...));
  }

  /// Indents each line of the text.
  void verbatim(std::string_view text);
  void lines(const std::vector<std::string>& texts);
  void blank();

  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  Block open(const std::string& heading);

  std::string text_;
  std::size_t depth_ = 0;
};

/// An integer expression such as "base + x * 16 - y".
class Sum {
 public:
  /// `wide` makes products 64-bit.
  explicit Sum(bool wide = false) : wide_(wide) {}

  Sum& add(std::string_view variable, Int coefficient = 1);
  [[nodiscard]] std::string text() const { return text_.empty() ? "0" : text_; }

 private:
  bool wide_;
  std::string text_;
};

/// The digit of `number` whose weight is `below` and that counts to `extent`; a leading digit needs
/// no remainder.
std::string digit_of(std::string_view number, Int below, Int extent, bool leads);

/// The statement for each `r` below `count`.
std::string each_value(Int count, const std::string& statement);

/// "1 group", "2 groups".
std::string counted(Int count, std::string_view noun);

}  // namespace fftsmith
