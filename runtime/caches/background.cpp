#include "runtime/caches/background.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>
#include <utility>

#include "os/process.hpp"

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
    const std::lock_guard lock(mutex_);
    if (is_closed) return;
    (is_owed ? owed_ : wanted_).push_back(std::move(job));
    changed_.notify_all();
    if (is_running_) return;
    if (thread_.joinable()) thread_.join();
    thread_ = std::thread([this] { run(); });
    is_running_ = true;
    owner_ = os::process_id();
  }

  void note_use() { quiet_from_.store(Clock::now() + quiet_time, std::memory_order_relaxed); }

  void add_busy(int count) {
    const std::lock_guard lock(mutex_);
    busy_ += count;
    changed_.notify_all();
  }

  /// Waits for the job in hand, and leaves the process time to close before the next begins.
  void pause() {
    if (!can_be_waited_for()) return;
    std::unique_lock lock(mutex_);
    ++pausing_;
    changed_.wait(lock, [&] { return !is_working_; });
    --pausing_;
    paused_until_ = Clock::now() + quiet_time;
    changed_.notify_all();
  }

  /// Waits for the job in hand, and unless it is for good, for those that are owed.
  void drain(bool for_good) {
    if (for_good) is_closed = true;
    if (!can_be_waited_for()) return;
    std::deque<Job> unwanted;
    std::deque<Job> forgiven;
    std::unique_lock lock(mutex_);
    unwanted.swap(wanted_);
    if (for_good) forgiven.swap(owed_);
    ++draining_;
    changed_.notify_all();
    changed_.wait(lock, [&] { return !is_running_; });
    --draining_;
    if (thread_.joinable()) thread_.join();
  }

  std::atomic<bool> is_closed = false;

 private:
  /// The child of a fork has no such thread.
  [[nodiscard]] bool can_be_waited_for() const {
    return !os::exit_ends_threads_first && (owner_ == 0 || owner_ == os::process_id());
  }

  void run() {
    std::unique_lock lock(mutex_);
    while (!wanted_.empty() || !owed_.empty()) {
      const bool is_urgent = !wanted_.empty() || owed_.size() > most_owed;
      const Clock::time_point start =
          is_urgent ? paused_until_ : std::max(paused_until_, quiet_from_.load());
      if (draining_ == 0 && (pausing_ > 0 || (busy_ > 0 && !is_urgent))) {
        changed_.wait(lock);
      } else if (draining_ == 0 && Clock::now() < start) {
        changed_.wait_until(lock, start);
      } else {
        std::deque<Job>& jobs = wanted_.empty() ? owed_ : wanted_;
        Job job = std::move(jobs.front());
        jobs.pop_front();
        is_working_ = true;
        lock.unlock();
        std::exchange(job, nullptr)();
        lock.lock();
        is_working_ = false;
        changed_.notify_all();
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
  std::atomic<int> owner_ = 0;
  std::atomic<Clock::time_point> quiet_from_{};
  Clock::time_point paused_until_;
  int pausing_ = 0;
  int busy_ = 0;
  int draining_ = 0;
  bool is_running_ = false;
  bool is_working_ = false;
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

struct Pause {
  ~Pause() { worker().pause(); }
};

// A driver makes static objects at any time, and an exit ends them in no order that we could join.
// But first it ends the objects of its own thread. So the thread that loads the library drains the
// jobs as it ends, and any other that uses it pauses them.
[[maybe_unused]] const bool drains_first = [] {
  thread_local const Drain drain{false};
  return true;
}();

thread_local bool is_own_thread = false;

void add(Job job, bool is_owed) {
  static const Drain drain{true};
  worker().add(std::move(job), is_owed);
}

}  // namespace

void start(std::function<void()> job) { add(std::move(job), false); }

void owe(std::function<void()> job) {
  if (os::exit_ends_threads_first) return job();
  add(std::move(job), true);
}

bool is_closed() { return worker().is_closed; }

void note_use() {
  if (!is_own_thread) {
    thread_local const Pause pause;
  }
  worker().note_use();
}

void mark_own_thread() { is_own_thread = true; }

Busy::Busy() { worker().add_busy(1); }

Busy::~Busy() {
  note_use();
  worker().add_busy(-1);
}

}  // namespace fftsmith::background
