#pragma once

#include "generator/emit/launch.hpp"

// The general kernel has one text for all problems. Its job says which, in a buffer.
namespace fftsmith {

Launch launch_of(const GeneralKernel& step, const DeviceProfile& profile, const Heading& heading);

/// The ways in which its butterflies can round their constants; see dithered().
constexpr int general_dithers = 4;

/// The arguments that describe a step.
struct JobTables {
  /// The `job_t` of general_job.cl.
  Table job;
  /// All that the job refers to.
  Table tables;
};

JobTables job_of(const GeneralKernel& step);

}  // namespace fftsmith
