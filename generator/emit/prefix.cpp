#include "generator/emit/prefix.hpp"

#include <algorithm>
#include <set>
#include <vector>

#include "generator/model/tokens.hpp"

namespace fftsmith {
namespace {

using Names = std::set<std::string, std::less<>>;

/// The names of file scope. Variables and members may share one with a function or a tag.
struct Declared {
  explicit Declared(std::string_view text) {
    const std::vector<std::string> tokens = tokens_of(text);
    std::vector<std::string_view> code;
    for (auto at = tokens.begin(); at != tokens.end(); ++at) {
      if (*at == "#") {
        const auto end = std::find(at, tokens.end(), "\n");
        if (end - at > 2 && at[1] == "define") others.insert(at[2]);
        if (end - at > 2 && at[1] == "undef") others.erase(at[2]);
        at = end - 1;
      } else if (*at != "\n") {
        code.emplace_back(*at);
      }
    }
    scan(code);
  }

  void scan(const std::vector<std::string_view>& code) {
    const auto is_among = [](std::string_view token, std::string_view characters) {
      return token.size() == 1 && characters.find(token) != std::string_view::npos;
    };
    int depth = 0;
    bool is_in_value = false;
    bool is_in_enum = false;
    for (std::size_t i = 1; i + 1 < code.size(); ++i) {
      const std::string_view token = code[i];
      depth += is_among(token, "({[") ? 1 : is_among(token, ")}]") ? -1 : 0;
      if (depth == 0 && is_among(token, "=;,")) is_in_value = token == "=";
      if (depth == 0 && (token == "enum" || token == ";")) is_in_enum = token == "enum";
      if (!is_identifier(token) || token.starts_with('_') || is_in_value) continue;
      if (depth > 0) {
        if (is_in_enum && is_among(code[i - 1], "{,")) others.emplace(token);
      } else if (code[i - 1] == "struct" && code[i + 1] == "{") {
        tags.emplace(token);
      } else if (is_among(code[i + 1], "(;[=,")) {
        (code[i + 1] == "(" ? functions : others).emplace(token);
      }
    }
  }

  Names functions, tags, others;
};

}  // namespace

std::string with_prefix(std::string_view text, const std::string& prefix,
                        const Replacements& replacements) {
  const Declared declared(text);
  std::string result;
  std::string_view last;
  while (!text.empty()) {
    const std::string_view token = take_token(text);
    const bool is_called =
        text.substr(std::min(text.find_first_not_of(" \t\r\n"), text.size())).starts_with('(');
    // A short name after a dot is a vector's component.
    const bool is_declared =
        (declared.others.contains(token) && (last != "." || token.size() > 2)) ||
        (declared.tags.contains(token) && last == "struct") ||
        (declared.functions.contains(token) && (is_called || last == "define" || last == "undef"));
    if (const auto replaced = replacements.find(token); replaced != replacements.end()) {
      result += replaced->second;
    } else {
      result.append(is_declared ? prefix : "").append(token);
    }
    if (token != " ") last = token;
  }
  return result;
}

}  // namespace fftsmith
