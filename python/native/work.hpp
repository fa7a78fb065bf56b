#pragma once

// What surrounds a call into the library: the GIL, Ctrl-C, and the dangers of a fork and an exit.

#include <memory>
#include <utility>

#include "python/native/casters.hpp"

namespace fftsmith::python {

/// To be called in the child of a fork.
void note_fork();
/// A driver's threads do not survive a fork, so a child that called it would wait for ever.
bool has_lost_driver();
/// To be called once Python has ended. Daemon threads must leave the driver before that ends too.
void wait_for_calls();

/// Releases the GIL while it lives. Unlike nanobind's guard, it does not abort the process if
/// Python ends meanwhile.
class LibraryCall {
 public:
  LibraryCall();
  ~LibraryCall();
  LibraryCall(const LibraryCall&) = delete;
  LibraryCall& operator=(const LibraryCall&) = delete;
};

/// The same, for a call that touches plans. It throws if the driver is lost.
class PlansCall : LibraryCall {
 public:
  PlansCall();
};

/// The same, for a call that may start the driver.
class DriverCall : PlansCall {
 public:
  DriverCall();
};

using Unlocked = nb::call_guard<LibraryCall>;
using OnPlans = nb::call_guard<PlansCall>;
using OnDriver = nb::call_guard<DriverCall>;

/// Lets a signal's exception end a measurement, which must run within a LibraryCall.
Options interruptible(Options options);

/// A plan for Python to own. Its end calls the driver, so it is never ended once that is lost.
template <class AnyPlan>
std::shared_ptr<AnyPlan> shared(AnyPlan plan) {
  return {new AnyPlan(std::move(plan)), [](const AnyPlan* ending) {
            if (!has_lost_driver()) delete ending;
          }};
}

}  // namespace fftsmith::python
