#include "generator/model/tokens.hpp"

#include <algorithm>

namespace fftsmith {
namespace {

constexpr std::string_view word_characters =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";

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

}  // namespace

bool is_identifier(std::string_view text) {
  return !text.empty() && (text.front() < '0' || text.front() > '9') &&
         text.find_first_not_of(word_characters) == std::string_view::npos;
}

std::string_view take_token(std::string_view& text) {
  const auto through = [&](std::string_view end) {
    return std::min(text.find(end, 2), text.size()) + end.size();
  };
  std::size_t length = std::max<std::size_t>(text.find_first_not_of(word_characters), 1);
  if (text.starts_with("//")) length = text.find('\n');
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

std::vector<std::string> tokens_of(std::string_view text) {
  const std::string joined = without_line_splices(text);
  std::vector<std::string> tokens;
  for (std::string_view rest = joined; !rest.empty();) {
    const std::string_view token = take_token(rest);
    if (token != " " && token != "\t" && !token.starts_with("/*") && !token.starts_with("//"))
      tokens.emplace_back(token);
  }
  return tokens;
}

}  // namespace fftsmith
