#include "python/native/work.hpp"

#include <atomic>

namespace fftsmith::python {
namespace {

std::atomic<bool> has_started_driver = false;
std::atomic<bool> is_driver_lost = false;

}  // namespace

void note_fork() { is_driver_lost = has_started_driver.load(); }

bool has_lost_driver() { return is_driver_lost; }

PlansCall::PlansCall() {
  if (!is_driver_lost) return;
  throw Error(ErrorCode::opencl_failed,
              "this process was forked after its parent had used OpenCL, which does not survive a "
              "fork; start workers with multiprocessing.get_context(\"spawn\")");
}

DriverCall::DriverCall() { has_started_driver = true; }

Options interruptible(Options options) {
  options.progress = [told = std::move(options.progress)](double share) {
    const nb::gil_scoped_acquire locked;
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
    if (told) told(share);
  };
  return options;
}

}  // namespace fftsmith::python
