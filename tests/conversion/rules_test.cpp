// What becomes of single values.

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "tests/conversion/program.hpp"
#include "tests/runtime/fixture.hpp"
#include "tools/common/problem.hpp"
#include "tools/verify/storage.hpp"

namespace fftsmith::test {
namespace {

using verify::Bits;
using enum Scalar;

std::vector<Scalar> types_of_device() {
  std::vector<Scalar> types{boolean, int8,  uint8,  int16,   uint16,   int32,
                            uint32,  int64, uint64, float16, bfloat16, Scalar::float32};
  if (device().getInfo<CL_DEVICE_DOUBLE_FP_CONFIG>() != 0) types.push_back(Scalar::float64);
  return types;
}

Bits nearest_bits(Scalar type, long double number) {
  if (type == Scalar::float32) return std::bit_cast<std::uint32_t>(static_cast<float>(number));
  if (type == Scalar::float64) return std::bit_cast<Bits>(static_cast<double>(number));
  const long double most = verify::greatest(type);
  if (verify::is_unsigned(type)) return static_cast<Bits>(std::clamp(number, 0.0L, most));
  return static_cast<Bits>(static_cast<std::int64_t>(std::clamp(number, -most - 1, most)));
}

/// The limits of every type, and the ties of every rounding, each with its two neighbours.
std::vector<Bits> edge_values(Scalar type) {
  std::vector<Bits> values;
  const auto add = [&](Bits bits) { values.insert(values.end(), {bits - 1, bits, bits + 1}); };
  if (verify::scalar_bytes(type) <= 2) {
    for (Bits bits = 0; bits < 1 << 16; bits += 128) add(bits);
  } else {
    for (const int exponent :
         {-150, -149, -134, -133, -127, -126, -25, -24, -15, -14, -1, 0,  6,  7,   8,  14,
          15,   16,   23,   24,   25,   30,   31,  32,  40,  53,  62, 63, 64, 127, 128}) {
      for (const long double digits :
           {1.0L, 1.5L, 1 + 0x1p-8L, 1 + 0x3p-8L, 2 - 0x1p-8L, 1 + 0x1p-11L, 1 + 0x3p-11L,
            2 - 0x1p-11L, 1 + 0x1p-24L, 1 + 0x3p-24L, 2 - 0x1p-24L, 1 + 0x1p-53L}) {
        for (const int sign : {1, -1}) add(nearest_bits(type, sign * std::ldexp(digits, exponent)));
      }
    }
    const long double infinity = std::numeric_limits<long double>::infinity();
    for (const long double number : {0.0L, -0.0L, infinity, -infinity})
      add(nearest_bits(type, number));
  }
  REQUIRE(values.size() < value_count);
  while (values.size() < value_count)
    values.push_back(std::rotl(values.size() * 0x9E37'79B9'7F4A'7C15, 31));
  for (Bits& bits : values) bits &= ~Bits{0} >> (64 - 8 * verify::scalar_bytes(type));
  return values;
}

bool follows_the_rules(long double number, Scalar type, Bits bits) {
  if (type == boolean) return bits == (number != 0 ? 1 : 0);
  const long double stored = verify::number_in(type, bits);
  if (!verify::is_floating(type)) {
    const long double most = verify::greatest(type);
    const long double least = verify::is_unsigned(type) ? 0 : -most - 1;
    return stored == (std::isnan(number) ? 0 : std::clamp(std::trunc(number), least, most));
  }
  if (std::isnan(number)) return std::isnan(stored);
  const auto [low, high] = verify::numbers_stored_as(type, bits, true);
  const bool is_even_tie = (number == low || number == high) && bits % 2 == 0;
  return std::signbit(number) == std::signbit(stored) &&
         ((low < number && number < high) || is_even_tie);
}

TEST_CASE("conversion: every pair of types follows the rules, as scalars and as vectors") {
  std::vector<Pair> pairs;
  std::vector<Bits> input;
  for (const Scalar from : types_of_device()) {
    const std::vector<Bits> values = edge_values(from);
    std::vector<Bits> block(value_count);
    for (std::size_t n = 0; n < value_count; ++n)
      verify::store(std::as_writable_bytes(std::span(block)), {from, n}, values[n]);
    for (const Scalar to : types_of_device()) {
      for (const int width : {1, 2 << (pairs.size() / 2 % 4)}) {
        pairs.push_back({from, to, width});
        input.insert(input.end(), block.begin(), block.end());
      }
    }
  }
  const cl::Buffer in = upload(input);
  const cl::Buffer out = zeros(input.size() * sizeof(Bits));
  const cl::Program program(context(), program_for(pairs));
  program.build("-w");
  cl::Kernel kernel(program, "convert");
  kernel.setArg(0, in);
  kernel.setArg(1, out);
  queue().enqueueNDRangeKernel(kernel, cl::NullRange, pairs.size(), 1);
  const std::vector<Bits> output = download<Bits>(out);

  for (std::size_t k = 0; k < pairs.size(); ++k) {
    const auto bits_at = [k](const std::vector<Bits>& memory, Scalar type, std::size_t n) {
      return verify::load(std::as_bytes(std::span(memory).subspan(k * value_count)), {type, n});
    };
    const auto [from, to, width] = pairs[k];
    std::string fault;
    for (std::size_t n = 0; n < value_count && fault.empty(); ++n) {
      const Bits given = bits_at(input, from, n);
      const Bits got = bits_at(output, to, n);
      if (follows_the_rules(verify::number_in(from, given), to, got)) continue;
      fault = fmt::format("{} {:#x} became {} {:#x} at width {}",
                          tools::name_of(from, tools::scalar_names), given,
                          tools::name_of(to, tools::scalar_names), got, width);
    }
    CHECK(fault == "");
  }
}

template <class Out, class In>
std::vector<Out> convert(const std::vector<In>& values, const Layout& input, const Layout& output) {
  const Transform transform{.shape = {values.size()},
                            .axes = Axes::none(),
                            .kind = Kind::real,
                            .input = input,
                            .output = output};
  return apply<Out>(bake({transform}), forward, values);
}

TEST_CASE("conversion: whole biases keep integers exact, and saturate") {
  using Longs = std::vector<std::int64_t>;
  constexpr std::int64_t far = (std::int64_t{1} << 40) + 1;
  constexpr std::int64_t most = std::numeric_limits<std::int64_t>::max();
  CHECK(convert<std::int64_t>(std::vector<std::uint8_t>{0, 255}, {.type = uint8, .bias = far},
                              {.type = int64}) == Longs{-far, 255 - far});
  CHECK(convert<std::uint16_t>(Longs{most, -most - 1, 7 - far}, {.type = int64},
                               {.type = uint16, .bias = far}) ==
        std::vector<std::uint16_t>{65535, 0, 7});
}

TEST_CASE("conversion: a direction without a scale does no arithmetic") {
  const Plan plan = bake({{.shape = {2},
                           .axes = Axes::none(),
                           .kind = Kind::real,
                           .inverse_scale = 0.5,
                           .input = {.type = int32, .scale = 3},
                           .output = {.type = int32, .scale = 3}}});
  using Ints = std::vector<std::int32_t>;
  CHECK(apply<std::int32_t>(plan, forward, Ints{(1 << 30) + 1, -7}) == Ints{(1 << 30) + 1, -7});
  CHECK(apply<std::int32_t>(plan, inverse, Ints{(1 << 30) + 1, -7}) == Ints{1 << 29, -3});
}

TEST_CASE("conversion: scale and bias apply on both sides") {
  CHECK(convert<std::uint16_t>(std::vector<std::uint8_t>{0, 127, 128, 255},
                               {.type = uint8, .scale = 2, .bias = 127.5},
                               {.type = uint16, .scale = 0.5, .bias = 100}) ==
        std::vector<std::uint16_t>{0, 98, 102, 610});
}

}  // namespace
}  // namespace fftsmith::test
