#pragma once

#include <string>

#include "generator/emit/body.hpp"

namespace fftsmith {

/// The passes over a vector of lines ask for the memory that the next group will meet, a piece at a
/// time, so that it arrives while they run.
class Prefetch {
 public:
  /// Writes what it needs ahead of so many passes, inside a vector_loop().
  Prefetch(Body& body, Int passes);

  /// The statement for each butterfly of the next pass, which has so many. It may be empty.
  std::string for_each_of(Int butterflies);

 private:
  /// Begins `past` elements after the start of a line.
  void start(const std::string& group, const char* line, const std::string& past, Int step,
             Int pieces);

  Body& body_;
  /// The input; or the output, for a part of a fused kernel that meets no other memory.
  Memory& memory_;
  std::string statement_;
  /// Those that are yet to come.
  Int passes_;
  Int pieces_ = 0;
};

}  // namespace fftsmith
