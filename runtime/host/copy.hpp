#pragma once

#include <cstddef>

#include "runtime/host/strided.hpp"
#include "runtime/host/thread_pool.hpp"

namespace fftsmith::host {

/// A copy to the device and one from it run at once, and more threads would only wait for memory.
std::size_t most_threads();

/// Copies the elements of `shape` between two arrays, each given by its element 0, and leaves the
/// gaps alone. A large copy takes several threads, since one is slower than a GPU's bus.
void copy(ThreadPool& threads, const Shape& shape, const std::byte* from, const Strided& source,
          std::byte* to, const Strided& target);

}  // namespace fftsmith::host
