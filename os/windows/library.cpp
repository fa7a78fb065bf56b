#include "os/library.hpp"

#include <windows.h>

namespace fftsmith::os {

Library::Library(const char* file)
    : handle_(LoadLibraryExA(file, nullptr, LOAD_LIBRARY_SEARCH_SYSTEM32)) {}

void* Library::address_of(const char* name) const {
  return *this ? reinterpret_cast<void*>(GetProcAddress(static_cast<HMODULE>(handle_), name))
               : nullptr;
}

}  // namespace fftsmith::os
