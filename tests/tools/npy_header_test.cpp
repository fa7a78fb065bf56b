#include "tools/command/files/npy_header.hpp"

#include <array>
#include <sstream>
#include <stdexcept>

#include "tests/support/catch.hpp"
#include "tests/tools/fuzz.hpp"

namespace fftsmith::tools {
namespace {

using namespace std::string_literals;

NpyHeader read(const std::string& bytes) {
  std::istringstream stream(bytes);
  return read_npy_header(stream);
}

NpyHeader read_dictionary(const std::string& text) {
  return read("\x93NUMPY\1\0"s + static_cast<char>(text.size()) + '\0' + text);
}

NpyHeader random_header(Fuzz& fuzz) {
  constexpr std::array codes{"<f4", ">f4", "<f8", ">f8", "|u1", ">i2", "<f2", "<V2"};
  NpyHeader header{element_type(codes.at(fuzz.below(codes.size()))),
                   Shape(fuzz.below(fuzz.coin() ? 4 : max_npy_rank + 1)), fuzz.coin()};
  header.type.complex = fuzz.coin();
  for (std::size_t& length : header.shape) length = fuzz.below(1000);
  return header;
}

}  // namespace

TEST_CASE("a .npy header may be spelled as other writers do") {
  const NpyHeader header =
      read_dictionary(R"({"shape":(3L,4L),"fortran_order":True,"descr":">c8"})");
  CHECK(header.shape == Shape{3, 4});
  CHECK(header.fortran_order);
  CHECK(header.type.name() == "complex64");
  CHECK(header.type.byte_order == std::endian::big);
  CHECK(header.data_bytes() == 96);
}

TEST_CASE("a wrong .npy header is refused with its cause") {
  const std::string start = "{'descr': '<f4', 'fortran_order': False";
  const std::vector<std::pair<std::string, std::string>> causes{
      {start + "}", "lacks"},
      {start + ", 'shape': (-1,)}", "expected a length"},
      {start + ", 'shape': (99999999999999999999,)}", "expected a length"},
      {start + ", 'shape': (4294967296, 4294967296)}", "too large"},
      {start + ", 'shape': (2.5,)}", "damaged"},
      {start + ", 'shape': (2,), 'shape': (3,)}", "once each"},
      {start + ", 'shape': (2,)} {}", "nothing more"},
      {"{'descr': '<f4", "closing quote"},
      {"{'fortran_order': 0}", "True or False"},
      {"{'descr': [('re', '<f4')]}", "structured"},
      {"{'descr': [('re', '<i2'), ('im', '<i4')]}", "structured"},
      {"{'descr': [('im', '<i2'), ('re', '<i2')]}", "structured"},
      {"{'descr': [('re', '<c8'), ('im', '<c8')]}", "structured"},
      {"{'descr': [('re', '<i2', (2,)), ('im', '<i2', (2,))]}", "structured"},
      {"{'descr': [('re im', '<i2')]}", "structured"},
      {"{'descr': '|O', 'fortran_order': False, 'shape': ()}", "\"O\" is not supported"}};
  for (const auto& [text, cause] : causes) {
    CHECK_THROWS_WITH(read_dictionary(text).data_bytes(), ContainsSubstring(cause));
  }
  CHECK_THROWS_WITH(read("\x93NUMPY\4\0"s), ContainsSubstring("version is 4.0"));
  CHECK_THROWS_WITH(read("\x93NUMPY\2\0\xff\xff\xff\xff"s), ContainsSubstring("limit is 1 MiB"));
  CHECK_THROWS_WITH(read(format_npy_header({element_type("f4"), Shape(max_npy_rank + 1, 1)})),
                    ContainsSubstring("65 axes"));
}

TEST_CASE("a .npy header may take 1 MiB and name 64 axes") {
  std::string text = format_npy_header({element_type("f4"), Shape(64, 1)}).substr(10);
  text.resize(1 << 20, ' ');
  CHECK(read("\x93NUMPY\2\0\0\0\x10\0"s + text).shape == Shape(64, 1));
  CHECK_THROWS_WITH(read("\x93NUMPY\2\0\1\0\x10\0"s + text + ' '), ContainsSubstring("limit"));
}

TEST_CASE("a .npy header reads back as written and no part of it does") {
  Fuzz fuzz(3);
  for (int round = 0; round < 1000; ++round) {
    const NpyHeader header = random_header(fuzz);
    const std::string bytes = format_npy_header(header);
    REQUIRE(bytes.size() % 64 == 0);
    const NpyHeader back = read(bytes);
    REQUIRE(back.type.name() == header.type.name());
    REQUIRE(back.shape == header.shape);
    REQUIRE(back.fortran_order == header.fortran_order);
    REQUIRE(back.type.byte_order == header.type.byte_order);
    REQUIRE_THROWS_AS(read(bytes.substr(0, fuzz.below(bytes.size()))), std::runtime_error);
  }
}

TEST_CASE("a damaged .npy header is refused in one line or is a valid header") {
  Fuzz fuzz(4);
  std::size_t accepted = 0;
  for (int round = 0; round < 10000; ++round) {
    const std::string bytes =
        fuzz.mutate(format_npy_header(random_header(fuzz)), "{}()[]'\":,-019L<>cf \n\0\2\xff"s);
    std::string canonical;
    try {
      canonical = format_npy_header(read(bytes + "data"));
    } catch (const std::runtime_error& error) {
      REQUIRE_THAT(error.what(), !ContainsSubstring("\n"));
      continue;
    }
    REQUIRE(format_npy_header(read(canonical)) == canonical);
    ++accepted;
  }
  CHECK((accepted > 500 && accepted < 9500));
}

}  // namespace fftsmith::tools
