#include "generator/model/callback_source.hpp"

#include <algorithm>
#include <array>
#include <string_view>

namespace fftsmith {
namespace {

constexpr std::string_view word_characters =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";

/// Every work-item of a group must reach these together.
constexpr std::array collective_functions{"barrier", "work_group_barrier", "async_work_group_copy",
                                          "async_work_group_strided_copy"};

std::string without_line_splices(std::string_view text) {
  std::string joined;
  for (const char next : text) {
    if (next == '\n' && joined.ends_with('\\')) {
      joined.pop_back();
    } else if (next != '\r') {
      joined.push_back(next);
    }
  }
  return joined;
}

/// Takes a comment, a quotation, a word or else one character from the front of the text.
std::string_view take_token(std::string_view& text) {
  const auto through = [&](std::string_view end) {
    return std::min(text.find(end, 2), text.size()) + end.size();
  };
  std::size_t length = std::max<std::size_t>(text.find_first_not_of(word_characters), 1);
  if (text.starts_with("//")) length = through("\n");
  if (text.starts_with("/*")) length = through("*/");
  if (text.front() == '"' || text.front() == '\'') {
    while (length < text.size() && text[length] != text.front() && text[length] != '\n')
      length += text[length] == '\\' ? 2U : 1U;
    ++length;
  }
  const std::string_view token = text.substr(0, length);
  text.remove_prefix(token.size());
  return token;
}

}  // namespace

CallbackSource::CallbackSource(const Callback& callback) {
  const std::string joined = without_line_splices(callback.source);
  std::string_view last;
  for (std::string_view rest = joined; !rest.empty();) {
    const std::string_view token = take_token(rest);
    if (token == " " || token == "\t" || token.starts_with("/*")) continue;
    if (word_characters.find(token.front()) != std::string_view::npos) {
      names.emplace(token);
      if (last == "define") macros.emplace(token);
    }
    includes_files = includes_files || (last == "#" && token.starts_with("include"));
    last = token;
  }
  // A barrier in an included file would be of little use without local memory.
  synchronizes = (includes_files && callback.local_bytes > 0) ||
                 std::ranges::any_of(collective_functions,
                                     [&](const char* name) { return names.contains(name); });
}

}  // namespace fftsmith
