#pragma once

#include <functional>

// The library's one thread of its own. It lives only while it has jobs. A process that exits waits
// for the job in hand, since a driver's compiler does not survive the end of its static objects.
namespace fftsmith::background {

/// Does the job soon, or never if the process exits first. It must not throw.
void start(std::function<void()> job);

/// Does the job once nothing has been Busy for a while, and at the latest as the process exits.
/// It must not throw.
void owe(std::function<void()> job);

/// Keeps owed jobs from starting, since they would hold up the driver's compiler.
class Busy {
 public:
  Busy();
  ~Busy();
  Busy(const Busy&) = delete;
  Busy& operator=(const Busy&) = delete;
};

}  // namespace fftsmith::background
