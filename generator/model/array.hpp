#pragma once

#include <vector>

#include "generator/model/problem.hpp"

namespace fftsmith {

/// One side of a transform with its defaults filled in. Dimension 0 is the batch.
struct Array {
  Format format = Format::interleaved;
  Scalar type = Scalar::float32;
  /// The elements that are read or written.
  std::vector<Int> lengths{};
  /// The array's own lengths, which a cropped input exceeds `lengths` by.
  std::vector<Int> shape{};
  std::vector<Int> strides{};
  /// Of one element in one buffer.
  Int element_bytes = 0;
  /// The least and the greatest element index.
  Int lowest = 0;
  Int highest = 0;

  /// From element 0 to the end of the highest.
  [[nodiscard]] Int end_byte() const { return (highest + 1) * element_bytes; }
  /// Its first members, or with more of them.
  [[nodiscard]] Array with_batch(Int batch) const;
  bool operator==(const Array&) const = default;
};

/// Whether two elements of the array are the same memory.
bool overlaps_itself(const Array& array);

/// Whether the arrays may share memory when element 0 of `b` lies `shift` bytes after that of `a`.
/// Exact if they have one layout; otherwise only arrays apart or plainly interleaved are cleared.
bool may_overlap(const Array& a, const Array& b, Int shift);

}  // namespace fftsmith
