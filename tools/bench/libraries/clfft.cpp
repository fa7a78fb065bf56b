#include <clFFT.h>
#include <fmt/format.h>

#include "tools/bench/libraries/libraries.hpp"
#include "tools/bench/libraries/opencl_workspace.hpp"

namespace fftsmith::bench {
namespace {

void check(clfftStatus status) {
  if (status == CLFFT_NOTIMPLEMENTED) throw Refusal("not implemented");
  if (status == CLFFT_SUCCESS) return;
  throw std::runtime_error(fmt::format("status {}", static_cast<int>(status)));
}

/// clFFT lists the fastest axis first.
template <class Integer>
std::vector<std::size_t> reversed(const std::vector<Integer>& values) {
  return {values.rbegin(), values.rend()};
}

clfftLayout layout_of(const Operand& side, Kind kind) {
  if (kind == Kind::complex) return CLFFT_COMPLEX_INTERLEAVED;
  return side.complex ? CLFFT_HERMITIAN_INTERLEAVED : CLFFT_REAL;
}

void describe(clfftPlanHandle handle, const Transform& transform) {
  const Operands sides = operands(transform);
  const auto rank = static_cast<clfftDim>(transform.shape.size());
  const bool single = transform.precision == Precision::float32;
  const bool in_place = transform.placement == Placement::in_place;
  check(clfftSetPlanPrecision(handle, single ? CLFFT_SINGLE : CLFFT_DOUBLE));
  check(clfftSetLayout(handle, layout_of(sides.input, transform.kind),
                       layout_of(sides.output, transform.kind)));
  check(clfftSetResultLocation(handle, in_place ? CLFFT_INPLACE : CLFFT_OUTOFPLACE));
  check(clfftSetPlanInStride(handle, rank, reversed(sides.input.strides).data()));
  check(clfftSetPlanOutStride(handle, rank, reversed(sides.output.strides).data()));
  check(clfftSetPlanDistance(handle, static_cast<std::size_t>(sides.input.batch_stride),
                             static_cast<std::size_t>(sides.output.batch_stride)));
  check(clfftSetPlanBatchSize(handle, transform.batch));
  check(clfftSetPlanScale(handle, CLFFT_BACKWARD, 1));
}

Launch plan(OpenClWorkspace& space, const Problem& problem) {
  const Transform& transform = problem.transform;
  require_plain(transform);
  require_fourier(transform);
  require_all_axes(transform, 3);
  clfftPlanHandle handle = 0;
  check(clfftCreateDefaultPlan(&handle, space.context(),
                               static_cast<clfftDim>(transform.shape.size()),
                               reversed(transform.shape).data()));
  const std::shared_ptr<void> owner(nullptr,
                                    [handle](void*) mutable { clfftDestroyPlan(&handle); });
  describe(handle, transform);
  check(clfftBakePlan(handle, 1, &space.queue(), nullptr, nullptr));

  const auto direction = problem.direction() == Direction::forward ? CLFFT_FORWARD : CLFFT_BACKWARD;
  cl_mem* const output = &space.buffers[result_slot(transform)]();
  return [&space, owner, handle, direction, output] {
    check(clfftEnqueueTransform(handle, direction, 1, &space.queue(), 0, nullptr, nullptr,
                                &space.buffers[Workspace::input](), output, nullptr));
  };
}

}  // namespace

Library make_clfft(const Platform& platform) {
  clfftSetupData setup{};
  check(clfftInitSetupData(&setup));
  check(clfftSetup(&setup));
  const std::shared_ptr<void> session(nullptr, [](void*) { clfftTeardown(); });
  check(clfftGetVersion(&setup.major, &setup.minor, &setup.patch));
  return {
      "clFFT", fmt::format("{}.{}.{}", setup.major, setup.minor, setup.patch), Library::Role::peer,
      platform.opencl,
      [session, space = platform.opencl](const Problem& problem) { return plan(*space, problem); }};
}

}  // namespace fftsmith::bench
