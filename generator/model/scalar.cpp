#include "generator/model/scalar.hpp"

#include <array>

namespace fftsmith {
namespace {

constexpr std::array in_enum_order{"bool",    "int8",   "uint8",   "int16",    "uint16",
                                   "int32",   "int64",  "float16", "bfloat16", "float32",
                                   "float64", "uint32", "uint64"};
constexpr std::array<Int, in_enum_order.size()> bytes{1, 1, 1, 2, 2, 4, 8, 2, 2, 4, 8, 4, 8};

}  // namespace

Int scalar_bytes(Scalar type) { return bytes.at(static_cast<std::size_t>(type)); }

std::string_view name_of(Scalar type) { return in_enum_order.at(static_cast<std::size_t>(type)); }

bool is_integer(Scalar type) { return is_unsigned(type) || name_of(type).starts_with("int"); }

bool is_unsigned(Scalar type) { return name_of(type).starts_with("uint"); }

}  // namespace fftsmith
