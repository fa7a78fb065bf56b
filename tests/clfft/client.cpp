#include "tests/clfft/client.hpp"

#include "tests/support/catch.hpp"
#include "tests/support/device.hpp"
#include "tools/verify/geometry.hpp"

using namespace fftsmith;

namespace {

clfftLayout layout_of(const verify::Side& side, Kind kind) {
  if (!side.complex) return CLFFT_REAL;
  if (kind == Kind::complex) return side.planar ? CLFFT_COMPLEX_PLANAR : CLFFT_COMPLEX_INTERLEAVED;
  return side.planar ? CLFFT_HERMITIAN_PLANAR : CLFFT_HERMITIAN_INTERLEAVED;
}

/// A side's strides in clFFT's order, and then its distance.
Sizes reversed_strides(const verify::Side& side) {
  return {side.strides.rbegin(), side.strides.rend()};
}

}  // namespace

Client::Client() : device(test_device()), context(device), queue(context, device) {}

Client::~Client() { drop_in().Teardown(); }

clfftPlanHandle Client::create(const Sizes& lengths, const Api& api) const {
  clfftPlanHandle plan = 0;
  const auto dim = static_cast<clfftDim>(lengths.size());
  REQUIRE(api.CreateDefaultPlan(&plan, context(), dim, lengths.data()) == CLFFT_SUCCESS);
  return plan;
}

clfftPlanHandle Client::describe(const Transform& transform, const Api& api) const {
  const clfftPlanHandle plan = create({transform.shape.rbegin(), transform.shape.rend()}, api);
  const auto dim = static_cast<clfftDim>(transform.shape.size());
  const verify::Side input = verify::input_side(transform);
  const verify::Side output = verify::output_side(transform);
  Sizes input_strides = reversed_strides(input);
  Sizes output_strides = reversed_strides(output);
  const bool single = transform.precision == Precision::float32;
  const bool in_place = transform.placement == Placement::in_place;
  for (const clfftStatus status : {
           api.SetPlanPrecision(plan, single ? CLFFT_SINGLE : CLFFT_DOUBLE),
           api.SetResultLocation(plan, in_place ? CLFFT_INPLACE : CLFFT_OUTOFPLACE),
           api.SetLayout(plan, layout_of(input, transform.kind), layout_of(output, transform.kind)),
           api.SetPlanInStride(plan, dim, input_strides.data()),
           api.SetPlanOutStride(plan, dim, output_strides.data()),
           api.SetPlanDistance(plan, input_strides.back(), output_strides.back()),
           api.SetPlanBatchSize(plan, transform.batch),
       }) {
    REQUIRE(status == CLFFT_SUCCESS);
  }
  if (transform.norm == Norm::none) {
    api.SetPlanScale(plan, CLFFT_FORWARD, static_cast<cl_float>(transform.forward_scale));
    api.SetPlanScale(plan, CLFFT_BACKWARD, static_cast<cl_float>(transform.inverse_scale));
  }
  return plan;
}

clfftStatus Client::bake(clfftPlanHandle plan, const Api& api) {
  return api.BakePlan(plan, 1, &queue(), nullptr, nullptr);
}

Sizes get_sizes(decltype(&clfftGetPlanLength) getter, clfftPlanHandle plan, clfftDim dim) {
  Sizes values(dim);
  REQUIRE(getter(plan, dim, values.data()) == CLFFT_SUCCESS);
  return values;
}
