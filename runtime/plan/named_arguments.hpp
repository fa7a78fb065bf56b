#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "runtime/plan/state.hpp"

namespace fftsmith {

/// An enqueue's arguments for the callbacks, as their parameters' types.
class NamedArguments {
 public:
  /// All zeros, for a launch that does nothing.
  NamedArguments() = default;
  /// Throws ErrorCode::invalid_argument for one that is missing, mistyped, unknown or repeated.
  NamedArguments(const Program& program, const driver::Queue& queue, const Buffers& buffers);

  void set(driver::Kernel& kernel, std::size_t index, const CallbackParameter& parameter) const;

 private:
  using Bytes = std::array<std::byte, 8>;

  std::vector<std::pair<std::string_view, Bytes>> values_;
};

}  // namespace fftsmith
