#include "runtime/plan/named_arguments.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <utility>

#include "generator/emit/casts.hpp"
#include "generator/model/fail.hpp"
#include "generator/model/scalar.hpp"

namespace fftsmith {
namespace {

using Given = NamedArgument<Borrowed<cl_mem>>;

std::array<std::byte, 8> bytes_of(auto value) {
  std::array<std::byte, 8> bytes{};
  std::memcpy(bytes.data(), &value, sizeof value);  // NOLINT(bugprone-sizeof-expression)
  return bytes;
}

template <class Wanted>
auto converted(const Given& given, Scalar type) {
  return std::visit(
      [&]<class Value>(Value value) -> std::array<std::byte, 8> {
        if constexpr (std::is_class_v<Value>) {
          fail(ErrorCode::invalid_argument,
               "the argument {} is a buffer, but the callback takes a {}", given.name,
               memory_type(type));
        } else {
          bool is_held = std::is_floating_point_v<Wanted>;
          if constexpr (std::is_integral_v<Wanted> && std::is_integral_v<Value>)
            is_held = std::in_range<Wanted>(value);
          if constexpr (std::is_same_v<Wanted, float> && std::is_same_v<Value, double>)
            is_held = !std::isfinite(value) || std::abs(value) <= std::numeric_limits<float>::max();
          if (!is_held) {
            fail(ErrorCode::invalid_argument,
                 "the argument {} is the {} {}, which the callback's {} cannot hold", given.name,
                 std::is_integral_v<Value> ? "integer" : "real number", value, memory_type(type));
          }
          return bytes_of(static_cast<Wanted>(value));
        }
      },
      given.value);
}

auto number_of(const Given& given, Scalar type) {
  if (type == Scalar::int32) return converted<std::int32_t>(given, type);
  if (type == Scalar::uint32) return converted<std::uint32_t>(given, type);
  if (type == Scalar::int64) return converted<std::int64_t>(given, type);
  if (type == Scalar::uint64) return converted<std::uint64_t>(given, type);
  return type == Scalar::float32 ? converted<float>(given, type) : converted<double>(given, type);
}

auto buffer_of(const Given& given, const driver::Queue& queue) {
  const auto* memory = std::get_if<Borrowed<cl_mem>>(&given.value);
  if (memory == nullptr || memory->get() == nullptr) {
    fail(ErrorCode::invalid_argument, "the argument {} is {}, but the callback takes a buffer",
         given.name, memory == nullptr ? "a number" : "null");
  }
  std::ignore = queue.inspect(given.name.c_str(), memory->get());
  return bytes_of(memory->get());
}

}  // namespace

NamedArguments::NamedArguments(const Program& program, const driver::Queue& queue,
                               const Buffers& buffers) {
  for (const Given& given : buffers.arguments) {
    if (std::ranges::count(program.parameters, given.name, &CallbackParameter::name) == 0)
      fail(ErrorCode::invalid_argument,
           "the argument {:?} is given, but no callback has such a parameter", given.name);
    if (std::ranges::count(buffers.arguments, given.name, &Given::name) > 1)
      fail(ErrorCode::invalid_argument, "the argument {} is given twice", given.name);
  }
  for (const auto& [name, type] : program.parameters) {
    const auto given = std::ranges::find(buffers.arguments, name, &Given::name);
    if (given == buffers.arguments.end()) {
      fail(ErrorCode::invalid_argument, "the argument {} is missing; a callback takes it as a {}",
           name, type ? memory_type(*type) : "buffer");
    }
    values_.emplace_back(name, type ? number_of(*given, *type) : buffer_of(*given, queue));
  }
}

void NamedArguments::set(driver::Kernel& kernel, std::size_t index,
                         const CallbackParameter& parameter) const {
  const auto found =
      std::ranges::find(values_, parameter.name, &decltype(values_)::value_type::first);
  alignas(8) const Bytes bytes = found == values_.end() ? Bytes{} : found->second;
  kernel.set_bytes(index, bytes.data(),
                   parameter.type ? as_size(scalar_bytes(*parameter.type)) : sizeof(cl_mem));
}

}  // namespace fftsmith
