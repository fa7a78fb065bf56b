#pragma once

#include <cstddef>
#include <vector>

#include "tools/bench/library.hpp"
#include "tools/bench/results.hpp"
#include "tools/bench/signal.hpp"

namespace fftsmith::bench {

/// Plans, verifies and times one problem with every library. The libraries take turns at their
/// timed groups, so that a busy host or a change of clocks touches all of them alike.
Row measure(const Problem& problem, const std::vector<Library>& libraries, Signal& signal,
            std::size_t groups);

}  // namespace fftsmith::bench
