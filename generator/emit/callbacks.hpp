#pragma once

#include <set>
#include <string>

#include "generator/model/problem.hpp"

namespace fftsmith {

struct CallbackText {
  /// The user's source, with `fftsmith_load` and `fftsmith_store` as the ways into it.
  std::string text{};
  bool includes_files = false;
};

/// For the sides that a kernel loads and stores; empty without callbacks. It begins on
/// `first_line` of the program, and keeps clear of `own_names`, which the kernel defines after it.
CallbackText callback_text(const Side& loaded, const Side& stored, Precision precision,
                           const std::set<std::string>& own_names, Int first_line);

}  // namespace fftsmith
