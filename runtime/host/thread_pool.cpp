#include "runtime/host/thread_pool.hpp"

#include <algorithm>

namespace fftsmith::host {

ThreadPool::~ThreadPool() {
  {
    const std::lock_guard lock(mutex_);
    is_ending_ = true;
  }
  offered_.notify_all();
  for (std::thread& thread : threads_) thread.join();
}

void ThreadPool::run(std::size_t count, const std::function<void(std::size_t)>& task) {
  if (most_threads_ == 1) {
    for (std::size_t number = 0; number < count; ++number) task(number);
    return;
  }
  while (threads_.size() + 1 < std::min(count, most_threads_))
    threads_.emplace_back(&ThreadPool::serve, this);
  std::unique_lock lock(mutex_);
  task_ = &task;
  untaken_ = unfinished_ = count;
  offered_.notify_all();
  take_tasks(lock);
  finished_.wait(lock, [this] { return unfinished_ == 0; });
}

void ThreadPool::serve() {
  std::unique_lock lock(mutex_);
  while (!is_ending_) {
    take_tasks(lock);
    offered_.wait(lock, [this] { return untaken_ > 0 || is_ending_; });
  }
}

void ThreadPool::take_tasks(std::unique_lock<std::mutex>& lock) {
  while (untaken_ > 0) {
    const std::size_t number = --untaken_;
    lock.unlock();
    (*task_)(number);
    lock.lock();
    if (--unfinished_ == 0) finished_.notify_one();
  }
}

}  // namespace fftsmith::host
