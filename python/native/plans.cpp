// Plans, of the caller's own and those that the process keeps.

#include <span>

#include "python/native/module.hpp"
#include "python/native/record.hpp"
#include "runtime/host/recent_plans.hpp"

namespace fftsmith::python {
namespace {

using namespace nb::literals;
namespace recent = detail::recent_plans;
using Queue = Borrowed<cl_command_queue>;
using Events = std::vector<Borrowed<cl_event>>;

/// The memory of an array from its lowest element to its highest, which is empty for None. It
/// needs the GIL to begin and end.
class HostMemory {
 public:
  HostMemory(nb::handle array, bool is_written) {
    if (array.is_none()) return;
    if (PyObject_GetBuffer(array.ptr(), &view_, is_written ? PyBUF_STRIDED : PyBUF_STRIDED_RO) != 0)
      throw nb::python_error();
  }
  ~HostMemory() { PyBuffer_Release(&view_); }
  HostMemory(const HostMemory&) = delete;
  HostMemory& operator=(const HostMemory&) = delete;

  [[nodiscard]] std::span<std::byte> span() const {
    if (view_.len == 0) return {};
    auto* begin = static_cast<std::byte*>(view_.buf);
    std::byte* end = begin + view_.itemsize;
    for (int axis = 0; axis < view_.ndim; ++axis)
      (view_.strides[axis] < 0 ? begin : end) += view_.strides[axis] * (view_.shape[axis] - 1);
    return {begin, end};
  }

 private:
  Py_buffer view_{};
};

void on_host(nb::handle input, nb::handle output, nb::handle filter, const auto& work) {
  const HostMemory read(input, false);
  const HostMemory written(output, true);
  const HostMemory taps(filter, false);
  const DriverCall call;
  work(HostArrays{read.span(), written.span(), taps.span()});
}

void bind_host(nb::module_& module) {
  nb::class_<UntypedHostPlan>(module, "HostPlan")
      .def(nb::new_([](const Transform& transform, HostOptions options) {
        options.bake = interruptible(std::move(options.bake));
        const DriverCall call;
        return shared(UntypedHostPlan(transform, options));
      }))
      .def(
          "run",
          [](const UntypedHostPlan& plan, Direction direction, nb::handle input, nb::handle output,
             nb::handle filter, std::size_t batch) {
            on_host(input, output, filter, [&](HostArrays arrays) {
              arrays.batch = batch;
              plan.run(direction, arrays);
            });
          },
          "direction"_a, "input"_a, "output"_a, "filter"_a.none(), "batch"_a)
      .def("outline", &UntypedHostPlan::outline, nb::rv_policy::copy);
  module.def(
      "run_recent",
      [](const Transform& transform, Direction direction, const HostOptions& options,
         nb::handle input, nb::handle output, nb::handle filter) {
        HostOptions settled = options;
        settled.bake = interruptible(std::move(settled.bake));
        on_host(input, output, filter, [&](const HostArrays& arrays) {
          transform_bytes(transform, direction, arrays, settled);
        });
      },
      "transform"_a, "direction"_a, "options"_a, "input"_a, "output"_a, "filter"_a.none());
}

void bind_queue(nb::module_& module) {
  using Record = Buffers;
  bind_argument(module, "Buffers", "The memory of one enqueue.", FFTSMITH_FIELD(input),
                FFTSMITH_FIELD(output), FFTSMITH_FIELD(input_imag), FFTSMITH_FIELD(output_imag),
                FFTSMITH_FIELD(scratch), FFTSMITH_FIELD(load_data), FFTSMITH_FIELD(store_data),
                FFTSMITH_FIELD(spectrum), FFTSMITH_FIELD(batch), FFTSMITH_FIELD(arguments));
  // The caller takes over the reference of the event that is returned.
  nb::class_<Plan>(module, "QueuePlan")
      .def(nb::new_([](Queue queue, const Transform& transform, const Options& options) {
        const DriverCall call;
        return shared(bake(queue, transform, interruptible(options)));
      }))
      .def(
          "enqueue",
          [](const Plan& plan, Queue queue, Direction direction, const Buffers& buffers,
             const Events& waits) {
            return Borrowed<cl_event>(plan.enqueue(queue, direction, buffers, waits).release());
          },
          OnDriver())
      .def(
          "enqueue_filter",
          [](const Plan& plan, Queue queue, const Buffers& buffers, const Events& waits) {
            return Borrowed<cl_event>(plan.enqueue_filter(queue, buffers, waits).release());
          },
          OnDriver())
      .def("outline", nb::overload_cast<Direction>(&Plan::outline, nb::const_), nb::rv_policy::copy)
      .def_prop_ro("spectrum_bytes",
                   [](const Plan& plan) { return plan.outline().spectrum_bytes; });
  module.def(
      "recent_plan",
      [](Queue queue, const Transform& transform, Direction direction, const Options& options) {
        return shared(recent::bake(queue, transform, direction, interruptible(options)));
      },
      OnDriver());
}

void bind_cache(nb::module_& module) {
  {
    using Record = recent::Entry;
    bind_result(module, "CachedPlan", "A plan in the cache, and the device memory that it holds.",
                FFTSMITH_FIELD(transform), FFTSMITH_FIELD(bytes));
  }
  {
    using Record = recent::Contents;
    bind_result(module, "CacheInfo", "The plans in the cache, latest first, and its limits.",
                FFTSMITH_FIELD(plans), FFTSMITH_FIELD(max_plans), FFTSMITH_FIELD(max_bytes));
  }
  module.def("cache_info", &recent::contents, OnPlans(), "What the cache of plans holds.");
  module.def("cache_clear", &recent::clear, OnPlans(), "Empties the cache of plans.");
  module.def(
      "cache_limit",
      [](std::optional<std::size_t> max_plans, std::optional<std::size_t> max_bytes) {
        const recent::Contents now = recent::contents();
        recent::set_limits(max_plans.value_or(now.max_plans), max_bytes.value_or(now.max_bytes));
      },
      nb::kw_only(), "max_plans"_a = nb::none(), "max_bytes"_a = nb::none(), OnPlans(),
      "Changes the limits of the cache of plans, and drops what is then too much.");
}

}  // namespace

void bind_plans(nb::module_& module) {
  bind_host(module);
  bind_queue(module);
  bind_cache(module);
}

}  // namespace fftsmith::python
