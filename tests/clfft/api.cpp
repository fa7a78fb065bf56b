#include "tests/clfft/api.hpp"

#include <dlfcn.h>

#include <stdexcept>

namespace {

void* found(void* address) {
  if (address == nullptr) throw std::runtime_error(dlerror());
  return address;
}

}  // namespace

Api load_api(const char* path) {
  void* library = found(dlopen(path, RTLD_NOW | RTLD_LOCAL));
  Api api;
#define CLFFT_LOAD(name) \
  api.name = reinterpret_cast<decltype(api.name)>(found(dlsym(library, "clfft" #name)));
  CLFFT_FUNCTIONS(CLFFT_LOAD)
#undef CLFFT_LOAD
  return api;
}

const Api& drop_in() {
  static const Api api = load_api(DROP_IN_LIBRARY);
  return api;
}
