#pragma once

// The library never cuts a transformed axis, so a long STFT is cut along time here.

#include <functional>
#include <string_view>

#include "tools/command/files/stream.hpp"

namespace fftsmith::tools {

struct ResultSink {
  /// Called once the kernels are compiled.
  std::function<void()> open;
  /// Takes the result in C order, some whole frames or samples of one row at a time.
  std::function<void(std::string_view)> write;
};

/// Runs a short_time_job() in bounded memory.
void stream_short_time(const ArrayJob& job, ArrayReader& input, const Destination& destination,
                       const ResultSink& sink, Progress& progress);

}  // namespace fftsmith::tools
