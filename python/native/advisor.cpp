// The devices, and what the library can say of them before a bake.

#include "python/native/module.hpp"
#include "python/native/record.hpp"
#include "runtime/host/recent_plans.hpp"

namespace fftsmith::python {
namespace {

using namespace nb::literals;

void bind_records(nb::module_& module) {
  {
    using Record = SizeSearch;
    bind_argument(module, "SizeSearch", "The sizes to consider.", FFTSMITH_FIELD(count),
                  FFTSMITH_FIELD(max_growth_percent), FFTSMITH_FIELD(crop), FFTSMITH_FIELD(square),
                  FFTSMITH_FIELD(allow_transpose), FFTSMITH_FIELD(max_memory_bytes));
  }
  {
    using Record = VariantSearch;
    bind_argument(module, "VariantSearch", "The variants to time. None takes both values.",
                  FFTSMITH_FIELD(precision), FFTSMITH_FIELD(real), FFTSMITH_FIELD(direction),
                  FFTSMITH_FIELD(placement), FFTSMITH_FIELD(batch));
  }
  {
    using Record = Advice::Timing;
    bind_result(module, "Timing", "A bake, and each transform of the batch.",
                FFTSMITH_FIELD(bake_seconds), FFTSMITH_FIELD(seconds));
  }
  {
    using Record = Advice;
    bind_result(module, "Advice", "A transform and what it costs.", FFTSMITH_FIELD(transform),
                FFTSMITH_FIELD(direction), FFTSMITH_FIELD(kernels), FFTSMITH_FIELD(scratch_bytes),
                FFTSMITH_FIELD(memory_bytes), FFTSMITH_FIELD(estimated_speedup),
                FFTSMITH_FIELD(max_batch), FFTSMITH_FIELD(timing));
  }
}

}  // namespace

void bind_devices(nb::module_& module) {
  using Record = DeviceInfo;
  bind_result(module, "Device", "An OpenCL device.", FFTSMITH_FIELD(index), FFTSMITH_FIELD(type),
              FFTSMITH_FIELD(name), FFTSMITH_FIELD(platform), FFTSMITH_FIELD(driver),
              FFTSMITH_FIELD(compute_units), FFTSMITH_FIELD(memory_bytes),
              FFTSMITH_FIELD(max_buffer_bytes), FFTSMITH_FIELD(local_bytes),
              FFTSMITH_FIELD(max_group_size), FFTSMITH_FIELD(has_double),
              FFTSMITH_FIELD(shares_host_memory))
      .def(
          "__eq__",
          [](const Record& self, nb::handle other) {
            return nb::isinstance<Record>(other) && self.id == nb::cast<const Record&>(other).id;
          },
          nb::arg().none())
      .def("__hash__", [](const Record& self) { return self.index; });
  module.def("devices", &list_devices, OnDriver(), "The devices of every OpenCL platform.");
  module.def(
      "choose_device", [](const std::string& choice) { return choose_device(choice); }, "choice"_a,
      OnDriver());
}

void bind_advisor(nb::module_& module) {
  bind_records(module);
  module.def("next_fast_length", &next_fast_length, "length"_a,
             "The least length from this one on with no prime factor above 7.");
  {
    using Record = DeviceFunction;
    bind_result(module, "DeviceFunction", "A transform as OpenCL C for a kernel to call.",
                FFTSMITH_FIELD(source), FFTSMITH_FIELD(group_size), FFTSMITH_FIELD(local_bytes),
                FFTSMITH_FIELD(input_values), FFTSMITH_FIELD(output_values));
  }
  module.def(
      "device_function",
      [](const std::optional<DeviceInfo>& device, const Transform& transform,
         const std::string& name, Unchecked<FunctionForm> form, Unchecked<std::size_t> group_size,
         const Options& options) {
        const FunctionOptions wanted{
            name, checked<FunctionForm>("form", form.object),
            checked<std::optional<std::size_t>>("group_size", group_size.object)};
        const LibraryCall call;
        return device ? device_function(device->id, transform, wanted, options)
                      : device_function(transform, wanted, options);
      },
      "device"_a.none(), "transform"_a, "name"_a, "form"_a, "group_size"_a.none(), "options"_a);
  module.def("outline", nb::overload_cast<const Transform&, const Options&>(&outline), Unlocked());
  module.def(
      "outline",
      [](const DeviceInfo& device, const Transform& transform, const Options& options) {
        return outline(device.id, transform, options);
      },
      OnDriver());
  module.def(
      "recommend_sizes",
      nb::overload_cast<const Transform&, const SizeSearch&, const Options&>(&recommend_sizes),
      Unlocked());
  module.def(
      "recommend_sizes",
      [](const DeviceInfo& device, const Transform& transform, const SizeSearch& search,
         const Options& options) { return recommend_sizes(device.id, transform, search, options); },
      OnDriver());
  module.def(
      "find_sizes",
      [](const DeviceInfo& device, const Transform& transform, const SizeSearch& search,
         const Options& options) {
        return find_sizes(detail::recent_plans::context_of(device.id), device.id, transform, search,
                          interruptible(options));
      },
      OnDriver());
  module.def(
      "benchmark_variants",
      [](const DeviceInfo& device, const std::vector<std::size_t>& shape,
         const VariantSearch& search, const Options& options) {
        return benchmark_variants(detail::recent_plans::context_of(device.id), device.id, shape,
                                  search, interruptible(options));
      },
      OnDriver());
}

}  // namespace fftsmith::python
