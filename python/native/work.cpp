#include "python/native/work.hpp"

#include <atomic>
#include <chrono>
#include <thread>

namespace fftsmith::python {
namespace {

std::atomic<bool> has_started_driver = false;
std::atomic<bool> is_driver_lost = false;
/// The threads that are in the library.
std::atomic<int> calls = 0;
thread_local PyThreadState* released = nullptr;

void leave_python() {
  ++calls;
  released = PyEval_SaveThread();
}

/// Before 3.14, a Python that has ended unwinds the thread from here, and the first destructor on
/// its way would abort the process. So the thread stays here, as it does in later releases.
[[gnu::noinline]] void enter_python() {
  struct Trap {
    bool is_set = true;
    ~Trap() {
      while (is_set) std::this_thread::sleep_for(std::chrono::hours(1));
    }
  } trap;
  if (--calls == 0) calls.notify_all();
  PyEval_RestoreThread(released);
  trap.is_set = false;
}

/// Holds the GIL in the middle of a LibraryCall.
struct Interlude {
  Interlude() { enter_python(); }
  ~Interlude() { leave_python(); }
};

}  // namespace

void note_fork() {
  is_driver_lost = has_started_driver.load();
  calls = 0;
}

bool has_lost_driver() { return is_driver_lost; }

void wait_for_calls() {
  for (int count = calls; count > 0; count = calls) calls.wait(count);
}

LibraryCall::LibraryCall() { leave_python(); }

LibraryCall::~LibraryCall() { enter_python(); }

PlansCall::PlansCall() {
  if (!is_driver_lost) return;
  throw Error(ErrorCode::opencl_failed,
              "this process was forked after its parent had used OpenCL, which does not survive a "
              "fork; start workers with multiprocessing.get_context(\"spawn\")");
}

DriverCall::DriverCall() { has_started_driver = true; }

Options interruptible(Options options) {
  options.progress = [told = std::move(options.progress)](double share) {
    const Interlude interlude;
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
    if (told) told(share);
  };
  return options;
}

}  // namespace fftsmith::python
