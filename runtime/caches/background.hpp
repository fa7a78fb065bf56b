#pragma once

#include <functional>

// The library's one thread of its own. It lives only while it has jobs. A process that exits waits
// for the job in hand, since a driver's compiler does not survive the end of its static objects.
namespace fftsmith::background {

/// Does the job soon, or never if the process exits first. It must not throw.
void start(std::function<void()> job);

/// Does the job once the library has gone unused for a while, or as the main thread exits. On
/// Windows, where an exit would lose it, it is done at once. It must not throw.
void owe(std::function<void()> job);

/// Once the process is exiting, no driver's compiler may be called.
bool is_closed();

/// Puts off the owed jobs: on pocl, no kernel runs while one compiles.
void note_use();

/// Says that this thread is the library's own, and ends within a caller's call. Its end is then not
/// taken for that of the process, which would hold up the jobs.
void mark_own_thread();

/// A use that lasts.
class Busy {
 public:
  Busy();
  ~Busy();
  Busy(const Busy&) = delete;
  Busy& operator=(const Busy&) = delete;
};

}  // namespace fftsmith::background
