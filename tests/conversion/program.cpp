#include "tests/conversion/program.hpp"

#include "generator/emit/casts.hpp"

namespace fftsmith::test {

std::string program_for(const std::vector<Pair>& pairs) {
  Helpers helpers;
  helpers.declare("#define INLINE static inline");
  Writer cases;
  for (std::size_t k = 0; k < pairs.size(); ++k) {
    const auto [from, to, width] = pairs[k];
    const std::string value = fmt::format("((__global const {}*)in)[n]", memory_type(from, width));
    cases.line("case {}: if (n < {}) ((__global {}*)out)[n] = {}; break;", k,
               static_cast<int>(value_count) / width, memory_type(to, width),
               converted(from, to, width, value, helpers));
  }
  return fmt::format(
      "{0}__kernel void convert(__global const long* in, __global long* out) {{\n"
      "in += get_group_id(0) * {1}, out += get_group_id(0) * {1};\n"
      "for (int n = 0; n < {1}; ++n) switch (get_group_id(0)) {{\n{2}}}}}",
      helpers.text(), value_count, cases.text());
}

}  // namespace fftsmith::test
