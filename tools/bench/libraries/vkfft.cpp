// VkFFT 1.2 or 1.3 through OpenCL.

#include <fmt/format.h>

#include <numeric>

#include "tools/bench/libraries/libraries.hpp"
#include "tools/bench/libraries/opencl_workspace.hpp"

// After the C++ bindings, which choose the OpenCL version.
#define VKFFT_BACKEND 3
#include <vkFFT.h>

namespace fftsmith::bench {
namespace {

void check(VkFFTResult status) {
  if (status == VKFFT_SUCCESS) return;
  const std::string message = fmt::format("status {}", static_cast<int>(status));
  const bool unsupported = status / 1000 == VKFFT_ERROR_UNSUPPORTED_RADIX / 1000;
  if (unsupported) throw Refusal(message);
  throw std::runtime_error(message);
}

/// A template, because only VkFFT 1.3 has the field for the DST.
template <class Configuration>
void set_kind(Configuration& configuration, Kind kind) {
  const auto type = [kind](Kind first) {
    return static_cast<unsigned>(kind) - static_cast<unsigned>(first) + 1;
  };
  if (!tools::is_real_to_real(kind)) {
    configuration.performR2C = tools::is_half_complex(kind);
  } else if (kind < Kind::dst1) {
    configuration.performDCT = type(Kind::dct1);
  } else if constexpr (requires { configuration.performDST; }) {
    configuration.performDST = type(Kind::dst1);
  } else {
    throw Refusal("no DST");
  }
}

/// A plan, with the values that VkFFT keeps pointers to.
class Application {
 public:
  Application(OpenClWorkspace& space, const Problem& problem)
      : platform_(cl::Platform(space.device.getInfo<CL_DEVICE_PLATFORM>())()),
        sign_(problem.direction() == Direction::forward ? -1 : 1) {
    const Transform& transform = problem.transform;
    VkFFTConfiguration configuration{};
    configuration.platform = &platform_;
    configuration.device = &space.device();
    configuration.context = &space.context();
    configuration.FFTdim = transform.shape.size();
    std::copy(transform.shape.rbegin(), transform.shape.rend(), configuration.size);
    configuration.numberBatches = transform.batch;
    configuration.doublePrecision = transform.precision == Precision::float64;
    (sign_ < 0 ? configuration.makeForwardPlanOnly : configuration.makeInversePlanOnly) = 1;
    set_kind(configuration, transform.kind);
    set_buffers(configuration, space, transform);
    check(initializeVkFFT(&application_, configuration));
    parameters_.commandQueue = &space.queue();
  }
  ~Application() { deleteVkFFT(&application_); }
  Application(const Application&) = delete;
  Application& operator=(const Application&) = delete;

  void launch() { check(VkFFTAppend(&application_, sign_, &parameters_)); }

 private:
  /// VkFFT works in `buffer`. Out of place it starts from `inputBuffer`, except that a transform
  /// from complex to real ends there.
  void set_buffers(VkFFTConfiguration& configuration, OpenClWorkspace& space,
                   const Transform& transform) {
    const Operands sides = operands(transform);
    const bool returns = transform.kind == Kind::complex_to_real;
    work_bytes_ = packed_bytes(returns ? sides.input : sides.output, transform.batch);
    configuration.buffer = &space.buffers[returns ? Workspace::input : result_slot(transform)]();
    configuration.bufferSize = &work_bytes_;
    if (transform.placement == Placement::in_place) return;

    other_bytes_ = packed_bytes(returns ? sides.output : sides.input, transform.batch);
    configuration.inputBuffer = &space.buffers[returns ? Workspace::output : Workspace::input]();
    configuration.inputBufferSize = &other_bytes_;
    configuration.isInputFormatted = 1;
    configuration.inverseReturnToInputBuffer = returns;
    std::partial_sum(transform.shape.rbegin(), transform.shape.rend(),
                     configuration.inputBufferStride, std::multiplies{});
  }

  cl_platform_id platform_;
  int sign_;
  std::uint64_t work_bytes_ = 0;
  std::uint64_t other_bytes_ = 0;
  VkFFTApplication application_{};
  VkFFTLaunchParams parameters_{};
};

}  // namespace

Library make_vkfft(const Platform& platform) {
  const int version = VkFFTGetVersion();
  return {"VkFFT", fmt::format("{}.{}.{}", version / 10000, version / 100 % 100, version % 100),
          Library::Role::peer, platform.opencl,
          [space = platform.opencl](const Problem& problem) -> Launch {
            require_plain(problem.transform);
            require_all_axes(problem.transform, std::size(VkFFTConfiguration{}.size));
            return [plan = std::make_shared<Application>(*space, problem)] { plan->launch(); };
          }};
}

}  // namespace fftsmith::bench
