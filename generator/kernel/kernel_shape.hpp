#pragma once

#include <compare>
#include <optional>
#include <vector>

#include "generator/model/problem.hpp"

namespace fftsmith {

/// The unit in which a GPU reads and writes its memory.
constexpr Int sector_bytes = 32;

/// How a kernel meets global memory on one side.
struct Access {
  enum class Pattern {
    /// The elements along one of the kernel's axes are neighbours.
    along,
    /// The same elements of successive lines are neighbours.
    across,
    scattered,
  };
  Pattern pattern = Pattern::scattered;
  /// Along which axis.
  std::size_t axis = 0;
  /// The number of neighbours in a row.
  Int run = 1;
  Int element_bytes = 8;
  /// Along: one line's run continues into the next line's.
  bool lines_adjoin = false;
  /// Runs begin on a memory sector.
  bool aligned = true;
  /// Across: the elements of a column lie so that a CPU's second cache puts them in one set.
  bool shares_cache_set = false;
  /// No link depends on positions and there is no callback, so whole vectors can move at once.
  bool uniform = true;
  /// See Side::alias.
  bool has_alias = false;
  /// The bytes really moved, as a share of the unpadded line's at the precision's own type.
  /// It is rounded up to a multiple of 1 / 16, so that like kernels share a tuning record.
  double traffic = 1;

  [[nodiscard]] bool is_on_chip() const { return traffic == 0; }
  auto operator<=>(const Access&) const = default;
};

/// All that the choice of a kernel depends on.
struct KernelShape {
  Precision precision = Precision::float32;
  std::vector<Int> lengths{};
  bool real = false;
  bool mirrored = false;
  bool convolves = false;
  bool twiddled = false;
  Int lines = 1;
  Access in{};
  Access out{};
  /// The local memory of callbacks, and of an enclosing kernel.
  Int reserved_bytes = 0;
  /// See Side::synchronizes.
  bool has_lone_item = false;
  /// See Problem::shared.
  std::optional<Needs> shared{};

  [[nodiscard]] const Access& side(bool is_in) const { return is_in ? in : out; }
  /// As Port::is_in, and the reverse.
  [[nodiscard]] bool loads_in() const { return !mirrored; }
  [[nodiscard]] bool stores(bool is_in) const { return is_in != loads_in(); }
  /// It is a part of a FusedKernel.
  [[nodiscard]] bool is_fused() const { return in.is_on_chip() || out.is_on_chip(); }
  [[nodiscard]] bool has_columns() const {
    return in.pattern == Access::Pattern::across || out.pattern == Access::Pattern::across;
  }
  [[nodiscard]] bool has_half_spectrum() const { return real && !convolves; }
  auto operator<=>(const KernelShape&) const = default;
};

/// The local memory that a problem's callbacks ask for.
Int callback_local_bytes(const Problem& problem);

/// The problem's loops must be tidy.
KernelShape shape_of(const Problem& problem);

}  // namespace fftsmith
