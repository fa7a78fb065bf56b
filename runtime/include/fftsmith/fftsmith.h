/* The C interface. It mirrors the C++ one, whose headers describe each setting in full.
 *
 * A function that fails changes none of its arguments, and leaves a message for
 * fftsmith_last_error(). Arrays and strings are copied. The destroy functions accept NULL.
 *
 * Later releases keep this ABI: they add functions, enumerators, and fields at the end of the
 * structures that the library allocates.
 */
#ifndef FFTSMITH_FFTSMITH_H
#define FFTSMITH_FFTSMITH_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "fftsmith/export.h"
#include "fftsmith/version.h"

#ifdef __cplusplus
/* Gives the enumerations the range that they have in C. */
#define FFTSMITH_INT : int
extern "C" {
#else
#define FFTSMITH_INT
#endif

/* cl_mem is `struct _cl_mem*`, and so on. The client alone includes and configures OpenCL. */
struct _cl_command_queue;
struct _cl_context;
struct _cl_device_id;
struct _cl_event;
struct _cl_mem;

/* Errors */

typedef enum fftsmith_status FFTSMITH_INT {
  FFTSMITH_SUCCESS,
  FFTSMITH_INVALID_TRANSFORM, /* The description contradicts itself or passes a stated limit. */
  FFTSMITH_INVALID_ARGUMENT,  /* A pointer is NULL, or a handle, enumerator or option is wrong. */
  FFTSMITH_INVALID_BUFFER,    /* A buffer is missing, too short, or overlaps another. */
  FFTSMITH_NO_DOUBLE,         /* Double precision on a device without fp64. */
  FFTSMITH_DOES_NOT_FIT,      /* No plan meets the device's limits or the scratch cap. */
  FFTSMITH_BUILD_FAILED,      /* The driver refused a kernel; the message holds its log. */
  FFTSMITH_OPENCL_FAILED,     /* See fftsmith_last_opencl_status(). */
  FFTSMITH_INVALID_TUNING,    /* Records are damaged, or their file cannot be read or written. */
  FFTSMITH_OUT_OF_HOST_MEMORY,
  FFTSMITH_INTERNAL_ERROR,
  FFTSMITH_WRONG_RESULTS, /* The driver failed the known-answer test. */
  FFTSMITH_CUDA_FAILED    /* CUDA's driver is missing, or a call of it failed. */
} fftsmith_status;

/* The message of this thread's last failure, or "". It is valid until the thread's next one. */
FFTSMITH_API const char* fftsmith_last_error(void);
/* The OpenCL status behind that failure, or 0. */
FFTSMITH_API int fftsmith_last_opencl_status(void);

/* What to compute */

typedef struct fftsmith_transform fftsmith_transform;

typedef enum fftsmith_kind FFTSMITH_INT {
  FFTSMITH_COMPLEX,
  FFTSMITH_REAL_TO_COMPLEX,
  FFTSMITH_COMPLEX_TO_REAL,
  FFTSMITH_DCT1,
  FFTSMITH_DCT2,
  FFTSMITH_DCT3,
  FFTSMITH_DCT4,
  FFTSMITH_DST1,
  FFTSMITH_DST2,
  FFTSMITH_DST3,
  FFTSMITH_DST4,
  FFTSMITH_REAL /* On both sides: a conversion, a convolution, or a mix of DCTs and DSTs. */
} fftsmith_kind;

typedef enum fftsmith_precision FFTSMITH_INT {
  FFTSMITH_PRECISION_SINGLE,
  FFTSMITH_PRECISION_DOUBLE
} fftsmith_precision;

typedef enum fftsmith_placement FFTSMITH_INT {
  FFTSMITH_OUT_OF_PLACE,
  FFTSMITH_IN_PLACE
} fftsmith_placement;

typedef enum fftsmith_norm FFTSMITH_INT {
  FFTSMITH_NORM_BACKWARD,
  FFTSMITH_NORM_ORTHO,
  FFTSMITH_NORM_FORWARD,
  FFTSMITH_NORM_NONE
} fftsmith_norm;

typedef enum fftsmith_direction FFTSMITH_INT {
  FFTSMITH_FORWARD,
  FFTSMITH_INVERSE
} fftsmith_direction;

typedef enum fftsmith_side FFTSMITH_INT {
  FFTSMITH_INPUT,
  FFTSMITH_OUTPUT,
  FFTSMITH_FILTER /* The filter's values, once there is a filter. */
} fftsmith_side;

/* How a real number, or each part of a complex one, is stored. */
typedef enum fftsmith_scalar FFTSMITH_INT {
  FFTSMITH_SCALAR_DEFAULT, /* That of the transform's precision. */
  FFTSMITH_SCALAR_BOOLEAN,
  FFTSMITH_SCALAR_INT8,
  FFTSMITH_SCALAR_UINT8,
  FFTSMITH_SCALAR_INT16,
  FFTSMITH_SCALAR_UINT16,
  FFTSMITH_SCALAR_INT32,
  FFTSMITH_SCALAR_INT64,
  FFTSMITH_SCALAR_FLOAT16,
  FFTSMITH_SCALAR_BFLOAT16,
  FFTSMITH_SCALAR_FLOAT32,
  FFTSMITH_SCALAR_FLOAT64,
  FFTSMITH_SCALAR_UINT32,
  FFTSMITH_SCALAR_UINT64
} fftsmith_scalar;

typedef enum fftsmith_convolution_mode FFTSMITH_INT {
  FFTSMITH_MODE_FULL,
  FFTSMITH_MODE_SAME,
  FFTSMITH_MODE_VALID,
  FFTSMITH_MODE_CIRCULAR,
  FFTSMITH_MODE_SPECTRAL /* The filter is a spectrum, in natural order. */
} fftsmith_convolution_mode;

typedef enum fftsmith_quantity FFTSMITH_INT {
  FFTSMITH_QUANTITY_VALUE,
  FFTSMITH_QUANTITY_MAGNITUDE,
  FFTSMITH_QUANTITY_POWER,
  FFTSMITH_QUANTITY_DECIBELS
} fftsmith_quantity;

typedef enum fftsmith_center FFTSMITH_INT {
  FFTSMITH_CENTER_NONE,
  FFTSMITH_CENTER_ZEROS,
  FFTSMITH_CENTER_REFLECT
} fftsmith_center;

typedef enum fftsmith_window_kind FFTSMITH_INT {
  FFTSMITH_WINDOW_RECTANGULAR,
  FFTSMITH_WINDOW_HANN,
  FFTSMITH_WINDOW_HAMMING,
  FFTSMITH_WINDOW_BLACKMAN,
  FFTSMITH_WINDOW_BLACKMAN_HARRIS,
  FFTSMITH_WINDOW_FLAT_TOP,
  FFTSMITH_WINDOW_BARTLETT
} fftsmith_window_kind;

/* One packed complex transform over all axes of a row-major shape: single precision, out of place,
 * with the backward norm. */
FFTSMITH_API fftsmith_status fftsmith_transform_create(size_t rank, const size_t* shape,
                                                       fftsmith_transform** transform);
FFTSMITH_API void fftsmith_transform_destroy(fftsmith_transform* transform);

FFTSMITH_API fftsmith_status fftsmith_transform_set_shape(fftsmith_transform* transform,
                                                          size_t rank, const size_t* shape);
/* The axes to transform. A count of 0 means none, which makes a conversion. */
FFTSMITH_API fftsmith_status fftsmith_transform_set_axes(fftsmith_transform* transform,
                                                         size_t count, const size_t* axes);
FFTSMITH_API fftsmith_status fftsmith_transform_set_batch(fftsmith_transform* transform,
                                                          size_t batch);
FFTSMITH_API fftsmith_status fftsmith_transform_set_kind(fftsmith_transform* transform,
                                                         fftsmith_kind kind);
FFTSMITH_API fftsmith_status fftsmith_transform_set_precision(fftsmith_transform* transform,
                                                              fftsmith_precision precision);
FFTSMITH_API fftsmith_status fftsmith_transform_set_placement(fftsmith_transform* transform,
                                                              fftsmith_placement placement);
FFTSMITH_API fftsmith_status fftsmith_transform_set_norm(fftsmith_transform* transform,
                                                         fftsmith_norm norm);
/* A further factor, on top of the norm's. */
FFTSMITH_API fftsmith_status fftsmith_transform_set_scale(fftsmith_transform* transform,
                                                          fftsmith_direction direction,
                                                          double scale);
/* One stride for each axis of the shape. A count of 0 means packed. */
FFTSMITH_API fftsmith_status fftsmith_transform_set_strides(fftsmith_transform* transform,
                                                            fftsmith_side side, size_t count,
                                                            const ptrdiff_t* strides);
FFTSMITH_API fftsmith_status fftsmith_transform_set_batch_stride(fftsmith_transform* transform,
                                                                 fftsmith_side side,
                                                                 ptrdiff_t stride);
FFTSMITH_API fftsmith_status fftsmith_transform_set_planar(fftsmith_transform* transform,
                                                           fftsmith_side side, bool planar);
/* The side's own lengths, which pad with zeros or crop. A rank of 0 means the transform's. */
FFTSMITH_API fftsmith_status fftsmith_transform_set_side_shape(fftsmith_transform* transform,
                                                               fftsmith_side side, size_t rank,
                                                               const size_t* shape);
/* A stored number s stands for (s - bias) * scale. Only unsigned types take a bias. */
FFTSMITH_API fftsmith_status fftsmith_transform_set_storage(fftsmith_transform* transform,
                                                            fftsmith_side side,
                                                            fftsmith_scalar type, double scale,
                                                            double bias);
/* Makes the transform a convolution, and keeps the layout of an earlier filter. A rank of 0 removes
 * the filter. */
FFTSMITH_API fftsmith_status fftsmith_transform_set_filter(fftsmith_transform* transform,
                                                           size_t rank, const size_t* shape,
                                                           fftsmith_convolution_mode mode,
                                                           bool correlate);
/* For a filter in the mode FFTSMITH_MODE_SPECTRAL: whether its values are real. Set the filter
 * first. */
FFTSMITH_API fftsmith_status fftsmith_transform_set_real_spectrum(fftsmith_transform* transform,
                                                                  bool is_real);
/* One for each transformed axis: FFTSMITH_COMPLEX for Fourier, or a DCT or DST. A count of 0 gives
 * them all the transform's kind. */
FFTSMITH_API fftsmith_status fftsmith_transform_set_axis_kinds(fftsmith_transform* transform,
                                                               size_t count,
                                                               const fftsmith_kind* kinds);
/* The axes along which a side is centred, as after fftshift. */
FFTSMITH_API fftsmith_status fftsmith_transform_set_shifted(fftsmith_transform* transform,
                                                            fftsmith_side side, size_t count,
                                                            const size_t* axes);
/* The side is the spectrum of a signal of these lengths, padded or cropped about zero frequency. */
FFTSMITH_API fftsmith_status fftsmith_transform_set_modes(fftsmith_transform* transform,
                                                          fftsmith_side side, size_t rank,
                                                          const size_t* modes);
/* A window for each of the `count` transformed axes, of lengths[i] weights, which may be 0. The
 * weights of one follow those of the one before. */
FFTSMITH_API fftsmith_status fftsmith_transform_set_windows(fftsmith_transform* transform,
                                                            size_t count, const size_t* lengths,
                                                            const double* weights);
/* Fills `length` weights. */
FFTSMITH_API fftsmith_status fftsmith_window(fftsmith_window_kind kind, bool periodic,
                                             size_t length, double* weights);
FFTSMITH_API fftsmith_status fftsmith_transform_set_quantity(fftsmith_transform* transform,
                                                             fftsmith_quantity quantity);
/* Makes it a short-time transform, with frames of `length`. A length of 0 undoes that. */
FFTSMITH_API fftsmith_status fftsmith_transform_set_stft(fftsmith_transform* transform,
                                                         size_t length, size_t hop,
                                                         fftsmith_center center);
/* The same for the inverse. With 0 frames, there are as many as the signal would give. */
FFTSMITH_API fftsmith_status fftsmith_transform_set_inverse_stft(fftsmith_transform* transform,
                                                                 size_t length, size_t hop,
                                                                 fftsmith_center center,
                                                                 size_t frames, bool normalize);
FFTSMITH_API fftsmith_status
fftsmith_transform_set_may_overwrite_input(fftsmith_transform* transform, bool allowed);
/* The load callback of the input, or the store callback of the output. A NULL name removes it. */
FFTSMITH_API fftsmith_status fftsmith_transform_set_callback(fftsmith_transform* transform,
                                                             fftsmith_side side, const char* name,
                                                             const char* source,
                                                             size_t local_bytes);

/* Transform::on_load, on_store or on_spectrum, for the input, the output or the filter. A NULL name
 * removes it. */
FFTSMITH_API fftsmith_status fftsmith_transform_set_place_callback(fftsmith_transform* transform,
                                                                   fftsmith_side side,
                                                                   const char* name,
                                                                   const char* source);

/* How to compute it. Wherever options are read, NULL stands for the defaults. */

typedef struct fftsmith_options fftsmith_options;

typedef enum fftsmith_schedule FFTSMITH_INT {
  FFTSMITH_SCHEDULE_AUTOMATIC,
  FFTSMITH_SCHEDULE_COOPERATIVE,
  FFTSMITH_SCHEDULE_LANES
} fftsmith_schedule;

typedef enum fftsmith_limit FFTSMITH_INT {
  FFTSMITH_MAX_SCRATCH_BYTES,
  FFTSMITH_SPLIT_THRESHOLD,
  FFTSMITH_MAX_LOCAL_BYTES,
  FFTSMITH_MAX_GROUP_SIZE,
  FFTSMITH_MAX_CACHE_BYTES
} fftsmith_limit;

typedef enum fftsmith_effort FFTSMITH_INT {
  FFTSMITH_EFFORT_ESTIMATE,
  FFTSMITH_EFFORT_MEASURE,
  FFTSMITH_EFFORT_QUICK,
  FFTSMITH_EFFORT_ADAPTIVE
} fftsmith_effort;

/* Told, on the calling thread, how far a measurement has come: from 0 to 1. */
typedef void (*fftsmith_progress)(double share, void* user_data);

FFTSMITH_API fftsmith_status fftsmith_options_create(fftsmith_options** options);
FFTSMITH_API void fftsmith_options_destroy(fftsmith_options* options);

FFTSMITH_API fftsmith_status fftsmith_options_set_schedule(fftsmith_options* options,
                                                           fftsmith_schedule schedule);
FFTSMITH_API fftsmith_status fftsmith_options_set_limit(fftsmith_options* options,
                                                        fftsmith_limit limit, size_t value);
FFTSMITH_API fftsmith_status fftsmith_options_set_caller_scratch(fftsmith_options* options,
                                                                 bool caller_scratch);
FFTSMITH_API fftsmith_status fftsmith_options_set_fold_pieces(fftsmith_options* options, bool fold);
FFTSMITH_API fftsmith_status fftsmith_options_set_share_launches(fftsmith_options* options,
                                                                 bool share);
FFTSMITH_API fftsmith_status fftsmith_options_set_only_direction(fftsmith_options* options,
                                                                 fftsmith_direction direction);
FFTSMITH_API fftsmith_status fftsmith_options_set_profile(fftsmith_options* options,
                                                          const char* name);
FFTSMITH_API fftsmith_status fftsmith_options_set_effort(fftsmith_options* options,
                                                         fftsmith_effort effort);
FFTSMITH_API fftsmith_status fftsmith_options_set_budget(fftsmith_options* options, double seconds);
/* A NULL function removes it. */
FFTSMITH_API fftsmith_status fftsmith_options_set_progress(fftsmith_options* options,
                                                           fftsmith_progress progress,
                                                           void* user_data);
FFTSMITH_API fftsmith_status fftsmith_options_set_default_tuning(fftsmith_options* options,
                                                                 bool used);
/* With NULL or "", the folder that FFTSMITH_CACHE names is used, if any. */
FFTSMITH_API fftsmith_status fftsmith_options_set_cache_directory(fftsmith_options* options,
                                                                  const char* path);

/* The names of the built-in device profiles, in a list that lasts as long as the library. */
FFTSMITH_API fftsmith_status fftsmith_profile_names(size_t* count, const char* const** names);

/* Plans. Any thread may use a plan, and it may be destroyed with work in flight. */

typedef struct fftsmith_plan fftsmith_plan;

typedef enum fftsmith_role FFTSMITH_INT {
  FFTSMITH_BUFFER_INPUT,
  FFTSMITH_BUFFER_OUTPUT,
  FFTSMITH_BUFFER_INPUT_IMAG,
  FFTSMITH_BUFFER_OUTPUT_IMAG,
  FFTSMITH_BUFFER_SCRATCH,
  FFTSMITH_BUFFER_LOAD_DATA,
  FFTSMITH_BUFFER_STORE_DATA,
  FFTSMITH_BUFFER_SPECTRUM
} fftsmith_role;

/* One buffer of an enqueue. The offset counts its side's elements, or bytes for scratch and a
 * spectrum; it is 0 for a callback's data. */
typedef struct fftsmith_buffer {
  fftsmith_role role;
  struct _cl_mem* memory;
  size_t offset;
} fftsmith_buffer;

typedef enum fftsmith_argument_kind FFTSMITH_INT {
  FFTSMITH_ARGUMENT_BUFFER,
  FFTSMITH_ARGUMENT_INTEGER,
  FFTSMITH_ARGUMENT_REAL
} fftsmith_argument_kind;

/* For a callback's parameter of this name. Only the field of its kind is read. */
typedef struct fftsmith_argument {
  const char* name;
  fftsmith_argument_kind kind;
  const void* buffer; /* A cl_mem, or for CUDA a device pointer. */
  int64_t integer;
  double real;
} fftsmith_argument;

FFTSMITH_API fftsmith_status fftsmith_bake(struct _cl_context* context,
                                           struct _cl_device_id* device,
                                           const fftsmith_transform* transform,
                                           const fftsmith_options* options, fftsmith_plan** plan);
FFTSMITH_API fftsmith_status fftsmith_bake_for_queue(struct _cl_command_queue* queue,
                                                     const fftsmith_transform* transform,
                                                     const fftsmith_options* options,
                                                     fftsmith_plan** plan);
FFTSMITH_API void fftsmith_plan_destroy(fftsmith_plan* plan);

/* Queues the transform behind `wait_for` and never blocks. Unless `event` is NULL, it receives one
 * event for the whole transform, which the caller releases. With NULL, the driver is spared making
 * one. */
FFTSMITH_API fftsmith_status fftsmith_enqueue(const fftsmith_plan* plan,
                                              struct _cl_command_queue* queue,
                                              fftsmith_direction direction, size_t buffer_count,
                                              const fftsmith_buffer* buffers, size_t wait_count,
                                              struct _cl_event* const* wait_for,
                                              struct _cl_event** event);
/* The same for the first `batch` members only: from 0 to the baked batch. */
FFTSMITH_API fftsmith_status fftsmith_enqueue_batch(
    const fftsmith_plan* plan, struct _cl_command_queue* queue, fftsmith_direction direction,
    size_t batch, size_t buffer_count, const fftsmith_buffer* buffers, size_t wait_count,
    struct _cl_event* const* wait_for, struct _cl_event** event);
/* The same with the arguments of the callbacks that are told a place. */
FFTSMITH_API fftsmith_status fftsmith_enqueue_with_arguments(
    const fftsmith_plan* plan, struct _cl_command_queue* queue, fftsmith_direction direction,
    size_t batch, size_t buffer_count, const fftsmith_buffer* buffers, size_t argument_count,
    const fftsmith_argument* arguments, size_t wait_count, struct _cl_event* const* wait_for,
    struct _cl_event** event);
/* The same for a convolution's filter: turns the input into a spectrum of the outline's
 * `spectrum_bytes`. */
FFTSMITH_API fftsmith_status
fftsmith_enqueue_filter(const fftsmith_plan* plan, struct _cl_command_queue* queue,
                        size_t buffer_count, const fftsmith_buffer* buffers, size_t wait_count,
                        struct _cl_event* const* wait_for, struct _cl_event** event);

FFTSMITH_API fftsmith_status fftsmith_plan_scratch_bytes(const fftsmith_plan* plan, size_t* bytes);
/* A copy of the plan's transform, to change and bake again. The caller destroys it. */
FFTSMITH_API fftsmith_status fftsmith_plan_transform(const fftsmith_plan* plan,
                                                     fftsmith_transform** transform);

/* Outlines: read-only reports that only the library allocates. */

typedef struct fftsmith_step_axis {
  size_t length;
  size_t radix_count;
  const size_t* radices;
} fftsmith_step_axis;

/* One kernel launch. */
typedef struct fftsmith_step {
  const char* kernel;
  const char* summary;
  size_t axis_count;
  const fftsmith_step_axis* const* axes;
  const char* reads;
  const char* writes;
  size_t transforms_per_group;
  size_t group_size;
  size_t groups;
  size_t local_bytes;
  const char* source;
  size_t repeats;
  bool shares_launch;
} fftsmith_step;

typedef struct fftsmith_outline {
  const char* device;
  fftsmith_schedule schedule;
  size_t split_threshold;
  size_t rank;
  const size_t* input_shape;
  const size_t* output_shape;
  size_t input_bytes;
  size_t output_bytes;
  size_t scratch_bytes;
  size_t table_bytes;
  size_t step_count;
  const fftsmith_step* const* steps;
  size_t spectrum_bytes;
  size_t filter_step_count;
  const fftsmith_step* const* filter_steps;
  const char* json;   /* All of the above, less the kernels' source. */
  size_t output_rank; /* `rank` is the input's. Only an STFT's two differ. */
} fftsmith_outline;

FFTSMITH_API fftsmith_status fftsmith_plan_outline(const fftsmith_plan* plan,
                                                   fftsmith_direction direction,
                                                   const fftsmith_outline** outline);
/* What a bake would plan for the device, without compiling or allocating anything on it. */
FFTSMITH_API fftsmith_status fftsmith_device_outline(struct _cl_device_id* device,
                                                     const fftsmith_transform* transform,
                                                     const fftsmith_options* options,
                                                     const fftsmith_outline** outline);
/* The same for the profile named in `options`, with no OpenCL device. */
FFTSMITH_API fftsmith_status fftsmith_profile_outline(const fftsmith_transform* transform,
                                                      const fftsmith_options* options,
                                                      const fftsmith_outline** outline);
FFTSMITH_API void fftsmith_outline_destroy(const fftsmith_outline* outline);

/* Tuning records. Any thread may use them. */

typedef struct fftsmith_tuning fftsmith_tuning;

FFTSMITH_API fftsmith_status fftsmith_tuning_create(fftsmith_tuning** tuning);
FFTSMITH_API void fftsmith_tuning_destroy(fftsmith_tuning* tuning);

/* Each of these adds to the records in `tuning`. */
FFTSMITH_API fftsmith_status fftsmith_tuning_merge(fftsmith_tuning* tuning,
                                                   const fftsmith_tuning* other);
FFTSMITH_API fftsmith_status fftsmith_tuning_merge_json(fftsmith_tuning* tuning, const char* text);
FFTSMITH_API fftsmith_status fftsmith_tuning_load(fftsmith_tuning* tuning, const char* path);
/* Adds the records to those in the file, which need not exist. */
FFTSMITH_API fftsmith_status fftsmith_tuning_save(const fftsmith_tuning* tuning, const char* path);
FFTSMITH_API fftsmith_status fftsmith_tuning_size(const fftsmith_tuning* tuning, size_t* count);
/* The caller destroys the text. */
FFTSMITH_API fftsmith_status fftsmith_tuning_to_json(const fftsmith_tuning* tuning,
                                                     const char** text);
/* From the text of FFTSMITH_TUNING_LOG to that of a profile, which the caller destroys. */
FFTSMITH_API fftsmith_status fftsmith_fit_profile(const char* log, const char** profile);
FFTSMITH_API void fftsmith_text_destroy(const char* text);

/* The options share the records, to which a measuring bake adds. Either may be destroyed first.
 * NULL removes them. */
FFTSMITH_API fftsmith_status fftsmith_options_set_tuning(fftsmith_options* options,
                                                         fftsmith_tuning* tuning);

/* Which size to pad to. Wherever a search is read, NULL stands for the defaults. */

/* The least length from `length` on that has no prime factor above 7. */
FFTSMITH_API fftsmith_status fftsmith_next_fast_length(size_t length, size_t* fast);

/* The sizes to consider. */
typedef struct fftsmith_size_search fftsmith_size_search;

typedef enum fftsmith_size_search_flag FFTSMITH_INT {
  FFTSMITH_SIZE_SEARCH_CROP,
  FFTSMITH_SIZE_SEARCH_SQUARE,
  FFTSMITH_SIZE_SEARCH_ALLOW_TRANSPOSE
} fftsmith_size_search_flag;

FFTSMITH_API fftsmith_status fftsmith_size_search_create(fftsmith_size_search** search);
FFTSMITH_API void fftsmith_size_search_destroy(fftsmith_size_search* search);

FFTSMITH_API fftsmith_status fftsmith_size_search_set_count(fftsmith_size_search* search,
                                                            size_t count);
FFTSMITH_API fftsmith_status fftsmith_size_search_set_max_growth(fftsmith_size_search* search,
                                                                 double percent);
FFTSMITH_API fftsmith_status fftsmith_size_search_set_max_memory(fftsmith_size_search* search,
                                                                 size_t bytes);
FFTSMITH_API fftsmith_status fftsmith_size_search_set_flag(fftsmith_size_search* search,
                                                           fftsmith_size_search_flag flag, bool on);

/* The variants of a size to time. What is not set takes both of its values. */
typedef struct fftsmith_variant_search fftsmith_variant_search;

FFTSMITH_API fftsmith_status fftsmith_variant_search_create(fftsmith_variant_search** search);
FFTSMITH_API void fftsmith_variant_search_destroy(fftsmith_variant_search* search);

FFTSMITH_API fftsmith_status fftsmith_variant_search_set_precision(fftsmith_variant_search* search,
                                                                   fftsmith_precision precision);
FFTSMITH_API fftsmith_status fftsmith_variant_search_set_real(fftsmith_variant_search* search,
                                                              bool real);
FFTSMITH_API fftsmith_status fftsmith_variant_search_set_direction(fftsmith_variant_search* search,
                                                                   fftsmith_direction direction);
FFTSMITH_API fftsmith_status fftsmith_variant_search_set_placement(fftsmith_variant_search* search,
                                                                   fftsmith_placement placement);
FFTSMITH_API fftsmith_status fftsmith_variant_search_set_batch(fftsmith_variant_search* search,
                                                               size_t batch);

/* A transform, ready to bake, and what it costs. What was not estimated or timed is 0. */
typedef struct fftsmith_advice {
  const fftsmith_transform* transform;
  size_t rank;
  const size_t* shape;
  size_t batch;
  fftsmith_kind kind;
  fftsmith_precision precision;
  fftsmith_placement placement;
  fftsmith_direction direction;
  size_t kernels;
  size_t scratch_bytes;
  size_t memory_bytes;
  double estimated_speedup;
  size_t max_batch;
  double bake_seconds;
  double seconds;
} fftsmith_advice;

/* Best first. Only the library allocates it. */
typedef struct fftsmith_ranking {
  size_t count;
  const fftsmith_advice* const* items;
} fftsmith_ranking;

/* By the planner's estimate. With a NULL device, for the profile named in `options`. */
FFTSMITH_API fftsmith_status fftsmith_recommend_sizes(struct _cl_device_id* device,
                                                      const fftsmith_transform* transform,
                                                      const fftsmith_size_search* search,
                                                      const fftsmith_options* options,
                                                      const fftsmith_ranking** ranking);
/* The recommended sizes, timed and ranked again. */
FFTSMITH_API fftsmith_status fftsmith_find_sizes(struct _cl_context* context,
                                                 struct _cl_device_id* device,
                                                 const fftsmith_transform* transform,
                                                 const fftsmith_size_search* search,
                                                 const fftsmith_options* options,
                                                 const fftsmith_ranking** ranking);
/* Times the variants of a shape that the device can hold. */
FFTSMITH_API fftsmith_status fftsmith_benchmark_variants(struct _cl_context* context,
                                                         struct _cl_device_id* device, size_t rank,
                                                         const size_t* shape,
                                                         const fftsmith_variant_search* search,
                                                         const fftsmith_options* options,
                                                         const fftsmith_ranking** ranking);
FFTSMITH_API void fftsmith_ranking_destroy(const fftsmith_ranking* ranking);

/* Device functions, as in function.hpp. */

typedef enum fftsmith_function_form FFTSMITH_INT {
  FFTSMITH_FUNCTION_LOCAL,
  FFTSMITH_FUNCTION_HELD,
  FFTSMITH_FUNCTION_ITEM
} fftsmith_function_form;

typedef struct fftsmith_function {
  const char* source;
  size_t group_size;
  size_t local_bytes;
  size_t input_values;
  size_t output_values;
} fftsmith_function;

/* With a NULL device, for the options' profile. A `group_size` of 0 leaves the choice to us. */
FFTSMITH_API fftsmith_status fftsmith_device_function(struct _cl_device_id* device,
                                                      const fftsmith_transform* transform,
                                                      const char* name, fftsmith_function_form form,
                                                      size_t group_size,
                                                      const fftsmith_options* options,
                                                      const fftsmith_function** function);
FFTSMITH_API void fftsmith_function_destroy(const fftsmith_function* function);

#ifdef __cplusplus
}
#endif
#undef FFTSMITH_INT

#endif
