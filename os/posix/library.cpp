#include "os/library.hpp"

#include <dlfcn.h>

namespace fftsmith::os {

Library::Library(const char* file) : handle_(dlopen(file, RTLD_NOW)) {}

void* Library::address_of(const char* name) const { return *this ? dlsym(handle_, name) : nullptr; }

}  // namespace fftsmith::os
