// fftsmith._mpi. A communicator comes as its Fortran handle, which is an integer in every MPI.

#include <bit>

#include "fftsmith/mpi.hpp"
#include "python/native/casters.hpp"

namespace {

using namespace fftsmith;
namespace nb = nanobind;
using namespace nb::literals;

using Shape = std::vector<std::size_t>;
/// An origin and lengths.
using Box = std::pair<Shape, Shape>;
/// An address and a size, in the host's memory or CUDA's.
using Bytes = std::pair<std::uintptr_t, std::size_t>;
using Unlocked = nb::call_guard<nb::gil_scoped_release>;

template <auto share>
Box box_of(MPI_Fint communicator, const Shape& shape, std::size_t axis) {
  const mpi::Box box = share(MPI_Comm_f2c(communicator), shape, axis);
  return {box.origin, box.shape};
}

std::span<std::byte> span_of(Bytes bytes) {
  return {std::bit_cast<std::byte*>(bytes.first), bytes.second};
}

}  // namespace

NB_MODULE(_mpi, module) {
#ifdef OPEN_MPI
  module.attr("is_open_mpi") = true;
#else
  module.attr("is_open_mpi") = false;
#endif
  module.def("slab", box_of<mpi::slab>);
  module.def("pencil", box_of<mpi::pencil>);
  nb::class_<mpi::UntypedPlan>(module, "Plan")
      .def(
          "__init__",
          [](mpi::UntypedPlan* self, MPI_Fint communicator, const Transform& transform,
             const Box& input, const Box& output, const HostOptions& host,
             std::optional<Scalar> wire, std::optional<int> cuda_device) {
            new (self)
                mpi::UntypedPlan(MPI_Comm_f2c(communicator), transform, {input.first, input.second},
                                 {output.first, output.second}, {host, wire, cuda_device});
          },
          "communicator"_a, "transform"_a, "input"_a, "output"_a, "host"_a, "wire"_a.none(),
          "cuda"_a.none(), Unlocked())
      .def(
          "run",
          [](const mpi::UntypedPlan& plan, Direction direction, Bytes input, Bytes output,
             std::uintptr_t stream) {
            plan.run(direction, span_of(input), span_of(output),
                     std::bit_cast<cuda::Stream>(stream));
          },
          Unlocked())
      .def("describe", &mpi::UntypedPlan::describe)
      .def_prop_ro("work_bytes", &mpi::UntypedPlan::work_bytes);
}
