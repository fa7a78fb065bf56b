#pragma once

// Errors are std::system_error.

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "os/files.hpp"

namespace fftsmith::os {

/// Whether an exit ends the other threads, wherever they are, before a library's destructors run.
#ifdef _WIN32
inline constexpr bool exit_ends_threads_first = true;
#else
inline constexpr bool exit_ends_threads_first = false;
#endif

int process_id();
/// Of the environment; empty if it is not set.
inline std::string variable(const char* name) {
  const char* const value = std::getenv(name);
  return value == nullptr ? "" : value;
}
/// An empty value removes the variable.
void set_variable(const char* name, const std::string& value);
/// The file of this program, whatever links led to it.
std::filesystem::path own_program();

/// Has `handler` called on each signal that would end the process, but for SIGABRT. It leaves alone
/// what is ignored, as under nohup, or has a handler already.
void catch_fatal_signals(void (*handler)(int));

/// Runs a program in this one's place. `arguments` leaves out its name.
[[noreturn]] void become(const std::filesystem::path& program,
                         const std::vector<std::string>& arguments);

/// A process whose standard output this one reads. It calls end_with_parent(), and then outlives
/// neither this object nor this process.
class Child {
 public:
  Child(const std::filesystem::path& program, const std::vector<std::string>& arguments);

  [[nodiscard]] std::FILE* output() const { return output_.get(); }
  /// Its exit status, or a negative number if it crashed or was killed. To be called once.
  [[nodiscard]] int wait() const;

 private:
  /// On Windows, the job object that ends the process as it closes.
  std::shared_ptr<void> lifeline_;
  File output_;
  std::intptr_t process_ = 0;
};

void end_with_parent();

}  // namespace fftsmith::os
