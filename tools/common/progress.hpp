#pragma once

#include <chrono>
#include <cstddef>
#include <future>
#include <mutex>
#include <string>
#include <string_view>

namespace fftsmith::tools {

/// A status line with a running clock on standard error. It shows only on a terminal, and only once
/// the work has taken half a second. Any thread may use it; destruction erases it.
class Progress {
 public:
  Progress();
  ~Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;

  /// Says what is being done now.
  void show(std::string status);
  /// The same, with a count: "[3/40] status".
  void show(std::size_t done, std::size_t total, std::string_view status);
  /// Erases the line until the next show(), so that other output can be printed.
  void clear();
  /// Does so, and prints to standard output at once, so that the text outlives a driver's crash.
  void print(std::string_view text);

 private:
  void tick();

  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::mutex mutex_;
  std::string status_;
  bool drawn_ = false;
  std::promise<void> end_;
  std::future<void> ended_ = end_.get_future();
  /// Last, since its destruction waits for the thread.
  std::future<void> ticker_;
};

}  // namespace fftsmith::tools
