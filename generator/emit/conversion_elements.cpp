#include "generator/emit/conversion.hpp"

#include <cmath>

#include "generator/emit/casts.hpp"
#include "generator/emit/memory.hpp"
#include "generator/model/format.hpp"

namespace fftsmith {
namespace {

/// Defines the load or store of an element and of a vector, and the test of a vector's address.
void define_accesses(Draft& draft, Memory& memory, Int width, bool minds_alignment) {
  const std::string parameters = "const io_t* io, index_t at";
  const bool planar = memory.planes() == 2;
  const Int scalars = memory.side.scalars();
  const auto statements = [&](Int count, const std::string& aligned) -> Statements {
    const auto read = [&](int plane) { return memory.read(count * scalars, plane, "at", aligned); };
    const auto write = [&](int plane, const char* v) {
      return memory.write(count * scalars, plane, "at", v, aligned);
    };
    if (!planar) return {memory.stores ? write(0, "v") : format("return {};", read(0))};
    if (memory.stores) return {write(0, "v.even"), write(1, "v.odd")};
    return {memory.type(2 * count) + " v = 0;", format("v.even = {};", read(0)),
            format("v.odd = {};", read(1)), "return v;"};
  };
  const Statements one = statements(1, "");
  const Statements vector = statements(width, minds_alignment ? "aligned" : "");
  if (memory.stores) {
    draft.define("void", "store", parameters + ", out_t v", one);
    draft.define("void", "store_vector", parameters + ", bool aligned, stored_t v", vector);
  } else {
    draft.define("in_t", "load", parameters, one);
    draft.define("loaded_t", "load_vector", parameters + ", bool aligned", vector);
  }

  std::string address = format("(size_t)({} + at)", memory.base());
  if (planar) address = format("({} | (size_t)({} + at))", address, memory.base(1));
  const Int bytes = width * memory.side.element_bytes(memory.problem.precision);
  draft.define("bool", memory.stores ? "output_is_aligned" : "input_is_aligned", parameters,
               {minds_alignment && width > 1 ? format("return {} % {} == 0;", address, bytes)
                                             : "return true;"});
}

double bias_of(const Side& side) { return side.encoding ? side.encoding->bias : 0; }

/// Prints what happens to the values between the load and the store. Unlike links, it passes no
/// integer through a float unless it must, since that would lose digits.
class Arithmetic {
 public:
  Arithmetic(Draft& draft, const Problem& problem)
      : draft_(draft),
        problem_(problem),
        from_(problem_.in.type(problem_.precision)),
        to_(problem_.out.type(problem_.precision)) {}

  Statements statements(Int width) {
    const auto scalars = static_cast<int>(width);
    const Exact forward = factor(&link::Scale::forward);
    const Exact inverse = factor(&link::Scale::inverse);
    Statements body;
    if (inverse != forward)
      body.push_back(format("if ({}) return {};", draft_.inverse_flag(), result(inverse, scalars)));
    body.push_back(format("return {};", result(forward, scalars)));
    return body;
  }

 private:
  [[nodiscard]] Exact factor(link::Scale::Effect link::Scale::*direction) const {
    Exact product = 1;
    for (const Side* side : {&problem_.in, &problem_.out}) {
      for (const auto& [link, axis] : side->links)
        product = product * (std::get<link::Scale>(link).*direction).factor;
    }
    // A scale and its reciprocal cancel, but for the reciprocal's rounding.
    return static_cast<double>(product) == 1 ? 1 : product;
  }

  std::string cast(Scalar from, Scalar to, int scalars, const std::string& value, double bias = 0) {
    return converted(from, to, scalars, value, draft_, bias);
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
};

}  // namespace

void define_elements(Draft& draft, const Conversion& step, Int in_width, Int out_width) {
  const Problem& problem = step.problem;
  Memory input(draft, loaded(problem), true);
  Memory output(draft, stored(problem), true);
  const Int parts = problem.in.format == Format::real ? 1 : 2;
  draft.use("wide_vectors");
  draft.declare(
      "// Every device rounds the product and the sum apart.\n#pragma OPENCL FP_CONTRACT OFF");
  draft.declare(
      format("typedef {} in_t;\ntypedef {} out_t;\ntypedef {} loaded_t;\n"
             "typedef {} unconverted_t;\ntypedef {} stored_t;",
             input.type(parts), output.type(parts), input.type(parts * in_width),
             input.type(parts * out_width), output.type(parts * out_width)));
  define_accesses(draft, input, in_width, step.minds_alignment);
  define_accesses(draft, output, out_width, step.minds_alignment);
  Arithmetic arithmetic(draft, problem);
  draft.define("out_t", "convert", "const io_t* io, in_t v", arithmetic.statements(parts));
  draft.define("stored_t", "convert_vector", "const io_t* io, unconverted_t v",
               arithmetic.statements(parts * out_width));
}

}  // namespace fftsmith
