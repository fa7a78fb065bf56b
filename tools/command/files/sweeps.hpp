#pragma once

#include "tools/command/files/array_job.hpp"
#include "tools/command/files/array_writer.hpp"

namespace fftsmith::tools {

/// Runs a transform that is larger than the device, between mapped files where it can. Returns
/// false, with nothing done, if sweeps do not fit either. Otherwise `file` is left to be committed.
bool run_in_sweeps(ArrayJob job, ArrayReader& input, const Destination& destination,
                   ArrayWriter& file, Progress& progress);

}  // namespace fftsmith::tools
