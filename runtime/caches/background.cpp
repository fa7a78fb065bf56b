#include "runtime/caches/background.hpp"

#include <unistd.h>

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>
#include <utility>

namespace fftsmith::background {
namespace {

using Clock = std::chrono::steady_clock;
using Job = std::function<void()>;

constexpr std::chrono::milliseconds quiet_time{1000};
/// Each holds a compiled program.
constexpr std::size_t most_owed = 128;

class Worker {
 public:
  void add(Job job, bool is_owed) {
    std::unique_lock lock(mutex_);
    if (is_closed_) {
      lock.unlock();
      if (is_owed) job();
      return;
    }
    (is_owed ? owed_ : wanted_).push_back(std::move(job));
    changed_.notify_all();
    if (is_running_) return;
    if (thread_.joinable()) thread_.join();
    thread_ = std::thread([this] { run(); });
    is_running_ = true;
    owner_ = getpid();
  }

  void add_busy(int count) {
    const std::lock_guard lock(mutex_);
    busy_ += count;
    quiet_from_ = Clock::now() + quiet_time;
    changed_.notify_all();
  }

  /// Waits for the job in hand and for those that are owed.
  void drain(bool for_good) {
    // The child of a fork has no such thread.
    if (owner_ != 0 && owner_ != getpid()) return;
    std::deque<Job> dropped;
    std::unique_lock lock(mutex_);
    is_closed_ = is_closed_ || for_good;
    dropped.swap(wanted_);
    ++draining_;
    changed_.notify_all();
    changed_.wait(lock, [&] { return !is_running_; });
    --draining_;
    if (thread_.joinable()) thread_.join();
  }

 private:
  void run() {
    std::unique_lock lock(mutex_);
    while (!wanted_.empty() || !owed_.empty()) {
      const bool is_due = !wanted_.empty() || draining_ > 0 || owed_.size() > most_owed;
      if (!is_due && busy_ > 0) {
        changed_.wait(lock);
      } else if (!is_due && Clock::now() < quiet_from_) {
        changed_.wait_until(lock, Clock::time_point(quiet_from_));
      } else {
        std::deque<Job>& jobs = wanted_.empty() ? owed_ : wanted_;
        Job job = std::move(jobs.front());
        jobs.pop_front();
        lock.unlock();
        std::exchange(job, nullptr)();
        lock.lock();
      }
    }
    is_running_ = false;
    changed_.notify_all();
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Job> wanted_;
  std::deque<Job> owed_;
  std::thread thread_;
  std::atomic<pid_t> owner_ = 0;
  Clock::time_point quiet_from_;
  int busy_ = 0;
  int draining_ = 0;
  bool is_running_ = false;
  bool is_closed_ = false;
};

Worker& worker() {
  // Never destroyed: other threads, and clients' destructors, may bake while the process exits.
  static auto* const instance = new Worker;
  return *instance;
}

struct Drain {
  bool for_good;
  ~Drain() { worker().drain(for_good); }
};

/// A thread's own objects end before any static object does, however late the driver made that. The
/// thread that loads the library is nearly always the one that exits.
[[maybe_unused]] const bool drains_first = [] {
  thread_local const Drain drain{false};
  return true;
}();

void add(Job job, bool is_owed) {
  // For an exit on another thread. A kernel has been compiled by now, so the compiler's static
  // objects are older than this one, and outlive it.
  static const Drain drain{true};
  worker().add(std::move(job), is_owed);
}

}  // namespace

void start(std::function<void()> job) { add(std::move(job), false); }

void owe(std::function<void()> job) { add(std::move(job), true); }

Busy::Busy() { worker().add_busy(1); }

Busy::~Busy() { worker().add_busy(-1); }

}  // namespace fftsmith::background
