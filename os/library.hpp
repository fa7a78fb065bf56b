#pragma once

namespace fftsmith::os {

/// A shared library that the machine need not have. Once loaded, it stays.
class Library {
 public:
  explicit Library(const char* file);

  explicit operator bool() const { return handle_ != nullptr; }
  /// Null if the library or the function is missing.
  template <class Function>
  [[nodiscard]] Function* find(const char* name) const {
    return reinterpret_cast<Function*>(address_of(name));
  }

 private:
  [[nodiscard]] void* address_of(const char* name) const;

  void* handle_;
};

}  // namespace fftsmith::os
