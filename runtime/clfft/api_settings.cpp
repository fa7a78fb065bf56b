// The exported getters and setters. A setter checks its arguments before it calls edit(), so a
// refusal leaves the plan as it was.

#include <algorithm>
#include <utility>

#include "clFFT.h"
#include "library.hpp"

using namespace fftsmith::clfft;

namespace {

clfftStatus with_settings(clfftPlanHandle plan, const std::invocable<const Settings&> auto& body) {
  return with_plan(plan, [&](const ClientPlan& found) { body(found.settings()); });
}

/// clFFT checks only the upper end of an enumeration, and so accepts 0.
template <class Enum>
void require_below(Enum value, Enum sentinel) {
  require(value < sentinel, CLFFT_INVALID_ARG_VALUE);
}

void write_sizes(const Sizes& sizes, clfftDim dim, size_t* values) {
  require(values != nullptr, CLFFT_INVALID_HOST_PTR);
  require(rank_of(dim) <= sizes.size(), CLFFT_INVALID_ARG_INDEX);
  std::copy_n(sizes.begin(), rank_of(dim), values);
}

clfftStatus set_strides(clfftPlanHandle plan, Side Settings::*side, clfftDim dim,
                        const size_t* strides) {
  return with_plan(plan, [&](ClientPlan& found) {
    Sizes checked = read_sizes(dim, strides);
    (found.edit().*side).strides = std::move(checked);
  });
}

double Settings::*scale_of(clfftDirection direction) {
  require_below(direction, ENDDIRECTION);
  return direction == CLFFT_FORWARD ? &Settings::forward_scale : &Settings::backward_scale;
}

bool is_complex(clfftLayout layout) {
  return layout == CLFFT_COMPLEX_INTERLEAVED || layout == CLFFT_COMPLEX_PLANAR;
}

bool is_hermitian(clfftLayout layout) {
  return layout == CLFFT_HERMITIAN_INTERLEAVED || layout == CLFFT_HERMITIAN_PLANAR;
}

bool go_together(clfftLayout input, clfftLayout output) {
  if (input == CLFFT_REAL) return is_hermitian(output);
  if (output == CLFFT_REAL) return is_hermitian(input);
  return is_complex(input) && is_complex(output);
}

}  // namespace

clfftStatus clfftGetPlanContext(clfftPlanHandle plan, cl_context* context) {
  return with_plan(plan,
                   [&](const ClientPlan& found) { pointee(context) = found.context().get(); });
}

clfftStatus clfftGetPlanPrecision(clfftPlanHandle plan, clfftPrecision* precision) {
  return with_settings(plan, [&](const Settings& now) { pointee(precision) = now.precision; });
}

clfftStatus clfftSetPlanPrecision(clfftPlanHandle plan, clfftPrecision precision) {
  return with_plan(plan, [&](ClientPlan& found) {
    require_below(precision, ENDPRECISION);
    require(precision <= CLFFT_DOUBLE, CLFFT_NOTIMPLEMENTED);
    found.edit().precision = precision;
  });
}

clfftStatus clfftGetPlanScale(clfftPlanHandle plan, clfftDirection direction, cl_float* scale) {
  return with_settings(plan, [&](const Settings& now) {
    pointee(scale) = static_cast<cl_float>(now.*scale_of(direction));
  });
}

clfftStatus clfftSetPlanScale(clfftPlanHandle plan, clfftDirection direction, cl_float scale) {
  return with_plan(plan, [&](ClientPlan& found) {
    const auto field = scale_of(direction);
    found.edit().*field = scale;
  });
}

clfftStatus clfftGetPlanBatchSize(clfftPlanHandle plan, size_t* batch) {
  return with_settings(plan, [&](const Settings& now) { pointee(batch) = now.batch; });
}

clfftStatus clfftSetPlanBatchSize(clfftPlanHandle plan, size_t batch) {
  return with_plan(plan, [&](ClientPlan& found) { found.edit().batch = batch; });
}

clfftStatus clfftGetPlanDim(clfftPlanHandle plan, clfftDim* dim, cl_uint* count) {
  return with_settings(plan, [&](const Settings& now) {
    pointee(dim) = static_cast<clfftDim>(now.lengths.size());
    pointee(count) = static_cast<cl_uint>(now.lengths.size());
  });
}

clfftStatus clfftSetPlanDim(clfftPlanHandle plan, clfftDim dim) {
  return with_plan(plan, [&](ClientPlan& found) {
    const size_t rank = rank_of(dim);
    Settings& settings = found.edit();
    settings.lengths.resize(rank);
    settings.input.strides.resize(rank);
    settings.output.strides.resize(rank);
  });
}

clfftStatus clfftGetPlanLength(clfftPlanHandle plan, clfftDim dim, size_t* lengths) {
  return with_settings(plan, [&](const Settings& now) { write_sizes(now.lengths, dim, lengths); });
}

clfftStatus clfftSetPlanLength(clfftPlanHandle plan, clfftDim dim, const size_t* lengths) {
  return with_plan(plan, [&](ClientPlan& found) {
    Sizes checked = read_sizes(dim, lengths);
    check_lengths(checked);
    found.edit().lengths = std::move(checked);
  });
}

clfftStatus clfftGetPlanInStride(clfftPlanHandle plan, clfftDim dim, size_t* strides) {
  return with_settings(plan,
                       [&](const Settings& now) { write_sizes(now.input.strides, dim, strides); });
}

clfftStatus clfftSetPlanInStride(clfftPlanHandle plan, clfftDim dim, size_t* strides) {
  return set_strides(plan, &Settings::input, dim, strides);
}

clfftStatus clfftGetPlanOutStride(clfftPlanHandle plan, clfftDim dim, size_t* strides) {
  return with_settings(plan,
                       [&](const Settings& now) { write_sizes(now.output.strides, dim, strides); });
}

clfftStatus clfftSetPlanOutStride(clfftPlanHandle plan, clfftDim dim, size_t* strides) {
  return set_strides(plan, &Settings::output, dim, strides);
}

clfftStatus clfftGetPlanDistance(clfftPlanHandle plan, size_t* input, size_t* output) {
  return with_settings(plan, [&](const Settings& now) {
    pointee(input) = now.input.distance;
    pointee(output) = now.output.distance;
  });
}

clfftStatus clfftSetPlanDistance(clfftPlanHandle plan, size_t input, size_t output) {
  return with_plan(plan, [&](ClientPlan& found) {
    Settings& settings = found.edit();
    settings.input.distance = input;
    settings.output.distance = output;
  });
}

clfftStatus clfftGetLayout(clfftPlanHandle plan, clfftLayout* input, clfftLayout* output) {
  return with_settings(plan, [&](const Settings& now) {
    pointee(input) = now.input.layout;
    pointee(output) = now.output.layout;
  });
}

clfftStatus clfftSetLayout(clfftPlanHandle plan, clfftLayout input, clfftLayout output) {
  return with_plan(plan, [&](ClientPlan& found) {
    require_below(std::max(input, output), ENDLAYOUT);
    require(go_together(input, output), CLFFT_NOTIMPLEMENTED);
    Settings& settings = found.edit();
    settings.input.layout = input;
    settings.output.layout = output;
  });
}

clfftStatus clfftGetResultLocation(clfftPlanHandle plan, clfftResultLocation* location) {
  return with_settings(plan, [&](const Settings& now) { pointee(location) = now.location; });
}

clfftStatus clfftSetResultLocation(clfftPlanHandle plan, clfftResultLocation location) {
  return with_plan(plan, [&](ClientPlan& found) {
    require_below(location, ENDPLACE);
    found.edit().location = location;
  });
}

clfftStatus clfftGetPlanTransposeResult(clfftPlanHandle plan, clfftResultTransposed* transposed) {
  return with_settings(plan, [&](const Settings& now) { pointee(transposed) = now.transposed; });
}

clfftStatus clfftSetPlanTransposeResult(clfftPlanHandle plan, clfftResultTransposed transposed) {
  return with_plan(plan, [&](ClientPlan& found) {
    require_below(transposed, ENDTRANSPOSED);
    found.edit().transposed = transposed;
  });
}

clfftStatus clfftSetPlanCallback(clfftPlanHandle plan, const char* name, const char* source,
                                 int local_bytes, clfftCallbackType type, cl_mem* data,
                                 int data_count) {
  return with_plan(plan, [&](ClientPlan& found) {
    require(type == PRECALLBACK || type == POSTCALLBACK, CLFFT_INVALID_ARG_VALUE);
    require(name != nullptr && source != nullptr && data_count >= 0, CLFFT_INVALID_ARG_VALUE);
    require(data_count <= 1, CLFFT_NOTIMPLEMENTED);
    found.set_callback(type, {.name = name,
                              .source = source,
                              .local_bytes = static_cast<size_t>(std::max(local_bytes, 0)),
                              .data = data != nullptr ? data[0] : nullptr});
  });
}
