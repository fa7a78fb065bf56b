// Intel's oneMKL on the host, through its own interface and on every core.

#include <fmt/format.h>
#include <mkl_dfti.h>
#include <mkl_service.h>

#include "tools/bench/libraries/host_workspace.hpp"
#include "tools/bench/libraries/libraries.hpp"

// Of Intel's OpenMP, whose header other compilers hide with their own.
extern "C" void kmp_set_blocktime(int milliseconds);

namespace fftsmith::bench {
namespace {

/// Long enough for the threads to stay awake from one run to the next. The default is 200.
constexpr std::chrono::milliseconds block_time{1};

void check(MKL_LONG status) {
  if (status == DFTI_NO_ERROR) return;
  if (DftiErrorClass(status, DFTI_UNIMPLEMENTED) != 0) throw Refusal(DftiErrorMessage(status));
  throw std::runtime_error(DftiErrorMessage(status));
}

using Descriptor = std::shared_ptr<DFTI_DESCRIPTOR>;

Descriptor create(const Transform& transform) {
  std::vector<MKL_LONG> lengths;
  for (const std::size_t axis : tools::axes_of(transform))
    lengths.push_back(static_cast<MKL_LONG>(transform.shape[axis]));
  const auto precision = transform.precision == Precision::float32 ? DFTI_SINGLE : DFTI_DOUBLE;
  const auto domain = transform.kind == Kind::complex ? DFTI_COMPLEX : DFTI_REAL;
  const auto rank = static_cast<MKL_LONG>(lengths.size());
  DFTI_DESCRIPTOR_HANDLE handle = nullptr;
  check(rank == 1 ? DftiCreateDescriptor(&handle, precision, domain, 1, lengths.front())
                  : DftiCreateDescriptor(&handle, precision, domain, rank, lengths.data()));
  return {handle, [](DFTI_DESCRIPTOR_HANDLE owned) { DftiFreeDescriptor(&owned); }};
}

Launch plan(HostWorkspace& space, const Problem& problem) {
  const Transform& transform = problem.transform;
  require_plain(transform);
  require_fourier(transform);
  const Loop loop = require_one_loop(transform, 7);
  const Descriptor descriptor = create(transform);
  const auto set = [&](DFTI_CONFIG_PARAM parameter, auto value) {
    check(DftiSetValue(descriptor.get(), parameter, value));
  };
  const auto set_side = [&](bool forward, const Operand& side, MKL_LONG distance) {
    std::vector<MKL_LONG> offset_and_strides{0};
    for (const std::size_t axis : tools::axes_of(transform))
      offset_and_strides.push_back(side.strides[axis]);
    set(forward ? DFTI_FWD_STRIDES : DFTI_BWD_STRIDES, offset_and_strides.data());
    set(forward ? DFTI_FWD_DISTANCE : DFTI_BWD_DISTANCE, distance);
  };
  const Operands sides = operands(transform);
  const bool in_place = transform.placement == Placement::in_place;
  set(DFTI_PLACEMENT, in_place ? DFTI_INPLACE : DFTI_NOT_INPLACE);
  if (transform.kind != Kind::complex) set(DFTI_CONJUGATE_EVEN_STORAGE, DFTI_COMPLEX_COMPLEX);
  set(DFTI_NUMBER_OF_TRANSFORMS, static_cast<MKL_LONG>(loop.count));
  // MKL names a side by the direction that reads it.
  const bool forward = problem.direction() == Direction::forward;
  set_side(forward, sides.input, loop.input_distance);
  set_side(!forward, sides.output, loop.output_distance);
  check(DftiCommitDescriptor(descriptor.get()));

  const auto compute = forward ? DftiComputeForward : DftiComputeBackward;
  void* const input = space.at(Workspace::input);
  void* const output = space.at(Workspace::output);
  return [=] {
    check(in_place ? compute(descriptor.get(), input) : compute(descriptor.get(), input, output));
  };
}

}  // namespace

Library make_mkl(const Platform& platform) {
  // Left to itself, it takes no more threads than the physical cores.
  mkl_set_dynamic(0);
  mkl_set_num_threads(static_cast<int>(platform.host_threads()));
  kmp_set_blocktime(block_time.count());
  MKLVersion version{};
  mkl_get_version(&version);
  const auto space = std::make_shared<HostWorkspace>(platform.capacity);
  return {.name = "MKL",
          .version = fmt::format("{}.{} with {} threads", version.MajorVersion,
                                 version.UpdateVersion, mkl_get_max_threads()),
          .workspace = space,
          .plan = [space](const Problem& problem) { return plan(*space, problem); },
          .spin = 2 * block_time};
}

}  // namespace fftsmith::bench
