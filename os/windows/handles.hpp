#pragma once

#include <fcntl.h>
#include <io.h>
#include <windows.h>

#include <cerrno>
#include <memory>
#include <system_error>

#include "os/files.hpp"

namespace fftsmith::os {

struct HandleCloser {
  void operator()(HANDLE handle) const { CloseHandle(handle); }
};
using Handle = std::unique_ptr<void, HandleCloser>;

inline std::error_code last_error() {
  return {static_cast<int>(GetLastError()), std::system_category()};
}

/// Puts the cause of a failed call of Windows into errno.
inline std::nullptr_t failure() {
  const std::error_condition cause = last_error().default_error_condition();
  errno = cause.category() == std::generic_category() ? cause.value() : EIO;
  return nullptr;
}

inline HANDLE handle_of(std::FILE* file) {
  return reinterpret_cast<HANDLE>(_get_osfhandle(_fileno(file)));
}

/// The result owns the handle.
inline File file_of(HANDLE handle, const char* mode) {
  if (handle == INVALID_HANDLE_VALUE) return failure();
  return File(_fdopen(_open_osfhandle(reinterpret_cast<std::intptr_t>(handle), _O_BINARY), mode));
}

}  // namespace fftsmith::os
