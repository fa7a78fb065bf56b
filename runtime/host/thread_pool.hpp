#pragma once

#include <condition_variable>
#include <cstddef>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace fftsmith::host {

/// Threads that start when they are first needed, and end with the pool. It is for one caller at a
/// time, unless it has only the caller's thread.
class ThreadPool {
 public:
  /// The caller's is one of them.
  explicit ThreadPool(std::size_t most_threads) : most_threads_(most_threads) {}
  ~ThreadPool();
  ThreadPool(const ThreadPool&) = delete;
  ThreadPool& operator=(const ThreadPool&) = delete;

  /// Calls `task`, which must not throw, with each number below `count`. Returns when all are done.
  void run(std::size_t count, const std::function<void(std::size_t)>& task);

 private:
  void serve();
  void take_tasks(std::unique_lock<std::mutex>& lock);

  std::size_t most_threads_;
  std::mutex mutex_;
  std::condition_variable offered_;
  std::condition_variable finished_;
  const std::function<void(std::size_t)>* task_ = nullptr;
  std::size_t untaken_ = 0;
  std::size_t unfinished_ = 0;
  bool is_ending_ = false;
  std::vector<std::thread> threads_;
};

}  // namespace fftsmith::host
