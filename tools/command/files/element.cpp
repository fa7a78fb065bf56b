#include "tools/command/files/element.hpp"

#include <fmt/format.h>

#include <array>
#include <cstring>
#include <stdexcept>
#include <vector>

namespace fftsmith::tools {
namespace {

template <class Scalar>
void widen(const char* from, std::span<double> to) {
  for (double& value : to) {
    Scalar scalar{};
    std::memcpy(&scalar, from, sizeof scalar);
    value = static_cast<double>(scalar);
    from += sizeof scalar;
  }
}

template <class Scalar>
constexpr ElementType made_of(std::string_view name, std::string_view code, std::size_t scalars,
                              Precision precision) {
  return {name, code, scalars, sizeof(Scalar), precision, widen<Scalar>};
}

/// A row here is all that it takes to read another type.
constexpr std::array element_types{
    made_of<float>("float32", "f4", 1, Precision::float32),
    made_of<double>("float64", "f8", 1, Precision::float64),
    made_of<float>("complex64", "c8", 2, Precision::float32),
    made_of<double>("complex128", "c16", 2, Precision::float64),
};

}  // namespace

const ElementType& element_type(std::string_view code) {
  std::vector<std::string_view> names;
  for (const ElementType& type : element_types) {
    if (type.code == code) return type;
    names.push_back(type.name);
  }
  throw std::runtime_error(
      fmt::format("its dtype {:?} is not supported; convert it with astype() to one of {}",
                  code.substr(0, 16), fmt::join(names, ", ")));
}

const ElementType& element_type(Precision precision, bool complex) {
  if (precision == Precision::float32) return element_type(complex ? "c8" : "f4");
  return element_type(complex ? "c16" : "f8");
}

}  // namespace fftsmith::tools
