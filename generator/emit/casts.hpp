#pragma once

#include <string>

#include "generator/emit/helpers.hpp"
#include "generator/model/scalar.hpp"

namespace fftsmith {

/// The OpenCL C type that holds a scalar in a buffer, or `width` of them. The 16-bit floats are
/// held as their bits, so that no device needs cl_khr_fp16.
std::string memory_type(Scalar type, int width = 1);

/// The part of a bias to apply in integers, where a float would lose the stored number's last
/// digits.
double integer_bias(Scalar type, double bias);

/// An expression of memory_type(to, width) for one of memory_type(from, width), by the rules of
/// docs/conversion.md. It is evaluated once. `bias` is the integer_bias() of the one type that is
/// unsigned, where the other is a float.
std::string converted(Scalar from, Scalar to, int width, const std::string& expression,
                      Helpers& helpers, double bias = 0);
/// The same for one number, and a bias that is an expression.
std::string converted(Scalar from, Scalar to, const std::string& expression, Helpers& helpers,
                      const std::string& bias);

/// An expression of `width` floats, each rounded to the nearest whole number, or on a tie the even.
std::string rounded(Scalar type, int width, const std::string& expression, Helpers& helpers);

}  // namespace fftsmith
