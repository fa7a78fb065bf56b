/* Transforms of CUDA's memory, in C. It mirrors cuda.hpp, and keeps the promises of fftsmith.h. */
#ifndef FFTSMITH_CUDA_H
#define FFTSMITH_CUDA_H

#include "fftsmith/fftsmith.h"

#ifdef __cplusplus
extern "C" {
#endif

struct CUstream_st;
typedef struct fftsmith_cuda_plan fftsmith_cuda_plan;

/* One buffer of an enqueue: a device pointer to its element 0. */
typedef struct fftsmith_cuda_buffer {
  fftsmith_role role;
  const void* pointer;
} fftsmith_cuda_buffer;

/* `device` is the number that cudaSetDevice() takes. */
FFTSMITH_API fftsmith_status fftsmith_cuda_bake(int device, const fftsmith_transform* transform,
                                                const fftsmith_options* options,
                                                fftsmith_cuda_plan** plan);
FFTSMITH_API void fftsmith_cuda_plan_destroy(fftsmith_cuda_plan* plan);

/* `stream` is a cudaStream_t or CUstream. */
FFTSMITH_API fftsmith_status fftsmith_cuda_enqueue(const fftsmith_cuda_plan* plan,
                                                   struct CUstream_st* stream,
                                                   fftsmith_direction direction,
                                                   size_t buffer_count,
                                                   const fftsmith_cuda_buffer* buffers);
FFTSMITH_API fftsmith_status fftsmith_cuda_enqueue_batch(const fftsmith_cuda_plan* plan,
                                                         struct CUstream_st* stream,
                                                         fftsmith_direction direction, size_t batch,
                                                         size_t buffer_count,
                                                         const fftsmith_cuda_buffer* buffers);
FFTSMITH_API fftsmith_status fftsmith_cuda_enqueue_with_arguments(
    const fftsmith_cuda_plan* plan, struct CUstream_st* stream, fftsmith_direction direction,
    size_t batch, size_t buffer_count, const fftsmith_cuda_buffer* buffers, size_t argument_count,
    const fftsmith_argument* arguments);
FFTSMITH_API fftsmith_status fftsmith_cuda_enqueue_filter(const fftsmith_cuda_plan* plan,
                                                          struct CUstream_st* stream,
                                                          size_t buffer_count,
                                                          const fftsmith_cuda_buffer* buffers);

/* As fftsmith_plan_outline(). It has the sizes of the scratch and of a spectrum. */
FFTSMITH_API fftsmith_status fftsmith_cuda_plan_outline(const fftsmith_cuda_plan* plan,
                                                        fftsmith_direction direction,
                                                        const fftsmith_outline** outline);

#ifdef __cplusplus
}
#endif

#endif
