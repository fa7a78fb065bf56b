#pragma once

#include <set>
#include <string>

#include "fftsmith/transform.hpp"

namespace fftsmith {

/// What the user's text may do to a kernel. Its comments and strings do nothing.
struct CallbackSource {
  explicit CallbackSource(const Callback& callback);

  /// Every identifier, and those of them that it defines as macros.
  std::set<std::string> names;
  std::set<std::string> macros;
  /// The program then depends on more than its text.
  bool includes_files = false;
  /// It may wait for the other work-items of its group.
  bool synchronizes = false;
};

}  // namespace fftsmith
