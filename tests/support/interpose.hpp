#pragma once

#include <dlfcn.h>

namespace fftsmith::test {

/// The ICD loader's function `name`, which a test hides by defining `ours`.
template <class Function>
Function* loaders(Function* /*ours*/, const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

}  // namespace fftsmith::test
