// Plans on CUDA, and the arrays of libraries that speak DLPack.

#include <nanobind/ndarray.h>

#include "python/native/module.hpp"
#include "runtime/host/recent_plans.hpp"
#include "runtime/plan/stream_wait.hpp"

namespace fftsmith::python {
namespace {

using namespace nb::literals;
using Address = std::uintptr_t;

template <class Pointer = void*>
Pointer at(Address address) {
  return reinterpret_cast<Pointer>(address);  // NOLINT(performance-no-int-to-ptr)
}

void enqueue(const cuda::Plan& plan, Address stream, Direction direction, Address input,
             Address output, Address scratch, Address spectrum, Address input_imag,
             Address output_imag, Address load_data, Address store_data,
             std::optional<std::size_t> batch, std::vector<NamedArgument<const void*>> arguments) {
  plan.enqueue(at<cuda::Stream>(stream), direction,
               {at(input), at(output), at(input_imag), at(output_imag), at(scratch), at(load_data),
                at(store_data), at(spectrum), batch, std::move(arguments)});
}

void enqueue_filter(const cuda::Plan& plan, Address stream, Address scratch, Address spectrum,
                    Address input, Address input_imag) {
  plan.enqueue_filter(at<cuda::Stream>(stream), {.input = at(input),
                                                 .input_imag = at(input_imag),
                                                 .scratch = at(scratch),
                                                 .spectrum = at(spectrum)});
}

auto unpack(const nb::object& capsule) {
  const auto array = nb::cast<nb::ndarray<nb::ro>>(capsule, false);
  const auto along_axes = [&](const std::int64_t* values) {
    return std::vector(values, values + array.ndim());
  };
  return std::tuple(reinterpret_cast<Address>(array.data()), along_axes(array.shape_ptr()),
                    along_axes(array.stride_ptr()), int{array.dtype().code},
                    int{array.dtype().bits});
}

}  // namespace

void bind_cuda(nb::module_& module) {
  nb::class_<cuda::Plan>(module, "CudaPlan")
      .def(nb::new_([](int device, const Transform& transform, Options options) {
        // Scratch comes from the allocator of the arrays' library.
        options.caller_scratch = true;
        const DriverCall call;
        return shared(cuda::bake(device, transform, interruptible(std::move(options))));
      }))
      .def("enqueue", enqueue, "stream"_a, "direction"_a, "input"_a, "output"_a, "scratch"_a,
           "spectrum"_a, "input_imag"_a = 0, "output_imag"_a = 0, "load_data"_a = 0,
           "store_data"_a = 0, "batch"_a = nb::none(), "arguments"_a = nb::tuple(), OnDriver())
      .def("enqueue_filter", enqueue_filter, "stream"_a, "scratch"_a, "spectrum"_a, "input"_a,
           "input_imag"_a = 0, OnDriver())
      .def(
          "wait",
          [](const cuda::Plan& plan, Address stream) {
            detail::wait_for_stream(plan, at<cuda::Stream>(stream));
          },
          OnDriver())
      .def("outline", nb::overload_cast<Direction>(&cuda::Plan::outline, nb::const_),
           nb::rv_policy::copy)
      .def_prop_ro("scratch_bytes", &cuda::Plan::scratch_bytes)
      .def_prop_ro("spectrum_bytes",
                   [](const cuda::Plan& plan) { return plan.outline().spectrum_bytes; });
  module.def(
      "recent_cuda_plan",
      [](int device, const Transform& transform, Direction direction, const Options& options) {
        return shared(
            detail::recent_plans::bake(device, transform, direction, interruptible(options)));
      },
      OnDriver());
  module.def("unpack", unpack,
             "A DLPack capsule's address, shape, strides in elements, type code and bits.");
}

}  // namespace fftsmith::python
