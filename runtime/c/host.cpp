#include "fftsmith/host.h"

#include <cstdint>
#include <span>

#include "boundary.hpp"

using namespace fftsmith;
using namespace fftsmith::c;

struct fftsmith_host_plan : UntypedHostPlan {};

namespace {

template <class T>
std::span<T> to_array(size_t count, T* values, const char* name) {
  if (count == 0) return {};
  if (count > PTRDIFF_MAX / sizeof(T)) refuse(std::string(name) + " is larger than any memory");
  return {&pointee(values, name), count};
}

void check_types(const Transform& planned, detail::ElementTypes types) {
  if (planned.quantity != Quantity::value) {
    throw Error(ErrorCode::invalid_transform,
                "a plan with a quantity is run by fftsmith_host_run()");
  }
  const Transform called = detail::typed(planned, types);
  if (called.precision != planned.precision || called.kind != planned.kind) {
    throw Error(ErrorCode::invalid_transform,
                "the arrays do not have the plan's kind and precision; set those in its transform");
  }
}

template <class In, class Out>
fftsmith_status run(const fftsmith_host_plan* plan, fftsmith_direction direction, size_t batch,
                    size_t input_count, const In* input, size_t output_count, Out* output) {
  return guarded([&] {
    constexpr detail::ElementTypes types = detail::element_types<In, Out>;
    const HostArrays arrays{
        .input = std::as_bytes(to_array(input_count, input, "input")),
        .output = std::as_writable_bytes(to_array(output_count, output, "output")),
        .batch = batch};
    if (plan == nullptr) {
      transform_bytes(detail::typed({.batch = batch}, types, arrays), to_direction(direction),
                      arrays);
    } else {
      check_types(plan->transform(), types);
      plan->run(to_direction(direction), arrays);
    }
  });
}

}  // namespace

fftsmith_status fftsmith_host_plan_create(const fftsmith_transform* transform,
                                          const fftsmith_options* options, const char* device,
                                          size_t max_device_bytes, fftsmith_host_plan** plan) {
  return hand_out(plan, "plan", [&] {
    HostOptions host{.device = device != nullptr ? device : "", .bake = or_defaults(options)};
    if (max_device_bytes > 0) host.max_device_bytes = max_device_bytes;
    return new fftsmith_host_plan{UntypedHostPlan(pointee(transform, "transform"), host)};
  });
}

void fftsmith_host_plan_destroy(fftsmith_host_plan* plan) { delete plan; }

fftsmith_status fftsmith_host_c2c_float(const fftsmith_host_plan* plan,
                                        fftsmith_direction direction, size_t batch,
                                        size_t input_count, const fftsmith_complex_float* input,
                                        size_t output_count, fftsmith_complex_float* output) {
  return run(plan, direction, batch, input_count, input, output_count, output);
}

fftsmith_status fftsmith_host_r2c_float(const fftsmith_host_plan* plan, size_t batch,
                                        size_t input_count, const float* input, size_t output_count,
                                        fftsmith_complex_float* output) {
  return run(plan, FFTSMITH_FORWARD, batch, input_count, input, output_count, output);
}

fftsmith_status fftsmith_host_c2r_float(const fftsmith_host_plan* plan, size_t batch,
                                        size_t input_count, const fftsmith_complex_float* input,
                                        size_t output_count, float* output) {
  return run(plan, FFTSMITH_INVERSE, batch, input_count, input, output_count, output);
}

fftsmith_status fftsmith_host_r2r_float(const fftsmith_host_plan* plan,
                                        fftsmith_direction direction, size_t batch,
                                        size_t input_count, const float* input, size_t output_count,
                                        float* output) {
  return run(plan, direction, batch, input_count, input, output_count, output);
}

fftsmith_status fftsmith_host_c2c_double(const fftsmith_host_plan* plan,
                                         fftsmith_direction direction, size_t batch,
                                         size_t input_count, const fftsmith_complex_double* input,
                                         size_t output_count, fftsmith_complex_double* output) {
  return run(plan, direction, batch, input_count, input, output_count, output);
}

fftsmith_status fftsmith_host_r2c_double(const fftsmith_host_plan* plan, size_t batch,
                                         size_t input_count, const double* input,
                                         size_t output_count, fftsmith_complex_double* output) {
  return run(plan, FFTSMITH_FORWARD, batch, input_count, input, output_count, output);
}

fftsmith_status fftsmith_host_c2r_double(const fftsmith_host_plan* plan, size_t batch,
                                         size_t input_count, const fftsmith_complex_double* input,
                                         size_t output_count, double* output) {
  return run(plan, FFTSMITH_INVERSE, batch, input_count, input, output_count, output);
}

fftsmith_status fftsmith_host_r2r_double(const fftsmith_host_plan* plan,
                                         fftsmith_direction direction, size_t batch,
                                         size_t input_count, const double* input,
                                         size_t output_count, double* output) {
  return run(plan, direction, batch, input_count, input, output_count, output);
}

fftsmith_status fftsmith_host_run(const fftsmith_host_plan* plan, fftsmith_direction direction,
                                  size_t batch, size_t input_bytes, const void* input,
                                  size_t filter_bytes, const void* filter, size_t output_bytes,
                                  void* output) {
  return guarded([&] {
    const HostArrays arrays{
        .input = to_array(input_bytes, static_cast<const std::byte*>(input), "input"),
        .output = to_array(output_bytes, static_cast<std::byte*>(output), "output"),
        .filter = to_array(filter_bytes, static_cast<const std::byte*>(filter), "filter"),
        .batch = batch};
    pointee(plan, "plan").run(to_direction(direction), arrays);
  });
}
