#include "tools/command/files/npy_header.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <istream>
#include <optional>
#include <stdexcept>
#include <utility>
#include <vector>

#include "tools/common/text.hpp"

namespace fftsmith::tools {
namespace {

/// Reads the Python literals of a header, as in {'descr': '<f4', 'shape': (3, 4), }.
class Literals {
 public:
  explicit Literals(std::string_view text) : rest_(text) {}

  bool is_next(std::string_view token) {
    rest_ = trim(rest_);
    return rest_.starts_with(token);
  }

  bool accept(std::string_view token) {
    if (!is_next(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  void expect(std::string_view token) {
    if (!accept(token)) fail(fmt::format("{:?}", token));
  }

  void expect_end() const {
    if (!trim(rest_).empty()) fail("nothing more");
  }

  std::string_view string() {
    const char quote = accept("\"") ? '"' : '\'';
    if (quote == '\'') expect("'");
    const std::size_t end = rest_.find(quote);
    if (end == std::string_view::npos) fail("a closing quote");
    const std::string_view content = rest_.substr(0, end);
    rest_.remove_prefix(end + 1);
    return content;
  }

  bool boolean() {
    if (accept("True")) return true;
    if (!accept("False")) fail("True or False");
    return false;
  }

  std::size_t length() {
    rest_ = trim(rest_);
    std::size_t value = 0;
    const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), value);
    if (error != std::errc{}) fail("a length");
    rest_.remove_prefix(static_cast<std::size_t>(end - rest_.data()));
    accept("L");  // Python 2 wrote long integers so.
    return value;
  }

  /// Calls `item` for each of the items between two brackets.
  template <class Item>
  void sequence(std::string_view open, std::string_view close, Item item) {
    expect(open);
    while (!accept(close)) {
      item();
      if (!accept(",")) return expect(close);
    }
  }

  [[noreturn]] void fail(std::string_view expected) const {
    throw std::runtime_error(
        fmt::format("its header is damaged: expected {} at {:?}", expected, rest_.substr(0, 24)));
  }

 private:
  std::string_view rest_;
};

Shape parse_lengths(Literals& literals) {
  Shape shape;
  literals.sequence("(", ")", [&] { shape.push_back(literals.length()); });
  if (shape.size() > max_npy_rank) {
    throw std::runtime_error(
        fmt::format("it has {} axes; the limit is {}", shape.size(), max_npy_rank));
  }
  return shape;
}

/// NumPy has complex numbers of two types only. Other pairs are saved as structures of two fields.
ElementType parse_pair(Literals& literals) {
  constexpr std::array<std::string_view, 4> known_names{"real imag", "re im", "r i", "i q"};
  constexpr const char* refusal =
      "it holds a structured array, whose fields are not real and imag of one type; save one of "
      "them instead";
  std::vector<std::string_view> names;
  std::vector<std::string_view> codes;
  literals.sequence("[", "]", [&] {
    literals.expect("(");
    names.push_back(literals.string());
    literals.expect(",");
    if (literals.is_next("[")) throw std::runtime_error(refusal);
    codes.push_back(literals.string());
    if (!literals.accept(")")) throw std::runtime_error(refusal);
  });
  const std::string both = lowercase(fmt::to_string(fmt::join(names, " ")));
  if (names.size() != 2 || std::ranges::count(known_names, both) == 0 || codes[0] != codes[1]) {
    throw std::runtime_error(refusal);
  }
  ElementType type = element_type(codes[0]);
  if (std::exchange(type.complex, true)) throw std::runtime_error(refusal);
  return type;
}

ElementType parse_descr(Literals& literals) {
  return literals.is_next("[") ? parse_pair(literals) : element_type(literals.string());
}

std::string format_descr(const ElementType& type) {
  const char order = type.part.bytes == 1                     ? '|'
                     : type.byte_order == std::endian::little ? '<'
                                                              : '>';
  if (!type.code().empty()) return fmt::format("'{}{}'", order, type.code());
  return fmt::format("[('real', '{0}{1}'), ('imag', '{0}{1}')]", order, type.part.code);
}

NpyHeader parse_dictionary(std::string_view text) {
  std::optional<ElementType> descr;
  std::optional<bool> fortran_order;
  std::optional<Shape> shape;
  Literals literals(text);
  literals.sequence("{", "}", [&] {
    const Literals at_key = literals;
    const std::string_view key = literals.string();
    literals.expect(":");
    if (key == "descr" && !descr) {
      descr = parse_descr(literals);
    } else if (key == "fortran_order" && !fortran_order) {
      fortran_order = literals.boolean();
    } else if (key == "shape" && !shape) {
      shape = parse_lengths(literals);
    } else {
      at_key.fail("descr, fortran_order and shape once each");
    }
  });
  literals.expect_end();
  if (!descr || !fortran_order || !shape) {
    throw std::runtime_error("its header lacks one of descr, fortran_order and shape");
  }
  return {*descr, *shape, *fortran_order};
}

std::string read_bytes(std::istream& stream, std::size_t count) {
  std::string bytes(count, '\0');
  if (!stream.read(bytes.data(), static_cast<std::streamsize>(count))) {
    throw std::runtime_error("it is truncated within its header");
  }
  return bytes;
}

std::size_t read_little_endian(std::istream& stream, std::size_t count) {
  const std::string bytes = read_bytes(stream, count);
  std::size_t value = 0;
  while (count-- > 0) value = value << 8 | static_cast<unsigned char>(bytes[count]);
  return value;
}

void read_magic(std::istream& stream) {
  std::string start(npy_magic.size(), '\0');
  stream.read(start.data(), std::ssize(start));
  if (stream.gcount() == 0) throw std::runtime_error("it is empty");
  if (start != npy_magic)
    throw std::runtime_error(
        "it is not a sound file in WAV or FLAC, and not a .npy file, as numpy.save() writes; a "
        "signal of bare binary samples needs --raw");
}

}  // namespace

NpyHeader read_npy_header(std::istream& stream) {
  read_magic(stream);
  const std::size_t major = read_little_endian(stream, 1);
  const std::size_t minor = read_little_endian(stream, 1);
  if (major < 1 || major > 3 || minor != 0) {
    throw std::runtime_error(
        fmt::format("its format version is {}.{}; 1.0, 2.0 and 3.0 are known", major, minor));
  }
  const std::size_t length = read_little_endian(stream, major == 1 ? 2 : 4);
  if (length > max_npy_header_bytes) {
    throw std::runtime_error(fmt::format("its header claims {} bytes; the limit is {}", length,
                                         format_bytes(max_npy_header_bytes)));
  }
  return parse_dictionary(read_bytes(stream, length));
}

std::string format_npy_header(const NpyHeader& header) {
  std::string text =
      fmt::format("{{'descr': {}, 'fortran_order': {}, 'shape': ({}{}), }}",
                  format_descr(header.type), header.fortran_order ? "True" : "False",
                  fmt::join(header.shape, ", "), header.shape.size() == 1 ? "," : "");
  // The data starts at a multiple of 64 bytes, after a newline.
  constexpr std::size_t alignment = 64;
  constexpr std::size_t preamble = npy_magic.size() + 4;
  text.append(alignment - 1 - (preamble + text.size()) % alignment, ' ');
  text += '\n';
  return fmt::format("{}{:c}{:c}{}{}{}", npy_magic, 1, 0, static_cast<char>(text.size() & 0xff),
                     static_cast<char>(text.size() >> 8), text);
}

}  // namespace fftsmith::tools
