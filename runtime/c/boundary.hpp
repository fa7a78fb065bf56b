#pragma once

// What every function of the C interface needs: its handles, checked arguments and error statuses.

#include <array>
#include <concepts>
#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "fftsmith/cuda.h"
#include "fftsmith/fftsmith.h"
#include "fftsmith/fftsmith.hpp"

struct fftsmith_transform : fftsmith::Transform {};
struct fftsmith_options : fftsmith::Options {};
struct fftsmith_plan : fftsmith::Plan {};
struct fftsmith_cuda_plan : fftsmith::cuda::Plan {};

namespace fftsmith::c {

/// Keeps the exception in flight as the thread's last error. What is exported here serves
/// fftsmith::mpi, and is no part of the interface.
FFTSMITH_EXPORT fftsmith_status record_failure() noexcept;

/// Runs the body of an exported function, which no exception may leave.
fftsmith_status guarded(const std::invocable auto& body) noexcept {
  try {
    body();
    return FFTSMITH_SUCCESS;
  } catch (...) {
    return record_failure();
  }
}

[[noreturn]] FFTSMITH_EXPORT void refuse(const std::string& message);
[[noreturn]] void refuse_enumerator(const char* type, int value);

/// What the argument called `name` points to.
template <class T>
T& pointee(T* pointer, const char* name) {
  if (pointer == nullptr) refuse(std::string(name) + " is NULL");
  return *pointer;
}

/// Gives the caller a new object, unless the argument called `name` has no place for it.
template <class T>
fftsmith_status hand_out(T** place, const char* name, const std::invocable auto& make) {
  return guarded([&] {
    T*& result = pointee(place, name);
    result = make();
  });
}

template <class T>
std::span<const T> to_span(std::size_t count, const T* values, const char* name) {
  if (count == 0) return {};
  return {&pointee(values, name), count};
}

template <class T, class Vector = std::vector<T>>
Vector to_vector(std::size_t count, const T* values, const char* name) {
  const auto span = to_span(count, values, name);
  return {span.begin(), span.end()};
}

/// The choice that an enumerator of the C header stands for, given in the header's order.
template <class T, std::size_t count>
T choose(int enumerator, const char* type, const std::array<T, count>& choices) {
  const auto index = static_cast<std::size_t>(enumerator);
  if (index >= count) refuse_enumerator(type, enumerator);
  return choices[index];
}

/// An enumeration of the C header has the order of its C++ twin, whose final value is `last`.
template <class Enum>
Enum to_enum(int enumerator, const char* type, Enum last) {
  if (enumerator < 0 || enumerator > static_cast<int>(last)) refuse_enumerator(type, enumerator);
  return static_cast<Enum>(enumerator);
}

/// Throws unless it is a role, and not yet among those `seen`, which it then joins.
void note_role(fftsmith_role role, unsigned& seen);

/// `Pointer` is the type that a buffer is known by.
template <class Pointer, class Named>
void add_arguments(std::size_t count, const fftsmith_argument* list, std::vector<Named>& named) {
  for (const fftsmith_argument& argument : to_span(count, list, "arguments")) {
    const char* const name = &pointee(argument.name, "an argument's name");
    named.push_back(
        choose(argument.kind, "fftsmith_argument_kind",
               std::array{Named(name, static_cast<Pointer>(const_cast<void*>(argument.buffer))),
                          Named(name, argument.integer), Named(name, argument.real)}));
  }
}

Direction to_direction(fftsmith_direction direction);
Precision to_precision(fftsmith_precision precision);
Placement to_placement(fftsmith_placement placement);

template <class Settings>
Settings or_defaults(const Settings* settings) {
  return settings != nullptr ? *settings : Settings{};
}

}  // namespace fftsmith::c
