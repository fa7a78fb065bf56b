#pragma once

#include <cstddef>

#include "fftsmith/untyped.hpp"
#include "tools/command/files/array_job.hpp"
#include "tools/command/files/array_writer.hpp"
#include "tools/common/progress.hpp"

namespace fftsmith::tools {

/// Runs the library's stream for a job, and words its refusals for the command.
void run_stream(const ArrayJob& job, const Transform& transform, const Destination& destination,
                std::size_t piece_bytes, const HostStream& ends, Progress& progress);

/// Runs a job from file to file, a piece at a time, or in sweeps if no piece fits. A convolution
/// needs `filter`, of the input's rank.
void stream(ArrayJob job, ArrayReader& input, const Destination& destination,
            ArrayReader* filter = nullptr);

}  // namespace fftsmith::tools
