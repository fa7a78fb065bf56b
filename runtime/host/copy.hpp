#pragma once

#include <cstddef>

#include "runtime/host/strided.hpp"
#include "runtime/host/thread_pool.hpp"

namespace fftsmith::host {

/// How many threads it pays to share so many bytes among.
std::size_t threads_for(std::size_t bytes);

/// Copies the elements of `shape` between two arrays, each given by its element 0, and leaves the
/// gaps alone. A large copy takes several threads, since one is slower than a GPU's bus.
void copy(ThreadPool& threads, const Shape& shape, const std::byte* from, const Strided& source,
          std::byte* to, const Strided& target);

}  // namespace fftsmith::host
