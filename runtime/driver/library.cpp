#include "runtime/driver/library.hpp"

#ifdef _WIN32
#include <windows.h>
#else
#include <dlfcn.h>
#endif

namespace fftsmith::driver {

#ifdef _WIN32
Library::Library(const char* file)
    : handle_(LoadLibraryExA(file, nullptr, LOAD_LIBRARY_SEARCH_SYSTEM32)) {}

void* Library::address_of(const char* name) const {
  return *this ? reinterpret_cast<void*>(GetProcAddress(static_cast<HMODULE>(handle_), name))
               : nullptr;
}
#else
Library::Library(const char* file) : handle_(dlopen(file, RTLD_NOW)) {}

void* Library::address_of(const char* name) const { return *this ? dlsym(handle_, name) : nullptr; }
#endif

}  // namespace fftsmith::driver
