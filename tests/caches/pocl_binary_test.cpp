#include "runtime/pocl_binary.hpp"

#include <span>
#include <string>

#include "tests/support/catch.hpp"

namespace fftsmith::test {
namespace {

using namespace std::string_literals;

/// A header as pocl writes it, and then text that a callback might hold.
std::string binary_of(char version, const std::string& folder) {
  std::string text = "poclbin\0"s + std::string(8, 'd') + version + std::string(19, '\0') + folder;
  text.resize(85);
  return text + "\x0b\0\0\0/program.bc ... READ_UNCACHED_SAMPLES /program.bc"s;
}

std::string mended(const std::string& text, bool is_one_cpu_item) {
  const auto bytes = std::as_bytes(std::span(text));
  const auto result = mended_for_pocl({bytes.begin(), bytes.end()}, is_one_cpu_item);
  return {reinterpret_cast<const char*>(result.data()), result.size()};
}

TEST_CASE("Cache: only the header of a known pocl binary is changed") {
  const std::string known = binary_of(9, "AB/CDEF");
  CHECK(mended(known, true) == std::string(known).replace(89, 11, "/ignored.bc"));
  CHECK(mended(known, false) == known);
  for (const std::string& other : {binary_of(10, "AB/CDEF"), known.substr(0, 90), " " + known})
    CHECK(mended(other, true) == other);

  const std::string uncached = binary_of(10, "_UNCACHED_QOH6Fu");
  CHECK(mended(uncached, true) != uncached);
  CHECK(mended(uncached, true).replace(46, 6, "QOH6Fu") == uncached);
}

}  // namespace
}  // namespace fftsmith::test
