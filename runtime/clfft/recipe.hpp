#pragma once

#include <array>
#include <optional>
#include <string>

#include "fftsmith/plan.hpp"
#include "settings.hpp"

namespace fftsmith::clfft {

/// Everything that a native plan depends on.
struct Recipe {
  cl_context context = nullptr;
  cl_device_id device = nullptr;
  Settings settings{};
  /// By clfftCallbackType.
  std::array<std::optional<Callback>, 2> callbacks{};
  /// Prefers a plan that needs no temporary buffer.
  bool avoid_scratch = false;

  /// If so, equal recipes may yet give different plans.
  [[nodiscard]] bool may_include_files() const;
  bool operator==(const Recipe&) const = default;
};

/// Compiles a plan that takes its scratch at each enqueue, so that many handles can share it.
Plan compile(const Recipe& recipe, const std::string& cache_directory);

}  // namespace fftsmith::clfft
