#pragma once

#include "generator/plan/planner.hpp"

namespace fftsmith {

/// The general kernel of a device. It has no elements if local memory is too small for it.
GeneralBuild general_build(Precision precision, const DeviceProfile& profile, bool wants_compact);

/// The problem, whose loops are tidy, as one launch of the general kernel.
Attempt general_kernel(const Planner& planner, const GeneralBuild& build, Problem problem,
                       const KernelShape& shape);

/// The steps that compute a chirp filter's spectrum, divided by its size, in its natural order.
/// They read the number 1 from the input.
Solution chirp_spectrum_steps(const ChirpSpectrum& spectrum, const DeviceProfile& profile);

/// The same steps, each with a kernel of its own where one fits. Scratch and spectra stay as they
/// are.
Solution specialised(Solution solution, const DeviceProfile& profile);

}  // namespace fftsmith
