/* Transforms of host arrays, in C. It mirrors host.hpp, and keeps the promises of fftsmith.h. */
#ifndef FFTSMITH_HOST_H
#define FFTSMITH_HOST_H

#include "fftsmith/fftsmith.h"

/* Each language's own complex numbers: a real part, then an imaginary one. */
#if defined(__cplusplus)
#include <complex>
typedef std::complex<float> fftsmith_complex_float;
typedef std::complex<double> fftsmith_complex_double;
extern "C" {
#elif defined(_MSC_VER)
#include <complex.h>
typedef _Fcomplex fftsmith_complex_float;
typedef _Dcomplex fftsmith_complex_double;
#else
typedef float _Complex fftsmith_complex_float;
typedef double _Complex fftsmith_complex_double;
#endif

/* Any thread may use a plan: calls run one after another. */
typedef struct fftsmith_host_plan fftsmith_host_plan;

/* `device` is an index, "gpu", "cpu" or part of a name. NULL is that of FFTSMITH_DEVICE, or else
 * the first GPU, or else the first device. A `max_device_bytes` of 0 sets no cap. */
FFTSMITH_API fftsmith_status fftsmith_host_plan_create(const fftsmith_transform* transform,
                                                       const fftsmith_options* options,
                                                       const char* device, size_t max_device_bytes,
                                                       fftsmith_host_plan** plan);
FFTSMITH_API void fftsmith_host_plan_destroy(fftsmith_host_plan* plan);

/* Each of these returns once the output is complete. Counts are of elements. If the device fails
 * midway, the output may be written in part.
 *
 * With a plan, which must have their kind and precision, `batch` is from 0 to the plan's.
 * With NULL, the arrays are `batch` lines, and may be the same; the default device is used, with a
 * plan that the library keeps. A DCT or DST (r2r) needs a plan, for its type. */
FFTSMITH_API fftsmith_status fftsmith_host_c2c_float(
    const fftsmith_host_plan* plan, fftsmith_direction direction, size_t batch, size_t input_count,
    const fftsmith_complex_float* input, size_t output_count, fftsmith_complex_float* output);
FFTSMITH_API fftsmith_status fftsmith_host_r2c_float(const fftsmith_host_plan* plan, size_t batch,
                                                     size_t input_count, const float* input,
                                                     size_t output_count,
                                                     fftsmith_complex_float* output);
FFTSMITH_API fftsmith_status fftsmith_host_c2r_float(const fftsmith_host_plan* plan, size_t batch,
                                                     size_t input_count,
                                                     const fftsmith_complex_float* input,
                                                     size_t output_count, float* output);
FFTSMITH_API fftsmith_status fftsmith_host_r2r_float(const fftsmith_host_plan* plan,
                                                     fftsmith_direction direction, size_t batch,
                                                     size_t input_count, const float* input,
                                                     size_t output_count, float* output);

FFTSMITH_API fftsmith_status fftsmith_host_c2c_double(
    const fftsmith_host_plan* plan, fftsmith_direction direction, size_t batch, size_t input_count,
    const fftsmith_complex_double* input, size_t output_count, fftsmith_complex_double* output);
FFTSMITH_API fftsmith_status fftsmith_host_r2c_double(const fftsmith_host_plan* plan, size_t batch,
                                                      size_t input_count, const double* input,
                                                      size_t output_count,
                                                      fftsmith_complex_double* output);
FFTSMITH_API fftsmith_status fftsmith_host_c2r_double(const fftsmith_host_plan* plan, size_t batch,
                                                      size_t input_count,
                                                      const fftsmith_complex_double* input,
                                                      size_t output_count, double* output);
FFTSMITH_API fftsmith_status fftsmith_host_r2r_double(const fftsmith_host_plan* plan,
                                                      fftsmith_direction direction, size_t batch,
                                                      size_t input_count, const double* input,
                                                      size_t output_count, double* output);

/* The same in bytes, for any plan: one with storage types, or a convolution, which alone takes a
 * filter. */
FFTSMITH_API fftsmith_status fftsmith_host_run(const fftsmith_host_plan* plan,
                                               fftsmith_direction direction, size_t batch,
                                               size_t input_bytes, const void* input,
                                               size_t filter_bytes, const void* filter,
                                               size_t output_bytes, void* output);

#ifdef __cplusplus
}
#endif

#endif
