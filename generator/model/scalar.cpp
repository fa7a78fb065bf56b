#include "generator/model/scalar.hpp"

#include <array>

namespace fftsmith {
namespace {

struct Facts {
  std::string_view name;
  Int bytes;
};

const Facts& facts_of(Scalar type) {
  static constexpr std::array<Facts, 13> in_enum_order{{{"bool", 1},
                                                        {"int8", 1},
                                                        {"uint8", 1},
                                                        {"int16", 2},
                                                        {"uint16", 2},
                                                        {"int32", 4},
                                                        {"int64", 8},
                                                        {"float16", 2},
                                                        {"bfloat16", 2},
                                                        {"float32", 4},
                                                        {"float64", 8},
                                                        {"uint32", 4},
                                                        {"uint64", 8}}};
  return in_enum_order.at(static_cast<std::size_t>(type));
}

}  // namespace

Int scalar_bytes(Scalar type) { return facts_of(type).bytes; }

std::string_view name_of(Scalar type) { return facts_of(type).name; }

bool is_integer(Scalar type) { return is_unsigned(type) || name_of(type).starts_with("int"); }

bool is_unsigned(Scalar type) { return name_of(type).starts_with("uint"); }

}  // namespace fftsmith
