#include "generator/emit/casts.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace fftsmith {
namespace {

std::string suffix(int width) { return width > 1 ? std::to_string(width) : ""; }

bool is_short_float(Scalar type) { return type == Scalar::float16 || type == Scalar::bfloat16; }

/// The integer type holds the numbers below 2 to this power.
int value_bits(Scalar type) {
  return static_cast<int>(8 * scalar_bytes(type)) - (is_unsigned(type) ? 0 : 1);
}

std::string integer_literal(std::uint64_t number) {
  return fmt::format("{}{}", number, number >> 63 != 0 ? "UL" : "");
}

std::string largest(Scalar type) {
  return integer_literal(~std::uint64_t{0} >> (64 - value_bits(type)));
}

/// Writes conversions of one vector width. The bodies convert their argument `x`, and read the same
/// for scalars, whose comparisons give 1, as for vectors, whose comparisons give -1.
class Converter {
 public:
  Converter(int width, Helpers& helpers) : width_(width), n_(suffix(width)), helpers_(helpers) {}

  std::string convert(Scalar from, Scalar to, const std::string& x) {
    if (from == Scalar::boolean) {
      const std::string bit = fmt::format("min({}, ({})1)", x, type(from));
      return convert(Scalar::uint8, to == Scalar::boolean ? Scalar::uint8 : to, bit);
    }
    if (from == to) return x;
    if (to == Scalar::boolean) return call(from, to, x, is_not_zero(from));
    if (is_short_float(from))
      return convert(Scalar::float32, to, call(from, Scalar::float32, x, widened(from)));
    if (is_short_float(to)) {
      const std::string single = convert(from, Scalar::float32, rounded_to_odd(from, to, x));
      return call(Scalar::float32, to, single, narrowed(to));
    }
    if (is_integer(to) && !is_integer(from)) return call(from, to, x, truncated(from, to));
    const bool saturates = is_integer(to) && (value_bits(to) < value_bits(from) ||
                                              (is_unsigned(to) && !is_unsigned(from)));
    return fmt::format("convert_{}({})", type(to), saturates ? clamped(from, to, x) : x);
  }

  /// Between a float and an unsigned type. Each distance from the bias is unsigned too, and one of
  /// the two is zero.
  std::string convert(Scalar from, Scalar to, const std::string& x, const std::string& bias) {
    const std::string biased = type(is_integer(from) ? from : to);
    const Statements body =
        is_integer(from)
            ? Statements{fmt::format("return {} - {};", convert(from, to, "sub_sat(x, bias)"),
                                     convert(from, to, "sub_sat(bias, x)"))}
            : Statements{fmt::format("x = x == x ? floor(x) : ({})(-INFINITY);", type(from)),
                         fmt::format("return sub_sat(add_sat(bias, {}), {});",
                                     convert(from, to, "x"), convert(from, to, "-x"))};
    const std::string name =
        helpers_.define(type(to),
                        fmt::format("{}_from_{}_with_bias{}", name_of(to), name_of(from),
                                    width_ > 1 ? "_x" + n_ : ""),
                        fmt::format("{} x, {} bias", type(from), biased), body);
    return fmt::format("{}({}, ({})({}))", name, x, biased, bias);
  }

 private:
  [[nodiscard]] std::string type(Scalar scalar) const { return memory_type(scalar, width_); }

  std::string call(std::string name, Scalar from, Scalar to, const std::string& x,
                   const Statements& body, std::string_view comment = "") {
    if (width_ > 1) name += "_x" + n_;
    return fmt::format("{}({})", helpers_.define(type(to), name, type(from) + " x", body, comment),
                       x);
  }

  std::string call(Scalar from, Scalar to, const std::string& x, const Statements& body) {
    return call(fmt::format("{}_from_{}", name_of(to), name_of(from)), from, to, x, body);
  }

  [[nodiscard]] Statements is_not_zero(Scalar from) const {
    return {fmt::format("return convert_uchar{}({} != ({})0) & (uchar)1;", n_,
                        is_short_float(from) ? "(x & (ushort)0x7fff)" : "x", type(from))};
  }

  [[nodiscard]] Statements widened(Scalar from) const {
    if (from == Scalar::float16)
      return {fmt::format("return vload_half{}(0, (const half*)&x);", n_)};
    return {fmt::format("return as_float{0}(convert_uint{0}(x) << 16);", n_)};
  }

  [[nodiscard]] Statements narrowed(Scalar to) const {
    if (to == Scalar::float16) {
      return {fmt::format("ushort{} bits;", n_),
              fmt::format("vstore_half{}_rte(x, 0, (half*)&bits);", n_), "return bits;"};
    }
    return {
        fmt::format("const uint{0} bits = as_uint{0}(x);", n_),
        fmt::format("const uint{} rounded = bits + 0x7fffu + (bits >> 16 & 1u);", n_),
        fmt::format("return convert_ushort{}((x == x ? rounded : bits | 0x400000u) >> 16);", n_)};
  }

  /// A number on its way to a 16-bit float passes through a float. If it is first shortened to fit,
  /// with its last bit set where any was lost, it rounds as it would have in one step.
  std::string rounded_to_odd(Scalar from, Scalar to, const std::string& x) {
    // An integer that is too long for a float overflows float16 either way.
    const bool is_long_integer =
        to == Scalar::bfloat16 && is_integer(from) && value_bits(from) > 24;
    if (from != Scalar::float64 && !is_long_integer) return x;
    const std::string bits = (scalar_bytes(from) == 8 ? "ulong" : "uint") + n_;
    // 13 bits of a double are 2 more than float16 keeps, and fit where bfloat16 is subnormal.
    const std::string lost = is_long_integer
                                 ? fmt::format("~({0})0 >> clz(abs(x) | ({0})1) >> 24", bits)
                                 : "0xffffffffffUL";
    return call(fmt::format("shortened_{}", name_of(from)), from, from, x,
                {fmt::format("const {0} bits = as_{0}(x), lost = {1};", bits, lost),
                 fmt::format("return as_{}((bits | ((bits & lost) + lost)) & ~lost);", type(from))},
                "Rounds to odd, so that rounding to 16 bits by way of a float rounds once.");
  }

  /// Faster than a saturating conversion, which a GPU leaves to its few conversion units.
  [[nodiscard]] std::string clamped(Scalar from, Scalar to, std::string x) const {
    const bool is_narrower = value_bits(to) < value_bits(from);
    if (!is_unsigned(from)) {
      const Int least = is_unsigned(to) ? 0 : -(Int{1} << value_bits(to));
      x = fmt::format("max({}, ({})({}))", x, type(from), least);
    }
    return is_narrower ? fmt::format("min({}, ({}){})", x, type(from), largest(to)) : x;
  }

  /// Drivers' own saturating conversions disagree on NaN and at the limits.
  [[nodiscard]] Statements truncated(Scalar from, Scalar to) const {
    const std::string real = type(from);
    const std::string_view f = from == Scalar::float32 ? "f" : "";
    const int bits = value_bits(to);
    const std::string least = is_unsigned(to) ? "0" : fmt::format("-0x1p{}{}", bits, f);
    const std::string number = fmt::format("x = x == x ? x : ({})0;", real);
    if (bits <= (from == Scalar::float32 ? 24 : 31)) {
      return {number, fmt::format("x = clamp(x, ({0}){1}, ({0}){2});", real, least, largest(to)),
              fmt::format("return convert_{}(convert_int{}(x));", type(to), n_)};
    }
    return {number, fmt::format("x = fmax(x, ({}){});", real, least),
            fmt::format("return convert_{0}(x < 0x1p{1}{2}) != 0 ? convert_{0}(x) : ({0}){3};",
                        type(to), bits, f, largest(to))};
  }

  int width_;
  /// The width as it ends the name of a type.
  std::string n_;
  Helpers& helpers_;
};

}  // namespace

std::string memory_type(Scalar type, int width) {
  static constexpr std::array in_enum_order{"uchar",  "char", "uchar",  "short",  "ushort",
                                            "int",    "long", "ushort", "ushort", "float",
                                            "double", "uint", "ulong"};
  return in_enum_order.at(static_cast<std::size_t>(type)) + suffix(width);
}

double integer_bias(Scalar type, double bias) {
  if (!is_unsigned(type) || value_bits(type) < 32) return 0;
  // Even, so that ties round as they would with the bias added first.
  const double greatest = type == Scalar::uint32 ? 0x1p32 - 2 : 0x1p64 - 0x1p11;
  return std::clamp(2 * std::round(bias / 2), 0.0, greatest);
}

std::string converted(Scalar from, Scalar to, int width, const std::string& expression,
                      Helpers& helpers, double bias) {
  Converter converter(width, helpers);
  return bias == 0 ? converter.convert(from, to, expression)
                   : converter.convert(from, to, expression,
                                       integer_literal(static_cast<std::uint64_t>(bias)));
}

std::string converted(Scalar from, Scalar to, const std::string& expression, Helpers& helpers,
                      const std::string& bias) {
  return Converter(1, helpers).convert(from, to, expression, bias);
}

std::string rounded(Scalar type, int width, const std::string& expression, Helpers& helpers) {
  if (type == Scalar::float32) return "rint(" + expression + ")";
  const std::string real = memory_type(type, width);
  const std::string name =
      helpers.define(real, "nearest", real + " x",
                     {fmt::format("const {} low = floor(x), rest = x - low;", real),
                      "return (rest > 0.5) | ((rest == 0.5) & (floor(low * 0.5) != low * 0.5)) ? "
                      "low + 1.0 : low;"},
                     "Rusticl 25.0 gets rint() of a double wrong: on a tie, and beyond 2^24.");
  return name + "(" + expression + ")";
}

}  // namespace fftsmith
