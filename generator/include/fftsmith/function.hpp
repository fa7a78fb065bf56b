#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "fftsmith/export.hpp"
#include "fftsmith/options.hpp"
#include "fftsmith/transform.hpp"

namespace fftsmith {

/// Who calls a device function, and where the values lie. `in` and `out` may be the same array.
enum class FunctionForm {
  /// A work-group, on local memory: `void name(__local const In* in, __local Out* out, work)`.
  local,
  /// A work-group whose item i holds the elements i, i + GROUP_SIZE and so on, in private arrays:
  /// `void name(const In* in, Out* out, work)`.
  held,
  /// One work-item, on private arrays of up to 64 points: `void name(const In* in, Out* out)`.
  item,
};

struct FunctionOptions {
  /// Of the function. Every other name in its source begins with it.
  std::string name = "fft";
  FunctionForm form = FunctionForm::local;
  /// By default the one that the cost model likes best, which a transform and its inverse share.
  std::optional<std::size_t> group_size{};
};

/// A transform as OpenCL C 1.2 for a user's kernel to call. The source states each of these numbers
/// as a macro: `name_GROUP_SIZE` and so on.
struct DeviceFunction {
  std::string source{};
  /// The work-items that must call it together, along dimension 0.
  std::size_t group_size = 1;
  /// Of `work`, an array of the precision's pairs in local memory.
  std::size_t local_bytes = 0;
  /// The elements of `in` and of `out`.
  std::size_t input_values = 0;
  std::size_t output_values = 0;
};

/// Plans for the profile named in `options`, or else for "gpu". The transform has only a shape, a
/// kind or kinds, a precision, a norm and scales; its direction is as for outline().
FFTSMITH_EXPORT DeviceFunction device_function(const Transform& transform,
                                               const FunctionOptions& function = {},
                                               const Options& options = {});

}  // namespace fftsmith
