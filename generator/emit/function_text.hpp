#pragma once

#include "fftsmith/function.hpp"
#include "generator/emit/launch.hpp"

namespace fftsmith {

/// What a device function is made of.
struct FunctionPlan {
  /// Of one member, from the input to the output.
  FusedKernel kernel;
  FunctionForm form;
  /// Of the form `held`: each item's first and last butterflies meet just the values that it holds.
  bool meets_held_values = false;
  /// Of each side in all.
  Int input_elements = 0;
  Int output_elements = 0;
};

DeviceFunction emit_function(FunctionPlan plan, const DeviceProfile& profile,
                             const std::string& name, const std::string& title);

}  // namespace fftsmith
