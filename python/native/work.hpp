#pragma once

// What surrounds a call into the library: the GIL, Ctrl-C, and the danger of a fork.

#include <memory>
#include <utility>

#include "python/native/casters.hpp"

namespace fftsmith::python {

/// To be called in the child of a fork.
void note_fork();
/// A driver's threads do not survive a fork, so a child that called it would wait for ever.
bool has_lost_driver();

/// Throws if the driver is lost, and otherwise releases the GIL while it lives.
class PlansCall {
 public:
  PlansCall();

 private:
  nb::gil_scoped_release unlocked_;
};

/// The same, for a call that may start the driver.
class DriverCall : PlansCall {
 public:
  DriverCall();
};

using Unlocked = nb::call_guard<nb::gil_scoped_release>;
using OnPlans = nb::call_guard<PlansCall>;
using OnDriver = nb::call_guard<DriverCall>;

/// Lets a signal's exception end a measurement. It needs no GIL.
Options interruptible(Options options);

/// A plan for Python to own. Its end calls the driver, so it is never ended once that is lost.
template <class AnyPlan>
std::shared_ptr<AnyPlan> shared(AnyPlan plan) {
  return {new AnyPlan(std::move(plan)), [](const AnyPlan* ending) {
            if (!has_lost_driver()) delete ending;
          }};
}

}  // namespace fftsmith::python
