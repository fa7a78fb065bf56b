/* The interface of clFFT 2.12, as fftsmith's drop-in library provides it.
 *
 * Make a plan, change its settings, bake it, and enqueue it as often as needed. Entry 0 of a list
 * of lengths or strides is the fastest axis. Every function may be called from any thread.
 */
#ifndef CLFFT_H
#define CLFFT_H

#if defined(__APPLE__) && !defined(CLFFT_EXPORTS)
#include <OpenCL/cl.h>
#else
#include <CL/cl.h>
#endif

#include "clFFT.version.h"

#ifndef _WIN32
#define CLFFTAPI __attribute__((visibility("default")))
#elif defined(CLFFT_EXPORTS)
#define CLFFTAPI __declspec(dllexport)
#else
#define CLFFTAPI __declspec(dllimport)
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef enum clfftStatus_ {
  CLFFT_SUCCESS = CL_SUCCESS,

  /* OpenCL's statuses keep their values. */
  CLFFT_DEVICE_NOT_FOUND = CL_DEVICE_NOT_FOUND,
  CLFFT_DEVICE_NOT_AVAILABLE = CL_DEVICE_NOT_AVAILABLE,
  CLFFT_COMPILER_NOT_AVAILABLE = CL_COMPILER_NOT_AVAILABLE,
  CLFFT_MEM_OBJECT_ALLOCATION_FAILURE = CL_MEM_OBJECT_ALLOCATION_FAILURE,
  CLFFT_OUT_OF_RESOURCES = CL_OUT_OF_RESOURCES,
  CLFFT_OUT_OF_HOST_MEMORY = CL_OUT_OF_HOST_MEMORY,
  CLFFT_PROFILING_INFO_NOT_AVAILABLE = CL_PROFILING_INFO_NOT_AVAILABLE,
  CLFFT_MEM_COPY_OVERLAP = CL_MEM_COPY_OVERLAP,
  CLFFT_IMAGE_FORMAT_MISMATCH = CL_IMAGE_FORMAT_MISMATCH,
  CLFFT_IMAGE_FORMAT_NOT_SUPPORTED = CL_IMAGE_FORMAT_NOT_SUPPORTED,
  CLFFT_BUILD_PROGRAM_FAILURE = CL_BUILD_PROGRAM_FAILURE,
  CLFFT_MAP_FAILURE = CL_MAP_FAILURE,
  CLFFT_INVALID_VALUE = CL_INVALID_VALUE,
  CLFFT_INVALID_DEVICE_TYPE = CL_INVALID_DEVICE_TYPE,
  CLFFT_INVALID_PLATFORM = CL_INVALID_PLATFORM,
  CLFFT_INVALID_DEVICE = CL_INVALID_DEVICE,
  CLFFT_INVALID_CONTEXT = CL_INVALID_CONTEXT,
  CLFFT_INVALID_QUEUE_PROPERTIES = CL_INVALID_QUEUE_PROPERTIES,
  CLFFT_INVALID_COMMAND_QUEUE = CL_INVALID_COMMAND_QUEUE,
  CLFFT_INVALID_HOST_PTR = CL_INVALID_HOST_PTR,
  CLFFT_INVALID_MEM_OBJECT = CL_INVALID_MEM_OBJECT,
  CLFFT_INVALID_IMAGE_FORMAT_DESCRIPTOR = CL_INVALID_IMAGE_FORMAT_DESCRIPTOR,
  CLFFT_INVALID_IMAGE_SIZE = CL_INVALID_IMAGE_SIZE,
  CLFFT_INVALID_SAMPLER = CL_INVALID_SAMPLER,
  CLFFT_INVALID_BINARY = CL_INVALID_BINARY,
  CLFFT_INVALID_BUILD_OPTIONS = CL_INVALID_BUILD_OPTIONS,
  CLFFT_INVALID_PROGRAM = CL_INVALID_PROGRAM,
  CLFFT_INVALID_PROGRAM_EXECUTABLE = CL_INVALID_PROGRAM_EXECUTABLE,
  CLFFT_INVALID_KERNEL_NAME = CL_INVALID_KERNEL_NAME,
  CLFFT_INVALID_KERNEL_DEFINITION = CL_INVALID_KERNEL_DEFINITION,
  CLFFT_INVALID_KERNEL = CL_INVALID_KERNEL,
  CLFFT_INVALID_ARG_INDEX = CL_INVALID_ARG_INDEX,
  CLFFT_INVALID_ARG_VALUE = CL_INVALID_ARG_VALUE,
  CLFFT_INVALID_ARG_SIZE = CL_INVALID_ARG_SIZE,
  CLFFT_INVALID_KERNEL_ARGS = CL_INVALID_KERNEL_ARGS,
  CLFFT_INVALID_WORK_DIMENSION = CL_INVALID_WORK_DIMENSION,
  CLFFT_INVALID_WORK_GROUP_SIZE = CL_INVALID_WORK_GROUP_SIZE,
  CLFFT_INVALID_WORK_ITEM_SIZE = CL_INVALID_WORK_ITEM_SIZE,
  CLFFT_INVALID_GLOBAL_OFFSET = CL_INVALID_GLOBAL_OFFSET,
  CLFFT_INVALID_EVENT_WAIT_LIST = CL_INVALID_EVENT_WAIT_LIST,
  CLFFT_INVALID_EVENT = CL_INVALID_EVENT,
  CLFFT_INVALID_OPERATION = CL_INVALID_OPERATION,
  CLFFT_INVALID_GL_OBJECT = CL_INVALID_GL_OBJECT,
  CLFFT_INVALID_BUFFER_SIZE = CL_INVALID_BUFFER_SIZE,
  CLFFT_INVALID_MIP_LEVEL = CL_INVALID_MIP_LEVEL,
  CLFFT_INVALID_GLOBAL_WORK_SIZE = CL_INVALID_GLOBAL_WORK_SIZE,

  CLFFT_BUGCHECK = 4096,
  CLFFT_NOTIMPLEMENTED,
  CLFFT_TRANSPOSED_NOTIMPLEMENTED,
  CLFFT_FILE_NOT_FOUND,
  CLFFT_FILE_CREATE_FAILURE,
  CLFFT_VERSION_MISMATCH,
  CLFFT_INVALID_PLAN,
  CLFFT_DEVICE_NO_DOUBLE,
  CLFFT_DEVICE_MISMATCH,
  CLFFT_ENDSTATUS
} clfftStatus;

typedef enum clfftDim_ { CLFFT_1D = 1, CLFFT_2D, CLFFT_3D, ENDDIMENSION } clfftDim;

/* A planar side takes two buffers, real part first. A Hermitian side holds N/2 + 1 values along
 * axis 0, and goes with a real side. */
typedef enum clfftLayout_ {
  CLFFT_COMPLEX_INTERLEAVED = 1,
  CLFFT_COMPLEX_PLANAR,
  CLFFT_HERMITIAN_INTERLEAVED,
  CLFFT_HERMITIAN_PLANAR,
  CLFFT_REAL,
  ENDLAYOUT
} clfftLayout;

/* The FAST precisions are refused. */
typedef enum clfftPrecision_ {
  CLFFT_SINGLE = 1,
  CLFFT_DOUBLE,
  CLFFT_SINGLE_FAST,
  CLFFT_DOUBLE_FAST,
  ENDPRECISION
} clfftPrecision;

/* The sign of the exponent. */
typedef enum clfftDirection_ {
  CLFFT_FORWARD = -1,
  CLFFT_MINUS = CLFFT_FORWARD,
  CLFFT_BACKWARD = 1,
  CLFFT_PLUS = CLFFT_BACKWARD,
  ENDDIRECTION
} clfftDirection;

typedef enum clfftResultLocation_ {
  CLFFT_INPLACE = 1,
  CLFFT_OUTOFPLACE,
  ENDPLACE
} clfftResultLocation;

typedef enum clfftResultTransposed_ {
  CLFFT_NOTRANSPOSE = 1,
  CLFFT_TRANSPOSED,
  ENDTRANSPOSED
} clfftResultTransposed;

typedef enum clfftCallbackType_ { PRECALLBACK, POSTCALLBACK } clfftCallbackType;

typedef size_t clfftPlanHandle;

/* A debug flag: write the text of each new kernel to the working directory. */
#define CLFFT_DUMP_PROGRAMS 1

typedef struct clfftSetupData_ {
  cl_uint major;
  cl_uint minor;
  cl_uint patch;
  cl_ulong debugFlags;
} clfftSetupData;

/* The library */

static __inline clfftStatus clfftInitSetupData(clfftSetupData* data) {
  if (!data) return CLFFT_INVALID_HOST_PTR;
  data->major = clfftVersionMajor;
  data->minor = clfftVersionMinor;
  data->patch = clfftVersionPatch;
  data->debugFlags = 0;
  return CLFFT_SUCCESS;
}

/* Optional. Reads the environment and, unless `data` is NULL, takes its debug flags. */
CLFFTAPI clfftStatus clfftSetup(const clfftSetupData* data);
/* Frees every plan and program of the process. The library stays usable. */
CLFFTAPI clfftStatus clfftTeardown(void);
CLFFTAPI clfftStatus clfftGetVersion(cl_uint* major, cl_uint* minor, cl_uint* patch);

/* A plan's life */

/* One packed transform of interleaved complex floats, in place, scaled by 1/N backward. */
CLFFTAPI clfftStatus clfftCreateDefaultPlan(clfftPlanHandle* plan, cl_context context, clfftDim dim,
                                            const size_t* lengths);
/* The copy is unbaked and has no callbacks. */
CLFFTAPI clfftStatus clfftCopyPlan(clfftPlanHandle* copy, cl_context context, clfftPlanHandle plan);
/* Compiles the plan for the device of one queue. `notify` and `notify_data` must be NULL. */
CLFFTAPI clfftStatus clfftBakePlan(clfftPlanHandle plan, cl_uint queue_count,
                                   cl_command_queue* queues,
                                   void(CL_CALLBACK* notify)(clfftPlanHandle, void*),
                                   void* notify_data);
/* The bytes of temporary buffer that a baked plan needs, which may be 0. */
CLFFTAPI clfftStatus clfftGetTmpBufSize(clfftPlanHandle plan, size_t* bytes);
/* Queues the transform on one queue, after baking it if need be. A real transform ignores
 * `direction`, and one in place ignores `outputs`. `event` may be NULL. Given no `temporary`, the
 * plan allocates its own. */
CLFFTAPI clfftStatus clfftEnqueueTransform(clfftPlanHandle plan, clfftDirection direction,
                                           cl_uint queue_count, cl_command_queue* queues,
                                           cl_uint wait_count, const cl_event* wait_for,
                                           cl_event* event, cl_mem* inputs, cl_mem* outputs,
                                           cl_mem temporary);
/* Sets `*plan` to 0. Transforms that are already queued still complete. */
CLFFTAPI clfftStatus clfftDestroyPlan(clfftPlanHandle* plan);

/* A plan's settings. A setter changes nothing else, and leaves the plan unbaked. */

CLFFTAPI clfftStatus clfftGetPlanContext(clfftPlanHandle plan, cl_context* context);

CLFFTAPI clfftStatus clfftGetPlanPrecision(clfftPlanHandle plan, clfftPrecision* precision);
CLFFTAPI clfftStatus clfftSetPlanPrecision(clfftPlanHandle plan, clfftPrecision precision);

CLFFTAPI clfftStatus clfftGetPlanScale(clfftPlanHandle plan, clfftDirection direction,
                                       cl_float* scale);
CLFFTAPI clfftStatus clfftSetPlanScale(clfftPlanHandle plan, clfftDirection direction,
                                       cl_float scale);

CLFFTAPI clfftStatus clfftGetPlanBatchSize(clfftPlanHandle plan, size_t* batch);
CLFFTAPI clfftStatus clfftSetPlanBatchSize(clfftPlanHandle plan, size_t batch);

/* The setter cuts the lengths and strides, or extends them with zeros. */
CLFFTAPI clfftStatus clfftGetPlanDim(clfftPlanHandle plan, clfftDim* dim, cl_uint* count);
CLFFTAPI clfftStatus clfftSetPlanDim(clfftPlanHandle plan, clfftDim dim);

/* The setter also sets the dimension. A real transform has the lengths of its real side. */
CLFFTAPI clfftStatus clfftGetPlanLength(clfftPlanHandle plan, clfftDim dim, size_t* lengths);
CLFFTAPI clfftStatus clfftSetPlanLength(clfftPlanHandle plan, clfftDim dim, const size_t* lengths);

/* Strides and distances count pairs on an interleaved side, and scalars on any other. */
CLFFTAPI clfftStatus clfftGetPlanInStride(clfftPlanHandle plan, clfftDim dim, size_t* strides);
CLFFTAPI clfftStatus clfftSetPlanInStride(clfftPlanHandle plan, clfftDim dim, size_t* strides);
CLFFTAPI clfftStatus clfftGetPlanOutStride(clfftPlanHandle plan, clfftDim dim, size_t* strides);
CLFFTAPI clfftStatus clfftSetPlanOutStride(clfftPlanHandle plan, clfftDim dim, size_t* strides);
CLFFTAPI clfftStatus clfftGetPlanDistance(clfftPlanHandle plan, size_t* input, size_t* output);
CLFFTAPI clfftStatus clfftSetPlanDistance(clfftPlanHandle plan, size_t input, size_t output);

CLFFTAPI clfftStatus clfftGetLayout(clfftPlanHandle plan, clfftLayout* input, clfftLayout* output);
CLFFTAPI clfftStatus clfftSetLayout(clfftPlanHandle plan, clfftLayout input, clfftLayout output);

CLFFTAPI clfftStatus clfftGetResultLocation(clfftPlanHandle plan, clfftResultLocation* location);
CLFFTAPI clfftStatus clfftSetResultLocation(clfftPlanHandle plan, clfftResultLocation location);

/* A transposed result has element (k0, k1) at k0 N1 + k1. It needs a packed complex 2-D plan whose
 * lengths are powers of two, with N0 >= 64 and N1 >= 32. */
CLFFTAPI clfftStatus clfftGetPlanTransposeResult(clfftPlanHandle plan,
                                                 clfftResultTransposed* transposed);
CLFFTAPI clfftStatus clfftSetPlanTransposeResult(clfftPlanHandle plan,
                                                 clfftResultTransposed transposed);

/* Replaces each load or each store by the OpenCL C function `name` of `source`. Both strings are
 * read when the plan is baked. `data` is NULL or points to one buffer, which is not retained. A
 * baked plan stays baked, and compiles the callback when it is next used. */
CLFFTAPI clfftStatus clfftSetPlanCallback(clfftPlanHandle plan, const char* name,
                                          const char* source, int local_bytes,
                                          clfftCallbackType type, cl_mem* data, int data_count);

#ifdef __cplusplus
}
#endif

#endif
