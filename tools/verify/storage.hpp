#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "tools/common/problem.hpp"

// Static libraries would let any part of a program reach the oracle that one part links.
#ifndef FFTSMITH_VERIFY
#error "The oracle is only for checking results, in targets that link fftsmith_verify"
#endif

namespace fftsmith::verify {

// The storage types, worked out on the host. A stored scalar is the low bytes of a `Bits`.

using Bits = std::uint64_t;

using tools::scalar_of;
double epsilon_of(Precision precision);
std::size_t scalar_bytes(Scalar type);
bool is_floating(Scalar type);
bool is_unsigned(Scalar type);
/// The greatest finite number of the type.
long double greatest(Scalar type);

/// A scalar in memory, whose place counts scalars of its type.
struct Cell {
  Scalar type;
  std::size_t place;
};

Bits load(std::span<const std::byte> memory, Cell cell);
void store(std::span<std::byte> memory, Cell cell, Bits bits);

/// The number that a scalar holds, exactly.
long double number_in(Scalar type, Bits bits);
/// A scalar made from random bits: a float between -1 and 1, or else any value of the type.
Bits random_scalar(Scalar type, std::uint64_t random);
/// What to leave where nothing should be read: a NaN if the type has one, differing by `place`.
Bits poison(Scalar type, std::size_t place);

struct Interval {
  long double low = 0;
  long double high = 0;
};

/// The numbers that become this scalar when they are stored: rounded to the nearest. An integer
/// saturates, and a conversion `truncates` to it. Not for booleans.
Interval numbers_stored_as(Scalar type, Bits bits, bool truncates);

}  // namespace fftsmith::verify
