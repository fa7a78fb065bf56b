// fftsmith._mpi. A communicator comes as its Fortran handle, which is an integer in every MPI.

#include <nanobind/ndarray.h>

#include "fftsmith/mpi.hpp"
#include "python/native/casters.hpp"

namespace {

using namespace fftsmith;
namespace nb = nanobind;
using namespace nb::literals;

using Shape = std::vector<std::size_t>;
/// An origin and lengths.
using Box = std::pair<Shape, Shape>;
template <class Byte>
using Bytes = nb::ndarray<Byte, nb::ndim<1>, nb::c_contig, nb::device::cpu>;
using Unlocked = nb::call_guard<nb::gil_scoped_release>;

template <auto share>
Box box_of(MPI_Fint communicator, const Shape& shape, std::size_t axis) {
  const mpi::Box box = share(MPI_Comm_f2c(communicator), shape, axis);
  return {box.origin, box.shape};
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
             std::optional<Scalar> wire) {
            new (self)
                mpi::UntypedPlan(MPI_Comm_f2c(communicator), transform, {input.first, input.second},
                                 {output.first, output.second}, {host, wire});
          },
          "communicator"_a, "transform"_a, "input"_a, "output"_a, "host"_a, "wire"_a.none(),
          Unlocked())
      .def(
          "run",
          [](const mpi::UntypedPlan& plan, Direction direction,
             const Bytes<const std::uint8_t>& input, const Bytes<std::uint8_t>& output) {
            plan.run(direction, std::as_bytes(std::span(input.data(), input.size())),
                     std::as_writable_bytes(std::span(output.data(), output.size())));
          },
          Unlocked())
      .def("describe", &mpi::UntypedPlan::describe)
      .def_prop_ro("work_bytes", &mpi::UntypedPlan::work_bytes);
}
