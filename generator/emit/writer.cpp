#include "generator/emit/writer.hpp"

#include <algorithm>
#include <cstdlib>

namespace fftsmith {

Writer::Block::~Block() {
  if (writer_ == nullptr) return;
  --writer_->depth_;
  writer_->verbatim("}");
}

void Writer::verbatim(std::string_view text) {
  while (!text.empty()) {
    const std::size_t end = std::min(text.find('\n'), text.size());
    text_.append(end > 0 ? 2 * depth_ : 0, ' ').append(text.substr(0, end)).push_back('\n');
    text.remove_prefix(std::min(end + 1, text.size()));
  }
}

void Writer::lines(const std::vector<std::string>& texts) {
  for (const std::string& text : texts) verbatim(text);
}

void Writer::blank() { text_.push_back('\n'); }

Writer::Block Writer::open(const std::string& heading) {
  verbatim(heading.empty() ? "{" : heading + " {");
  ++depth_;
  return Block(*this);
}

Sum& Sum::add(std::string_view variable, Int coefficient) {
  if (coefficient == 0 || variable == "0") return *this;
  if (coefficient < 0) text_ += text_.empty() ? "-" : " - ";
  if (coefficient > 0 && !text_.empty()) text_ += " + ";
  text_ += variable;
  if (std::abs(coefficient) > 1)
    text_ += fmt::format(" * {}{}", std::abs(coefficient), wide_ ? "L" : "");
  return *this;
}

std::string digit_of(std::string_view number, Int below, Int extent, bool leads) {
  std::string text(number);
  if (below > 1) text += fmt::format(" / {}", below);
  if (!leads) text += fmt::format(" % {}", extent);
  return text;
}

std::string each_value(Int count, const std::string& statement) {
  constexpr std::size_t most_beside_the_loop = 60;
  return fmt::format("UNROLL for (int r = 0; r < {}; ++r){}{}", count,
                     statement.size() > most_beside_the_loop ? "\n  " : " ", statement);
}

std::string counted(Int count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace fftsmith
