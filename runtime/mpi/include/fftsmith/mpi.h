/* Distributed transforms, in C. It mirrors mpi.hpp, and keeps the promises of fftsmith.h. */
#ifndef FFTSMITH_MPI_H
#define FFTSMITH_MPI_H

#include <mpi.h>

#include "fftsmith/cuda.h"

#ifdef __cplusplus
extern "C" {
#endif

/* These write this rank's box of an array of `rank` axes: its origin, and then its lengths. */
FFTSMITH_API fftsmith_status fftsmith_mpi_slab(MPI_Comm communicator, size_t rank,
                                               const size_t* shape, size_t cut_axis, size_t* box);
FFTSMITH_API fftsmith_status fftsmith_mpi_pencil(MPI_Comm communicator, size_t rank,
                                                 const size_t* shape, size_t whole_axis,
                                                 size_t* box);

typedef struct fftsmith_mpi_plan fftsmith_mpi_plan;

/* Collective: every rank gets the same status and message. Each box is an origin and then lengths,
 * with a number for each of the transform's axes. `options`, `device` and `max_device_bytes` are
 * those of fftsmith_host_plan_create(). `wire` is usually FFTSMITH_SCALAR_DEFAULT. */
FFTSMITH_API fftsmith_status fftsmith_mpi_plan_create(
    MPI_Comm communicator, const fftsmith_transform* transform, const size_t* input_box,
    const size_t* output_box, const fftsmith_options* options, const char* device,
    size_t max_device_bytes, fftsmith_scalar wire, fftsmith_mpi_plan** plan);
FFTSMITH_API void fftsmith_mpi_plan_destroy(fftsmith_mpi_plan* plan);

/* Collective too, unless `plan` is NULL. */
FFTSMITH_API fftsmith_status fftsmith_mpi_run(const fftsmith_mpi_plan* plan,
                                              fftsmith_direction direction, size_t input_bytes,
                                              const void* input, size_t output_bytes, void* output);

/* The same two for arrays in the memory of the device that cudaSetDevice() gives this number. A run
 * follows the work on `stream`, and returns once the output is complete. */
FFTSMITH_API fftsmith_status fftsmith_mpi_cuda_plan_create(
    MPI_Comm communicator, const fftsmith_transform* transform, const size_t* input_box,
    const size_t* output_box, const fftsmith_options* options, int device, fftsmith_scalar wire,
    fftsmith_mpi_plan** plan);
FFTSMITH_API fftsmith_status fftsmith_mpi_cuda_run(const fftsmith_mpi_plan* plan,
                                                   struct CUstream_st* stream,
                                                   fftsmith_direction direction, size_t input_bytes,
                                                   const void* input, size_t output_bytes,
                                                   void* output);

#ifdef __cplusplus
}
#endif

#endif
