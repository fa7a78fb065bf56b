#include "tools/common/numbers.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <limits>
#include <sstream>
#include <stdexcept>

#include "tools/common/text.hpp"

namespace fftsmith::tools {
namespace {

/// The largest number taken, so that any count is also a valid stride.
constexpr std::size_t largest = std::numeric_limits<std::ptrdiff_t>::max();

std::size_t multiply(std::size_t a, std::size_t b) {
  if (b != 0 && a > largest / b) throw std::invalid_argument("it is too large");
  return a * b;
}

std::size_t digits(std::string_view padded) {
  const std::string_view text = trim(padded);
  if (text.empty()) throw std::invalid_argument("a number is missing");
  if (text.find_first_not_of("0123456789") != std::string_view::npos) {
    throw std::invalid_argument(fmt::format("{:?} is not a whole number without a sign", text));
  }
  std::size_t value = 0;
  if (std::from_chars(text.data(), text.data() + text.size(), value).ec != std::errc{}) {
    throw std::invalid_argument("it is too large");
  }
  return value;
}

std::size_t power(std::string_view text) {
  const std::size_t caret = text.find('^');
  const std::size_t base = digits(text.substr(0, caret));
  if (caret == std::string_view::npos) return base;
  // Beyond 64, a base of 0 or 1 stays put and any other has overflowed.
  const std::size_t exponent = std::min<std::size_t>(digits(text.substr(caret + 1)), 64);
  std::size_t value = 1;
  for (std::size_t i = 0; i < exponent; ++i) value = multiply(value, base);
  return value;
}

std::size_t count(std::string_view text) {
  std::size_t value = 1;
  for (const std::string_view factor : split(text, "*")) value = multiply(value, power(factor));
  return value;
}

std::size_t positive(std::string_view text) {
  const std::size_t value = count(text);
  if (value == 0) throw std::invalid_argument("zero is not allowed");
  return value;
}

std::ptrdiff_t integer(std::string_view padded) {
  const std::string_view text = trim(padded);
  const bool negative = text.starts_with('-');
  const auto magnitude = static_cast<std::ptrdiff_t>(count(text.substr(negative ? 1 : 0)));
  return negative ? -magnitude : magnitude;
}

double finite(double value) {
  if (!std::isfinite(value)) throw std::invalid_argument("it is not finite");
  return value;
}

double decimal(std::string_view padded) {
  const std::string_view text = trim(padded);
  // Apple's library has no from_chars() for doubles.
  std::istringstream stream{std::string(text)};
  double value = 0;
  if (!(stream >> value) || !stream.eof()) throw std::invalid_argument("it is not a finite number");
  if (value == 0 && text.find_first_of("123456789") < text.find_first_of("eE"))
    throw std::invalid_argument("it is too small");
  return finite(value);
}

double quotient(std::string_view text) {
  const std::size_t slash = text.find('/');
  const double dividend = decimal(text.substr(0, slash));
  if (slash == std::string_view::npos) return dividend;
  return finite(dividend / decimal(text.substr(slash + 1)));
}

std::size_t bytes(std::string_view text) {
  const std::string lower = lowercase(trim(text));
  const std::size_t unit_start = std::min(lower.find_first_of("bkmgt"), lower.size());
  const std::string unit = lower.substr(unit_start);
  std::size_t value = count(std::string_view(lower).substr(0, unit_start));
  if (unit.empty() || unit == "b") return value;

  const std::size_t prefix = std::string_view("kmgt").find(unit.front());
  const std::string rest = unit.substr(1);
  if (prefix == std::string_view::npos || !(rest.empty() || rest == "ib" || rest == "b")) {
    throw std::invalid_argument("the unit is unknown");
  }
  for (std::size_t i = 0; i <= prefix; ++i) value = multiply(value, rest == "b" ? 1000 : 1024);
  return value;
}

/// The items of a list, which may be pasted from Python or JSON: "(64,)", "[0, 1]".
std::vector<std::string_view> items(std::string_view padded, std::string_view separators) {
  std::string_view text = trim(padded);
  if ((text.starts_with('(') && text.ends_with(')')) ||
      (text.starts_with('[') && text.ends_with(']'))) {
    text = trim(text.substr(1, text.size() - 2));
    if (text.ends_with(',')) text.remove_suffix(1);
  }
  return split(text, separators);
}

std::vector<std::ptrdiff_t> integers(std::string_view text) {
  std::vector<std::ptrdiff_t> values;
  for (const std::string_view item : items(text, ",")) values.push_back(integer(item));
  return values;
}

Shape shape(std::string_view text) {
  Shape lengths;
  std::size_t elements = 1;
  for (const std::string_view item : items(text, "xX,")) {
    // "1,000,000" must not pass for three axes, nor "1,024" for two.
    if (!lengths.empty() && trim(item).size() > 1 && trim(item).starts_with('0')) {
      throw std::invalid_argument("a length starts with 0; commas separate axes, not thousands");
    }
    lengths.push_back(positive(item));
    elements = multiply(elements, lengths.back());
  }
  return lengths;
}

/// Runs a parser, and puts its complaint in the context of all that was typed.
template <class Parser>
auto parse_as(std::string_view expected, std::string_view text, Parser parser) {
  try {
    return parser(text);
  } catch (const std::invalid_argument& cause) {
    throw std::invalid_argument(
        fmt::format("cannot read {:?} as {}: {}", text, expected, cause.what()));
  }
}

}  // namespace

std::size_t parse_count(std::string_view text) { return parse_as("a count", text, count); }

std::size_t parse_positive(std::string_view text) { return parse_as("a count", text, positive); }

std::ptrdiff_t parse_integer(std::string_view text) {
  return parse_as("an integer", text, integer);
}

std::vector<std::ptrdiff_t> parse_integers(std::string_view text) {
  return parse_as("a list such as 0,-1", text, integers);
}

double parse_real(std::string_view text) {
  return parse_as("a number such as 0.5 or 1/128", text, quotient);
}

double parse_seconds(std::string_view text) {
  const double seconds = parse_real(text);
  if (seconds < 0) throw std::invalid_argument("a time cannot be negative");
  return seconds;
}

std::size_t parse_bytes(std::string_view text) {
  return parse_as("a size such as 4096, 64KiB or 2G", text, bytes);
}

Shape parse_shape(std::string_view text) {
  return parse_as("a shape such as 1080x1920 or 2^20", text, shape);
}

std::size_t checked_product(const Shape& lengths, std::size_t first) {
  try {
    for (const std::size_t length : lengths) first = multiply(first, length);
    return first;
  } catch (const std::invalid_argument&) {
    throw std::invalid_argument(fmt::format("the shape {} is too large", format_shape(lengths)));
  }
}

std::string format_shape(const Shape& shape) { return fmt::to_string(fmt::join(shape, "x")); }

std::string format_bytes(std::size_t bytes) {
  constexpr std::array units{"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
  auto value = static_cast<double>(bytes);
  std::size_t unit = 0;
  for (; value >= 1024; ++unit) value /= 1024;
  return fmt::format("{:.4g} {}", value, units.at(unit));
}

}  // namespace fftsmith::tools
