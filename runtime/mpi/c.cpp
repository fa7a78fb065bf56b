#include <algorithm>

#include "fftsmith/mpi.h"
#include "fftsmith/mpi.hpp"
#include "runtime/c/boundary.hpp"
#include "runtime/mpi/together.hpp"

using namespace fftsmith;
using namespace fftsmith::c;

struct fftsmith_mpi_plan : mpi::UntypedPlan {};

namespace {

fftsmith_status write_box(decltype(mpi::pencil) share, MPI_Comm communicator, size_t rank,
                          const size_t* shape, size_t axis, size_t* box) {
  return guarded([&] {
    const mpi::Box own = share(communicator, to_vector(rank, shape, "shape"), axis);
    std::ranges::copy(own.shape, std::ranges::copy(own.origin, &pointee(box, "box")).out);
  });
}

mpi::Box read_box(size_t rank, const size_t* box, const char* name) {
  return {to_vector(rank, box, name), to_vector(rank, &pointee(box, name) + rank, name)};
}

/// Empty for NULL, which the plan then refuses on every rank.
template <class Byte>
std::span<Byte> to_bytes(size_t bytes, Byte* data) {
  return {data, data != nullptr ? bytes : 0};
}

fftsmith_status create(MPI_Comm communicator, const fftsmith_transform* transform,
                       const size_t* input_box, const size_t* output_box,
                       const fftsmith_options* options, fftsmith_scalar wire,
                       fftsmith_mpi_plan** plan, const auto& set_device) {
  return guarded([&] {
    mpi::check_communicator(communicator);
    mpi::Box input;
    mpi::Box output;
    mpi::Options settled;
    mpi::together(communicator, [&] {
      pointee(plan, "plan");
      const size_t rank = pointee(transform, "transform").shape.size();
      input = read_box(rank, input_box, "input_box");
      output = read_box(rank, output_box, "output_box");
      settled.host.bake = or_defaults(options);
      set_device(settled);
      if (wire != FFTSMITH_SCALAR_DEFAULT)
        settled.wire = static_cast<Scalar>(wire - FFTSMITH_SCALAR_BOOLEAN);
    });
    *plan =
        new fftsmith_mpi_plan{mpi::UntypedPlan(communicator, *transform, input, output, settled)};
  });
}

}  // namespace

fftsmith_status fftsmith_mpi_slab(MPI_Comm communicator, size_t rank, const size_t* shape,
                                  size_t cut_axis, size_t* box) {
  return write_box(mpi::slab, communicator, rank, shape, cut_axis, box);
}

fftsmith_status fftsmith_mpi_pencil(MPI_Comm communicator, size_t rank, const size_t* shape,
                                    size_t whole_axis, size_t* box) {
  return write_box(mpi::pencil, communicator, rank, shape, whole_axis, box);
}

fftsmith_status fftsmith_mpi_plan_create(MPI_Comm communicator, const fftsmith_transform* transform,
                                         const size_t* input_box, const size_t* output_box,
                                         const fftsmith_options* options, const char* device,
                                         size_t max_device_bytes, fftsmith_scalar wire,
                                         fftsmith_mpi_plan** plan) {
  return create(communicator, transform, input_box, output_box, options, wire, plan,
                [&](mpi::Options& settled) {
                  if (device != nullptr) settled.host.device = device;
                  if (max_device_bytes > 0) settled.host.max_device_bytes = max_device_bytes;
                });
}

fftsmith_status fftsmith_mpi_cuda_plan_create(MPI_Comm communicator,
                                              const fftsmith_transform* transform,
                                              const size_t* input_box, const size_t* output_box,
                                              const fftsmith_options* options, int device,
                                              fftsmith_scalar wire, fftsmith_mpi_plan** plan) {
  return create(communicator, transform, input_box, output_box, options, wire, plan,
                [&](mpi::Options& settled) { settled.cuda_device = device; });
}

void fftsmith_mpi_plan_destroy(fftsmith_mpi_plan* plan) { delete plan; }

fftsmith_status fftsmith_mpi_run(const fftsmith_mpi_plan* plan, fftsmith_direction direction,
                                 size_t input_bytes, const void* input, size_t output_bytes,
                                 void* output) {
  return fftsmith_mpi_cuda_run(plan, nullptr, direction, input_bytes, input, output_bytes, output);
}

fftsmith_status fftsmith_mpi_cuda_run(const fftsmith_mpi_plan* plan, CUstream_st* stream,
                                      fftsmith_direction direction, size_t input_bytes,
                                      const void* input, size_t output_bytes, void* output) {
  return guarded([&] {
    pointee(plan, "plan")
        .run(static_cast<Direction>(direction),
             to_bytes(input_bytes, static_cast<const std::byte*>(input)),
             to_bytes(output_bytes, static_cast<std::byte*>(output)), stream);
  });
}
