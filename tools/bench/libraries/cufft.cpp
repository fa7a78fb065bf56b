// cuFFT through its host API, with kernels of our own for the work that it does not fuse.

#include <cufftXt.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "tools/bench/libraries/cuda.hpp"
#include "tools/bench/libraries/cuda_workspace.hpp"
#include "tools/bench/libraries/libraries.hpp"
#include "tools/common/arithmetic.hpp"

namespace fftsmith::bench {
namespace {

using cuda::check;

void check(cufftResult status, const char* call) {
  if (status == CUFFT_SUCCESS) return;
  const std::string message = fmt::format("{} returned {}", call, static_cast<int>(status));
  if (status == CUFFT_INVALID_SIZE || status == CUFFT_NOT_SUPPORTED) throw Refusal(message);
  throw std::runtime_error(message);
}

class Handle {
 public:
  Handle() { check(cufftCreate(&handle_), "cufftCreate"); }
  ~Handle() { cufftDestroy(handle_); }
  Handle(const Handle&) = delete;
  Handle& operator=(const Handle&) = delete;

  [[nodiscard]] cufftHandle get() const { return handle_; }

 private:
  cufftHandle handle_ = 0;
};

cudaDataType type_of(Scalar type, bool complex) {
  if (type == Scalar::float16) return complex ? CUDA_C_16F : CUDA_R_16F;
  if (type == Scalar::float32) return complex ? CUDA_C_32F : CUDA_R_32F;
  return complex ? CUDA_C_64F : CUDA_R_64F;
}

/// cuFFT computes in the type that it stores.
Launch plan_plain(const Transform& transform, Direction direction, void* from, void* to) {
  const Loop loop = require_one_loop(transform, 3);
  const auto along_axes = [&transform](const tools::Shape& shape) {
    std::vector<long long> lengths;
    for (const std::size_t axis : tools::axes_of(transform))
      lengths.push_back(static_cast<long long>(shape[axis]));
    return lengths;
  };
  const Operands sides = operands(transform);
  std::vector<long long> lengths = along_axes(transform.shape);
  std::vector<long long> input = along_axes(sides.input.shape);
  std::vector<long long> output = along_axes(sides.output.shape);
  const auto count = static_cast<long long>(loop.count);
  const long long stride = loop.is_innermost ? count : 1;
  const auto handle = std::make_shared<Handle>();
  std::size_t work_bytes = 0;
  // Without embedding arrays the layout is the default one, with padded rows in place.
  check(cufftXtMakePlanMany(handle->get(), static_cast<int>(lengths.size()), lengths.data(),
                            loop.is_innermost ? input.data() : nullptr, stride, loop.input_distance,
                            type_of(sides.input.type, sides.input.complex),
                            loop.is_innermost ? output.data() : nullptr, stride,
                            loop.output_distance, type_of(sides.output.type, sides.output.complex),
                            count, &work_bytes, type_of(sides.input.type, true)),
        "cufftXtMakePlanMany");
  const int sign = direction == Direction::forward ? CUFFT_FORWARD : CUFFT_INVERSE;
  return [=] { check(cufftXtExec(handle->get(), from, to, sign), "cufftXtExec"); };
}

/// The lengths that cuFFT's manual recommends are made of 2, 3, 5 and 7.
std::size_t next_fast_length(std::size_t length) {
  length += length % 2;
  while (!tools::is_smooth(length, 7)) length += 2;
  return length;
}

/// Converts and pads, transforms, multiplies by the filter's spectrum, transforms back and crops.
/// It leaves out each step that the problem does not need.
class Pipeline {
 public:
  Pipeline(const CudaWorkspace& space, const Problem& problem)
      : transform_(problem.transform),
        plain_{.shape = transform_.shape,
               .batch = transform_.batch,
               .kind = transform_.kind == Kind::real ? Kind::real_to_complex : transform_.kind,
               .precision = transform_.precision},
        first_(transform_.shape.size()),
        data_(space.at(Workspace::input)) {
    const Operands wanted = operands(transform_);
    if (transform_.filter) place_window(*transform_.filter, wanted.output.shape);
    const Operands plain = operands(plain_);
    const Operand& result = transform_.filter ? plain.input : plain.output;
    void* const output = space.at(Workspace::output);
    const bool crops = wanted.output.shape != result.shape;
    void* const uncropped = crops ? allocate(result.bytes) : output;
    const bool in_place = plain_.kind == Kind::complex;

    const Layout& input = transform_.input;
    if (wanted.input.type != plain.input.type || input.scale != 1 ||
        wanted.input.shape != plain.input.shape) {
      void* const prepared =
          in_place || transform_.filter ? uncropped : allocate(plain.input.bytes);
      steps_.push_back(cuda::plan_reshape({data_, wanted.input}, {prepared, plain.input},
                                          plain_.batch, origin(), input.scale, input.bias));
      data_ = prepared;
    }
    transform_to(in_place || !transform_.filter ? uncropped : allocate(plain.output.bytes),
                 problem.direction());
    if (wanted.filter) {
      steps_.push_back(
          cuda::plan_product({data_, plain.output}, filter_spectrum(*wanted.filter), plain_.batch));
      if (!in_place) plain_.kind = Kind::complex_to_real;
      transform_to(uncropped, Direction::inverse);
    }
    if (crops) {
      steps_.push_back(
          cuda::plan_reshape({data_, result}, {output, wanted.output}, plain_.batch, first_));
    }
  }

  void operator()() const {
    for (const Launch& step : steps_) step();
  }

 private:
  [[nodiscard]] tools::Shape origin() const { return tools::Shape(first_.size()); }

  void* allocate(std::size_t bytes) { return memory_.emplace_back(cuda::allocate(bytes)).get(); }

  /// The shortest fast period in which nothing wraps around into the values that are kept.
  void place_window(const Filter& filter, const tools::Shape& kept) {
    if (filter.mode == ConvolutionMode::circular) return;
    for (std::size_t axis = 0; axis < first_.size(); ++axis) {
      // Each mode keeps the middle of the full convolution.
      const std::size_t full = transform_.shape[axis] + filter.shape[axis] - 1;
      first_[axis] = (full - kept[axis]) / 2;
      plain_.shape[axis] = next_fast_length(std::max(full - first_[axis], filter.shape[axis]));
    }
  }

  void transform_to(void* target, Direction direction) {
    steps_.push_back(plan_plain(plain_, direction, data_, target));
    data_ = target;
  }

  /// It carries the inverse transform's factor.
  void* filter_spectrum(const Operand& filter) {
    Transform one = plain_;
    one.batch = 1;
    const Operands sides = operands(one);
    const std::vector<std::byte> values = filter_for(transform_);
    void* const given = allocate(values.size());
    void* const padded = allocate(sides.input.bytes);
    void* const spectrum = allocate(sides.output.bytes);
    check(cudaMemcpy(given, values.data(), values.size(), cudaMemcpyHostToDevice), "cudaMemcpy");
    const Launch pad =
        cuda::plan_reshape({given, filter}, {padded, sides.input}, 1, origin(),
                           1 / static_cast<double>(tools::checked_product(one.shape)));
    const Launch forward = plan_plain(one, Direction::forward, padded, spectrum);
    pad();
    forward();
    check(cudaDeviceSynchronize(), "cudaDeviceSynchronize");
    return spectrum;
  }

  Transform transform_;
  /// What cuFFT is asked for.
  Transform plain_;
  /// The first point of its result that is kept.
  tools::Shape first_;
  /// Where the steps so far leave their result.
  void* data_;
  std::vector<cuda::Memory> memory_;
  std::vector<Launch> steps_;
};

/// A real transform between the passes that modes, a filter's spectrum, frames and a power need.
class SpectralJob {
 public:
  SpectralJob(const CudaWorkspace& space, const Transform& transform)
      : plain_{.shape = transform.shape, .batch = transform.batch, .kind = Kind::real_to_complex} {
    const Operands wanted = operands(transform);
    const cuda::Array output{space.at(Workspace::output), wanted.output};
    cuda::Array data{space.at(Workspace::input), wanted.input};
    if (transform.stft)
      data = cut_into_frames(data, transform, *transform.stft, wanted.output.shape.front());
    const Operand halves = operands(plain_).output;
    const cuda::Array spectra{allocate(halves.bytes), halves};
    const std::size_t batch = transform.batch;

    if (transform.kind == Kind::complex_to_real) {
      steps_.push_back(cuda::plan_modes(data, spectra, batch, transform.input.modes, plain_.shape));
      transform_back(spectra, output);
      return;
    }
    steps_.push_back(plan_plain(plain_, Direction::forward, data.memory, spectra.memory));
    if (transform.filter) {
      steps_.push_back(cuda::plan_real_product(spectra, scaled_filter(transform), batch));
      transform_back(spectra, output);
    } else if (transform.quantity == Quantity::power) {
      steps_.push_back(cuda::plan_power(spectra, output, batch));
    } else {
      steps_.push_back(
          cuda::plan_modes(spectra, output, batch, plain_.shape, transform.output.modes));
    }
  }

  /// Whether the transform is real, single, and just one of the jobs that this can do.
  static bool takes(Transform transform) {
    const bool is_halved = tools::is_half_complex(transform.kind);
    if (transform.stft && transform.kind == Kind::real_to_complex &&
        transform.quantity == Quantity::power && !transform.windows.empty()) {
      transform.stft.reset();
      transform.windows.clear();
      transform.quantity = Quantity::value;
      transform.input.type.reset();
    } else if (transform.filter && transform.filter->real_spectrum &&
               transform.kind == Kind::real) {
      transform.filter.reset();
    } else if (is_halved) {
      transform.input.modes.clear();
      transform.output.modes.clear();
    }
    return is_plain(transform) && transform.precision == Precision::float32;
  }

  void operator()() const {
    for (const Launch& step : steps_) step();
  }

 private:
  void* allocate(std::size_t bytes) { return memory_.emplace_back(cuda::allocate(bytes)).get(); }

  void* upload(const std::vector<float>& values) {
    const std::size_t bytes = values.size() * sizeof(float);
    void* const memory = allocate(bytes);
    check(cudaMemcpy(memory, values.data(), bytes, cudaMemcpyHostToDevice), "cudaMemcpy");
    return memory;
  }

  cuda::Array cut_into_frames(const cuda::Array& signal, const Transform& transform,
                              const Stft& stft, std::size_t count) {
    require_all_axes(transform, 1);
    plain_.shape = {count, stft.length};
    plain_.axes = {1};
    const Operand side = operands(plain_).input;
    cuda::Array frames{allocate(side.bytes), side};
    const std::vector<double>& window = transform.windows.front();
    std::vector<float> weights(stft.length, 1);
    std::ranges::transform(window, weights.begin(),
                           [](double weight) { return static_cast<float>(weight); });
    steps_.push_back(cuda::plan_frames(signal, frames, plain_.batch, stft, upload(weights)));
    return frames;
  }

  /// It carries the inverse transform's factor.
  void* scaled_filter(const Transform& transform) {
    const std::vector<std::byte> bytes = filter_for(transform);
    std::vector<float> values(bytes.size() / sizeof(float));
    std::memcpy(values.data(), bytes.data(), bytes.size());
    for (float& value : values) value /= static_cast<float>(tools::checked_product(plain_.shape));
    return upload(values);
  }

  void transform_back(const cuda::Array& spectra, const cuda::Array& output) {
    plain_.kind = Kind::complex_to_real;
    steps_.push_back(plan_plain(plain_, Direction::inverse, spectra.memory, output.memory));
  }

  /// What cuFFT is asked for.
  Transform plain_;
  std::vector<cuda::Memory> memory_;
  std::vector<Launch> steps_;
};

Launch plan(const CudaWorkspace& space, const Problem& problem) {
  const Transform& transform = problem.transform;
  require_fourier(transform);
  if (is_plain(transform) || (has_half_storage(transform) && transform.kind == Kind::complex)) {
    return plan_plain(transform, problem.direction(), space.at(Workspace::input),
                      space.at(result_slot(transform)));
  }
  require_all_axes(transform, 3);
  if (SpectralJob::takes(transform)) return SpectralJob(space, transform);
  if (tools::has_spectral_features(transform) || transform.kind == Kind::complex_to_real ||
      has_half_storage(transform) ||
      (transform.filter && (transform.filter->correlate || !transform.input.shape.empty()))) {
    throw Refusal("the benchmark has no kernels to do this with it");
  }
  return Pipeline(space, problem);
}

/// The first CUDA device of the same model as the OpenCL device.
int find_device(const std::string& name) {
  int count = 0;
  if (const cudaError_t status = cudaGetDeviceCount(&count); status != cudaSuccess) {
    throw Refusal(fmt::format("CUDA cannot start: {}", cudaGetErrorString(status)));
  }
  std::vector<std::string> others;
  for (int index = 0; index < count; ++index) {
    cudaDeviceProp properties{};
    check(cudaGetDeviceProperties(&properties, index), "cudaGetDeviceProperties");
    const std::string& model = others.emplace_back(properties.name);
    // CUDA adds the partition to the name of a partitioned GPU.
    if (model == name || model.starts_with(name + " MIG")) return index;
  }
  throw Refusal(fmt::format("CUDA has no {}, only {}", name, fmt::join(others, ", ")));
}

}  // namespace

Library make_cufft(const Platform& platform) {
  const int device = find_device(platform.device.name);
  check(cudaSetDevice(device), "cudaSetDevice");
  int version = 0;
  check(cufftGetVersion(&version), "cufftGetVersion");
  const auto space = std::make_shared<CudaWorkspace>(device, platform.capacity);
  return {"cuFFT", fmt::format("{}.{}.{}", version / 1000, version / 100 % 10, version % 100),
          Library::Role::peer, space,
          [space](const Problem& problem) { return plan(*space, problem); }};
}

}  // namespace fftsmith::bench
