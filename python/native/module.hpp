#pragma once

#include "python/native/casters.hpp"
#include "python/native/work.hpp"

namespace fftsmith::python {

// In the order in which they need each other's types.
void bind_descriptions(nb::module_& module);
void bind_devices(nb::module_& module);
void bind_plans(nb::module_& module);
void bind_cuda(nb::module_& module);
void bind_advisor(nb::module_& module);

}  // namespace fftsmith::python
