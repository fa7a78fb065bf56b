#include "generator/emit/conversion_elements.hpp"

#include <cmath>

#include "generator/emit/casts.hpp"
#include "kernel_templates.hpp"

namespace fftsmith {
namespace {

using fmt::format;
using Lines = std::vector<std::string>;

/// Prints the accesses to one side's buffers.
class Planes {
 public:
  Planes(Draft& draft, bool stores, Int width, bool mind_alignment)
      : draft_(draft),
        side_(stores ? draft.problem().out : draft.problem().in),
        name_(stores ? "out" : "in"),
        qualifiers_(stores ? "__global" : "__global const"),
        type_(side_.type(draft.problem().precision)),
        width_(width),
        scalars_(static_cast<int>(width * side_.scalars())),
        minds_alignment_(mind_alignment) {
    define_packed_type();
    declare(name_, false);
    if (is_planar()) declare(name_ + "_imag", true);
  }

  void define_loads() const {
    Writer& out = draft_.helpers();
    out.function(
        "", "in_t load(const io_t* io, index_t at)",
        {is_planar() ? "return (in_t)(io->in[at], io->in_imag[at]);" : "return io->in[at];"});
    define_alignment_test();
    out.function("", "loaded_t load_vector(const io_t* io, index_t at, bool aligned)",
                 width_ == 1   ? Lines{"return load(io, at);"}
                 : is_planar() ? Lines{"loaded_t v = 0;", format("v.even = {};", read("in")),
                                       format("v.odd = {};", read("in_imag")), "return v;"}
                               : Lines{format("return {};", read("in"))});
  }

  void define_stores() const {
    Writer& out = draft_.helpers();
    out.function("", "void store(const io_t* io, index_t at, out_t v)",
                 is_planar() ? Lines{"io->out[at] = v.x;", "io->out_imag[at] = v.y;"}
                             : Lines{"io->out[at] = v;"});
    define_alignment_test();
    out.function("", "void store_vector(const io_t* io, index_t at, bool aligned, stored_t v)",
                 width_ == 1   ? Lines{"store(io, at, v);"}
                 : is_planar() ? Lines{write("out", "v.even"), write("out_imag", "v.odd")}
                               : Lines{write("out", "v")});
  }

 private:
  [[nodiscard]] bool is_planar() const { return side_.format == Format::planar; }
  [[nodiscard]] Int vector_bytes() const { return scalars_ * scalar_bytes(type_); }

  void declare(const std::string& plane, bool imaginary) const {
    const std::string pointer =
        format("{} {}*", qualifiers_, memory_type(type_, static_cast<int>(side_.scalars())));
    draft_.add_buffer(pointer, plane, side_, imaginary, false);
  }

  void define_alignment_test() const {
    std::string address = format("(size_t)(io->{} + at)", name_);
    if (is_planar()) address = format("({} | (size_t)(io->{}_imag + at))", address, name_);
    draft_.helpers().function(
        "", format("bool {}put_is_aligned(const io_t* io, index_t at)", name_),
        {minds_alignment_ && width_ > 1 ? format("return {} % {} == 0;", address, vector_bytes())
                                        : "return true;"});
  }

  [[nodiscard]] std::string pointer(const std::string& type, const char* plane) const {
    return format("({} {}*)(io->{} + at)", qualifiers_, type, plane);
  }

  /// Where alignment does not matter, a vector moves as a packed struct: compilers for CPUs take
  /// vloadn() of narrow scalars apart.
  void define_packed_type() const {
    if (minds_alignment_ || width_ == 1) return;
    draft_.helpers().line("typedef struct __attribute__((packed)) {{ {} v; }} packed_{}_t;",
                          memory_type(type_, scalars_), name_);
  }

  [[nodiscard]] std::string packed(const char* plane) const {
    return format("({})->v", pointer(format("packed_{}_t", name_), plane));
  }

  [[nodiscard]] std::string read(const char* plane) const {
    if (!minds_alignment_) return packed(plane);
    return format("aligned ? *{}\n    : vload{}(0, {})",
                  pointer(memory_type(type_, scalars_), plane), scalars_,
                  pointer(memory_type(type_), plane));
  }

  [[nodiscard]] std::string write(const char* plane, const char* value) const {
    if (!minds_alignment_) return format("{} = {};", packed(plane), value);
    return format("if (aligned) *{0} = {1};\nelse vstore{2}({1}, 0, {3});",
                  pointer(memory_type(type_, scalars_), plane), value, scalars_,
                  pointer(memory_type(type_), plane));
  }

  Draft& draft_;
  const Side& side_;
  std::string name_;
  std::string qualifiers_;
  Scalar type_;
  Int width_;
  /// In a vector, in one buffer.
  int scalars_;
  bool minds_alignment_;
};

double bias_of(const Side& side) { return side.encoding ? side.encoding->bias : 0; }

/// Prints what happens to the values between the load and the store.
class Arithmetic {
 public:
  explicit Arithmetic(Draft& draft)
      : draft_(draft),
        problem_(draft.problem()),
        from_(problem_.in.type(problem_.precision)),
        to_(problem_.out.type(problem_.precision)) {}

  void define(std::string_view heading, int scalars) {
    const Exact forward = factor(&link::Scale::forward);
    const Exact inverse = factor(&link::Scale::inverse);
    Lines body;
    if (inverse != forward)
      body.push_back(format("if ({}) return {};", draft_.inverse_flag(), result(inverse, scalars)));
    body.push_back(format("return {};", result(forward, scalars)));
    draft_.helpers().function("", heading, body);
  }

 private:
  [[nodiscard]] Exact factor(link::Scale::Effect link::Scale::*direction) const {
    Exact product = 1;
    for (const Side* side : {&problem_.in, &problem_.out}) {
      for (const Link& link : side->links)
        product = product * (std::get<link::Scale>(link).*direction).factor;
    }
    // A scale and its reciprocal cancel, but for the reciprocal's rounding.
    return static_cast<double>(product) == 1 ? 1 : product;
  }

  std::string cast(Scalar from, Scalar to, int scalars, const std::string& value, double bias = 0) {
    return converted(from, to, scalars, value, draft_.helpers(), defined_, bias);
  }

  std::string result(Exact factor, int scalars) {
    const double in_bias = bias_of(problem_.in);
    const double out_bias = bias_of(problem_.out);
    if (factor == 1 && in_bias == out_bias) return cast(from_, to_, scalars, "v");
    const auto is_whole = [](double bias) {
      return bias == std::trunc(bias) && bias >= -0x1p61 && bias <= 0x1p63;
    };
    if (factor == 1 && is_integer(from_) && is_integer(to_) && is_whole(in_bias) &&
        is_whole(out_bias))
      return shifted(in_bias, out_bias, scalars);

    const Scalar real = scalar_of(problem_.precision);
    const double in_whole = integer_bias(from_, in_bias);
    const double out_whole = integer_bias(to_, out_bias);
    std::string value = cast(from_, real, scalars, "v", in_whole);
    if (in_bias != in_whole) value = format("({} - {})", value, draft_.real(in_bias - in_whole));
    if (factor != 1) value += " * " + draft_.real(factor);
    if (out_bias != out_whole) value += " + " + draft_.real(out_bias - out_whole);
    return cast(real, to_, scalars, value, out_whole);
  }

  std::string shifted(double in_bias, double out_bias, int scalars) {
    using enum Scalar;
    if (scalar_bytes(from_) <= 2 && std::abs(out_bias - in_bias) < 0x1p30) {
      const auto shift = static_cast<int>(out_bias - in_bias);
      return cast(int32, to_, scalars, format("{} + {}", cast(from_, int32, scalars, "v"), shift));
    }
    // The sum is unsigned. A signed number with its top bit flipped is one with a bias of 2^63.
    const std::string sum = memory_type(uint64, scalars);
    std::string value = cast(from_, is_unsigned(from_) ? uint64 : int64, scalars, "v");
    if (!is_unsigned(from_)) value = format("as_{}({}) ^ 1UL << 63", sum, value);
    const double from = is_unsigned(from_) ? in_bias : 0x1p63;
    const double to = is_unsigned(to_) ? out_bias : 0x1p63;
    const auto bits = [](double bias) {
      return static_cast<std::uint64_t>(std::abs(bias)) * (bias < 0 ? ~std::uint64_t{0} : 1);
    };
    value = format("{}_sat({}, ({}){}UL)", to > from ? "add" : "sub", value, sum,
                   bits(std::max(from, to)) - bits(std::min(from, to)));
    if (is_unsigned(to_)) return cast(uint64, to_, scalars, value);
    return cast(int64, to_, scalars,
                format("as_{}({} ^ 1UL << 63)", memory_type(int64, scalars), value));
  }

  Draft& draft_;
  const Problem& problem_;
  Scalar from_;
  Scalar to_;
  std::set<std::string> defined_;
};

}  // namespace

void define_elements(Draft& draft, Int in_width, Int out_width, bool mind_alignment) {
  draft.helpers().blank();
  draft.helpers().verbatim(templates::wide_vectors);
  const Problem& problem = draft.problem();
  const auto scalars = [&](Int width) {
    return static_cast<int>(problem.in.format == Format::real ? width : 2 * width);
  };
  Writer& out = draft.helpers();
  const auto define_type = [&](const char* name, const Side& side, Int width) {
    out.line("typedef {} {};", memory_type(side.type(problem.precision), scalars(width)), name);
  };
  out.blank();
  out.line("// Every device rounds the product and the sum apart.");
  out.line("#pragma OPENCL FP_CONTRACT OFF");
  out.blank();
  define_type("in_t", problem.in, 1);
  define_type("out_t", problem.out, 1);
  define_type("loaded_t", problem.in, in_width);
  define_type("unconverted_t", problem.in, out_width);
  define_type("stored_t", problem.out, out_width);

  const Planes input(draft, false, in_width, mind_alignment);
  const Planes output(draft, true, out_width, mind_alignment);
  input.define_loads();
  output.define_stores();
  Arithmetic arithmetic(draft);
  arithmetic.define("out_t convert(const io_t* io, in_t v)", scalars(1));
  arithmetic.define("stored_t convert_vector(const io_t* io, unconverted_t v)", scalars(out_width));
}

}  // namespace fftsmith
