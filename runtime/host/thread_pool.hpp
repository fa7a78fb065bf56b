#pragma once

#include <condition_variable>
#include <cstddef>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace fftsmith::host {

/// Threads that start when they are first needed, and end with the pool. For one caller at a time.
class ThreadPool {
 public:
  ThreadPool() = default;
  ~ThreadPool();
  ThreadPool(const ThreadPool&) = delete;
  ThreadPool& operator=(const ThreadPool&) = delete;

  /// Calls `task`, which must not throw, with each number below `count`, on up to so many threads:
  /// the caller's is one. Returns when all are done.
  void run(std::size_t count, std::size_t most_threads,
           const std::function<void(std::size_t)>& task);

 private:
  void serve();
  void take_tasks(std::unique_lock<std::mutex>& lock);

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
