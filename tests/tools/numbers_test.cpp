#include "tools/common/numbers.hpp"

#include <stdexcept>

#include "tests/support/catch.hpp"
#include "tests/tools/fuzz.hpp"

namespace fftsmith::tools {

TEST_CASE("shapes are read as people type them") {
  for (const char* text : {"64x32", "64X32", "64,32", "64 x 32", " 64, 32 ", "(64, 32)", "[64,32]",
                           "2^6x2^5", "2*32x2*2^4"}) {
    CAPTURE(text);
    CHECK(parse_shape(text) == Shape{64, 32});
  }
  CHECK(parse_shape("2^20") == Shape{1048576});
  CHECK(parse_shape("(7,)") == Shape{7});
  CHECK(parse_shape("1^99999999999") == Shape{1});
}

TEST_CASE("a wrong shape is refused with its cause") {
  const std::vector<std::pair<const char*, const char*>> causes{
      {"", "missing"},
      {"64x", "missing"},
      {"64xx64", "missing"},
      {"2^", "missing"},
      {"0", "zero"},
      {"64x0", "zero"},
      {"0x40", "zero"},
      {"-8", "not a whole number"},
      {"1.5", "not a whole number"},
      {"1e6", "not a whole number"},
      {"64 64", "not a whole number"},
      {"2^3^4", "not a whole number"},
      {"1,024", "thousands"},
      {"1,000,000", "thousands"},
      {"2^63", "too large"},
      {"2^64", "too large"},
      {"2^99999999999", "too large"},
      {"4294967296x4294967296", "too large"},
      {"99999999999999999999", "too large"}};
  for (const auto& [text, cause] : causes) {
    CHECK_THROWS_WITH(parse_shape(text), ContainsSubstring(cause) && ContainsSubstring(text));
  }
}

TEST_CASE("byte sizes take a unit") {
  CHECK(parse_bytes("0") == 0);
  CHECK(parse_bytes("12B") == 12);
  CHECK(parse_bytes("2^20") == 1048576);
  CHECK(parse_bytes("64k") == 65536);
  CHECK(parse_bytes("64 KiB") == 65536);
  CHECK(parse_bytes("64kB") == 64000);
  CHECK(parse_bytes("3M") == 3 << 20);
  CHECK(parse_bytes("2GB") == 2'000'000'000);
  CHECK(parse_bytes("1TiB") == std::size_t{1} << 40);
  for (const char* text : {"", "K", "-1", "1.5G", "4 bits", "1KK", "5Q", "2^40T"}) {
    CHECK_THROWS_WITH(parse_bytes(text), ContainsSubstring("as a size"));
  }
}

TEST_CASE("integers may be negative and counts may not") {
  CHECK(parse_integers("0,-1, -2^4") == std::vector<std::ptrdiff_t>{0, -1, -16});
  CHECK(parse_count("0") == 0);
  CHECK_THROWS_AS(parse_integers("0,,1"), std::invalid_argument);
  CHECK_THROWS_AS(parse_integer("--1"), std::invalid_argument);
  CHECK_THROWS_AS(parse_integer("-9223372036854775808"), std::invalid_argument);
  CHECK_THROWS_AS(parse_count("-1"), std::invalid_argument);
  CHECK_THROWS_AS(parse_positive("0"), std::invalid_argument);
}

TEST_CASE("byte sizes are printed in binary units") {
  CHECK(format_bytes(0) == "0 B");
  CHECK(format_bytes(1023) == "1023 B");
  CHECK(format_bytes(49152) == "48 KiB");
  CHECK(format_bytes(3 << 19) == "1.5 MiB");
  CHECK(format_bytes(~std::size_t{0}) == "16 EiB");
}

TEST_CASE("a mistyped shape is refused in one line or is a valid shape") {
  Fuzz fuzz(1);
  std::size_t accepted = 0;
  for (int round = 0; round < 5000; ++round) {
    Shape shape(1 + fuzz.below(4));
    for (std::size_t& length : shape) length = 1 + fuzz.below(30000);
    REQUIRE(parse_shape(format_shape(shape)) == shape);

    const std::string text = fuzz.mutate(format_shape(shape), "0123456789xX,^*-() .\n\xff");
    CAPTURE(text);
    try {
      shape = parse_shape(text);
    } catch (const std::invalid_argument& error) {
      REQUIRE_THAT(error.what(), !ContainsSubstring("\n"));
      continue;
    }
    REQUIRE(checked_product(shape) > 0);
    REQUIRE(parse_shape(format_shape(shape)) == shape);
    ++accepted;
  }
  CHECK((accepted > 500 && accepted < 4500));
}

}  // namespace fftsmith::tools
