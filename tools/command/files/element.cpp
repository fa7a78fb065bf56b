#include "tools/command/files/element.hpp"

#include <fmt/ranges.h>

#include <array>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>
#include <stdexcept>
#include <vector>

#include "tools/common/problem.hpp"
#include "tools/common/text.hpp"

namespace fftsmith::tools {
namespace {

struct Boolean {
  std::uint8_t byte;
  explicit operator double() const { return byte != 0 ? 1 : 0; }
};

struct Float16 {
  std::uint16_t bits;
  explicit operator double() const {
    const int exponent = bits >> 10 & 31;
    const int fraction = bits & 1023;
    const double sign = bits >> 15 != 0 ? -1 : 1;
    if (exponent == 0) return sign * std::ldexp(fraction, -24);
    if (exponent < 31) return sign * std::ldexp(1024 + fraction, exponent - 25);
    using Limits = std::numeric_limits<double>;
    return fraction == 0 ? sign * Limits::infinity() : Limits::quiet_NaN();
  }
};

struct Bfloat16 {
  std::uint16_t bits;
  explicit operator double() const { return std::bit_cast<float>(std::uint32_t{bits} << 16); }
};

template <class Number>
double value_of(const char* stored, double bias) {
  Number number{};
  std::memcpy(&number, stored, sizeof number);
  if constexpr (std::is_same_v<Number, std::uint64_t>) {
    // In halves, since the digits that a double lacks are all that is left near the bias.
    return (static_cast<double>(number >> 32 << 32) - bias) + static_cast<std::uint32_t>(number);
  }
  return static_cast<double>(number) - bias;
}

template <class Number>
constexpr NumberType stored_as(Scalar scalar, std::string_view code, std::string_view sigmf) {
  return {name_of(scalar, scalar_names), code, sigmf, sizeof(Number), scalar, value_of<Number>};
}

constexpr std::array number_types{
    stored_as<Boolean>(Scalar::boolean, "b1", ""),
    stored_as<std::int8_t>(Scalar::int8, "i1", "i8"),
    stored_as<std::uint8_t>(Scalar::uint8, "u1", "u8"),
    stored_as<std::int16_t>(Scalar::int16, "i2", "i16"),
    stored_as<std::uint16_t>(Scalar::uint16, "u2", "u16"),
    stored_as<std::int32_t>(Scalar::int32, "i4", "i32"),
    stored_as<std::uint32_t>(Scalar::uint32, "u4", "u32"),
    stored_as<std::int64_t>(Scalar::int64, "i8", ""),
    stored_as<std::uint64_t>(Scalar::uint64, "u8", ""),
    stored_as<Float16>(Scalar::float16, "f2", "f16"),
    // NumPy lacks it, and saves an extension's as two opaque bytes.
    stored_as<Bfloat16>(Scalar::bfloat16, "V2", ""),
    stored_as<float>(Scalar::float32, "f4", "f32"),
    stored_as<double>(Scalar::float64, "f8", "f64"),
};

template <class Predicate>
std::optional<ElementType> find_type(std::endian byte_order, Predicate matches) {
  for (const NumberType& part : number_types) {
    for (const bool complex : {false, true}) {
      const ElementType type{part, complex, byte_order};
      if (matches(type)) return type;
    }
  }
  return std::nullopt;
}

std::string numpy_names() {
  std::vector<std::string_view> names;
  names.reserve(number_types.size());
  for (const NumberType& type : number_types) names.push_back(type.name);
  return fmt::format("{}, complex64, complex128", fmt::join(names, ", "));
}

}  // namespace

std::string ElementType::name() const {
  if (!complex) return std::string(part.name);
  if (code().empty()) return fmt::format("complex {}", part.name);
  return fmt::format("complex{}", 8 * bytes());
}

std::string ElementType::code() const {
  if (!complex) return std::string(part.code);
  const bool in_numpy = part.scalar == Scalar::float32 || part.scalar == Scalar::float64;
  return in_numpy ? fmt::format("c{}", bytes()) : "";
}

ElementType element_type(std::string_view code) {
  std::endian byte_order = std::endian::native;
  if (code.starts_with('<')) byte_order = std::endian::little;
  if (code.starts_with('>')) byte_order = std::endian::big;
  if (code.find_first_of("<>=|") == 0) code.remove_prefix(1);
  const auto has_code = [code](const ElementType& type) {
    return !code.empty() && type.code() == code;
  };
  if (const auto type = find_type(byte_order, has_code)) return *type;
  throw std::runtime_error(
      fmt::format("its dtype {:?} is not supported; convert it with astype() to one of {}",
                  code.substr(0, 16), numpy_names()));
}

ElementType element_type(Precision precision, bool complex) {
  return {element_type(precision == Precision::float32 ? "f4" : "f8").part, complex};
}

ElementType parse_element_type(std::string_view text) {
  std::string name = lowercase(text);
  const bool big = name.ends_with("_be");
  if (big || name.ends_with("_le")) name.resize(name.size() - 3);
  const auto has_name = [&name](const ElementType& type) {
    const std::string sigmf = fmt::format("{}{}", type.complex ? 'c' : 'r', type.part.sigmf);
    return (!type.code().empty() && type.name() == name) ||
           (!type.part.sigmf.empty() && sigmf == name);
  };
  if (const auto type = find_type(big ? std::endian::big : std::endian::little, has_name)) {
    return *type;
  }
  throw std::invalid_argument(
      fmt::format("{:?} is neither a SigMF type, such as cu8, ci16 or rf32_be, nor one of {}", text,
                  numpy_names()));
}

}  // namespace fftsmith::tools
