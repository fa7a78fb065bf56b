#include "generator/emit/helpers.hpp"

#include <fmt/ranges.h>

#include <sstream>
#include <stdexcept>

#include "kernel_templates.hpp"

namespace fftsmith {

std::string_view template_text(std::string_view stem) {
  for (const auto& [name, text] : kernel_templates) {
    if (name == stem) return text;
  }
  throw std::logic_error(fmt::format("there is no template {}", stem));
}

std::string Helpers::define(std::string_view result, const std::string& name,
                            std::string_view parameters, const Statements& body,
                            std::string_view comment, std::string_view specifier) {
  std::string& known =
      known_[fmt::format("{} {}({}) {}", result, name, parameters, fmt::join(body, "\n"))];
  if (!known.empty()) return known;
  known = fresh_name(name, names_);
  out_.blank();
  if (!comment.empty()) out_.line("// {}", comment);
  const auto definition = out_.block("{} {} {}({})", specifier, result, known, parameters);
  out_.lines(body);
  return known;
}

std::string Helpers::use(const std::string& name) {
  if (!names_.insert(name).second) return name;
  const std::size_t label =
      std::min(templates_.find("//> " + name + " "), templates_.find("//> " + name + "\n"));
  if (label == std::string::npos) throw std::logic_error("no template defines " + name);
  const std::size_t begin = templates_.find('\n', label);
  std::istringstream needs(templates_.substr(label + 4, begin - label - 4));
  for (std::string needed; needs >> needed;) use(needed);
  out_.verbatim(templates_.substr(begin, templates_.find("\n\n", begin) - begin));
  return name;
}

void Helpers::declare(const std::string& text) {
  if (known_.try_emplace(text).second) out_.verbatim("\n" + text);
}

std::string fresh_name(const std::string& name, std::set<std::string>& names) {
  std::string fresh = name;
  for (int number = 2; !names.insert(fresh).second; ++number)
    fresh = fmt::format("{}_{}", name, number);
  return fresh;
}

}  // namespace fftsmith
