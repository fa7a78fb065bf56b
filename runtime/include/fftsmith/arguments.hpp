#pragma once

#include <concepts>
#include <cstdint>
#include <string>
#include <utility>
#include <variant>

namespace fftsmith {

/// What a callback's parameter of this name is given at an enqueue: `{"dt", 0.01}`, or a buffer. An
/// integer serves for any type of number that can hold it.
template <class Memory>
struct NamedArgument {
  NamedArgument(std::string its_name, Memory memory) : name(std::move(its_name)), value(memory) {}
  template <std::signed_integral Integer>
  NamedArgument(std::string its_name, Integer number)
      : name(std::move(its_name)), value(std::int64_t{number}) {}
  template <std::unsigned_integral Integer>
  NamedArgument(std::string its_name, Integer number)
      : name(std::move(its_name)), value(std::uint64_t{number}) {}
  template <std::floating_point Real>
  NamedArgument(std::string its_name, Real number)
      : name(std::move(its_name)), value(static_cast<double>(number)) {}

  std::string name;
  std::variant<Memory, std::int64_t, std::uint64_t, double> value;
};

}  // namespace fftsmith
