#pragma once

// Between a job on files and the library's stream.

#include <string>

#include "fftsmith/devices.hpp"
#include "fftsmith/untyped.hpp"
#include "tools/command/files/array_job.hpp"

namespace fftsmith::tools {

/// The job's transform, in the order of its file. It may have a last axis more than the arrays: for
/// the parts of complex values, or to stand for a 0-d array.
Transform streamed_transform(const ArrayJob& job, const ArrayLayout& file);

/// Where a piece of that transform lies in the job's array, and in memory.
Box box_of(const HostPiece& piece, const ArrayJob& job);
ArrayLayout layout_of(const HostPiece& piece, const ArrayJob& job, const ElementType& type);

/// Why the job does not fit, and a --max-memory that would do, if any would.
std::string explain_refusal(const PieceTooLarge& refusal, const ArrayJob& job,
                            const DeviceInfo& device, std::size_t max_bytes);

}  // namespace fftsmith::tools
