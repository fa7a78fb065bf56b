// cuFFT through its host API, which needs no CUDA compiler.

#include <cuda_runtime_api.h>
#include <cufft.h>
#include <fmt/format.h>

#include <array>

#include "tools/bench/geometry.hpp"
#include "tools/bench/libraries/libraries.hpp"

namespace fftsmith::bench {
namespace {

void check(cudaError_t status, const char* call) {
  if (status == cudaSuccess) return;
  throw std::runtime_error(fmt::format("{}: {}", call, cudaGetErrorString(status)));
}

void check(cufftResult status, const char* call) {
  if (status == CUFFT_SUCCESS) return;
  const std::string message = fmt::format("{} returned {}", call, static_cast<int>(status));
  if (status == CUFFT_INVALID_SIZE || status == CUFFT_NOT_SUPPORTED) throw Refusal(message);
  throw std::runtime_error(message);
}

class CudaWorkspace final : public Workspace {
 public:
  explicit CudaWorkspace(std::size_t capacity) {
    for (auto& buffer : buffers_) {
      void* memory = nullptr;
      check(cudaMalloc(&memory, capacity), "cudaMalloc");
      buffer.reset(memory);
    }
  }

  [[nodiscard]] void* at(Slot slot) const { return buffers_[slot].get(); }

  void restore_input(std::size_t bytes) override {
    check(cudaMemcpy(at(input), at(pristine), bytes, cudaMemcpyDeviceToDevice), "cudaMemcpy");
  }
  void poison_output(std::size_t bytes) override {
    check(cudaMemset(at(output), nan_byte, bytes), "cudaMemset");
  }
  void read(Slot slot, std::size_t offset, std::span<std::byte> to) override {
    const std::byte* const from = static_cast<const std::byte*>(at(slot)) + offset;
    check(cudaMemcpy(to.data(), from, to.size(), cudaMemcpyDeviceToHost), "cudaMemcpy");
  }
  void finish() override { check(cudaDeviceSynchronize(), "cudaDeviceSynchronize"); }

 private:
  struct Free {
    void operator()(void* memory) const { cudaFree(memory); }
  };

  void write(Slot slot, std::span<const std::byte> from) override {
    check(cudaMemcpy(at(slot), from.data(), from.size(), cudaMemcpyHostToDevice), "cudaMemcpy");
  }

  std::array<std::unique_ptr<void, Free>, slot_count> buffers_;
};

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

/// Plans for one of cuFFT's types, given the function that executes that type.
template <class In, class Out, class... Sign>
Launch plan_type(const CudaWorkspace& space, const Transform& transform, cufftType type,
                 cufftResult (*execute)(cufftHandle, In*, Out*, Sign...), Sign... sign) {
  const auto handle = std::make_shared<Handle>();
  const Geometry geometry(transform);
  std::vector<long long> lengths(transform.shape.begin(), transform.shape.end());
  std::size_t work_bytes = 0;
  // Without embedding arrays the layout is the default one, with padded rows in place.
  check(cufftMakePlanMany64(handle->get(), static_cast<int>(lengths.size()), lengths.data(),
                            nullptr, 1, static_cast<long long>(geometry.input.distance), nullptr, 1,
                            static_cast<long long>(geometry.output.distance), type,
                            static_cast<long long>(transform.batch), &work_bytes),
        "cufftMakePlanMany64");
  auto* const in = static_cast<In*>(space.at(Workspace::input));
  auto* const out = static_cast<Out*>(space.at(result_slot(transform)));
  return [=] { check(execute(handle->get(), in, out, sign...), "cufftExec"); };
}

Launch plan(const CudaWorkspace& space, const tools::Problem& problem) {
  const Transform& transform = problem.transform;
  require_fourier(transform);
  require_all_axes(transform, 3);
  const bool single = transform.precision == Precision::float32;
  if (transform.kind == Kind::real_to_complex) {
    return single ? plan_type(space, transform, CUFFT_R2C, cufftExecR2C)
                  : plan_type(space, transform, CUFFT_D2Z, cufftExecD2Z);
  }
  if (transform.kind == Kind::complex_to_real) {
    return single ? plan_type(space, transform, CUFFT_C2R, cufftExecC2R)
                  : plan_type(space, transform, CUFFT_Z2D, cufftExecZ2D);
  }
  const int sign = problem.direction == Direction::forward ? CUFFT_FORWARD : CUFFT_INVERSE;
  return single ? plan_type(space, transform, CUFFT_C2C, cufftExecC2C, sign)
                : plan_type(space, transform, CUFFT_Z2Z, cufftExecZ2Z, sign);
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
  check(cudaSetDevice(find_device(platform.device.name)), "cudaSetDevice");
  int version = 0;
  check(cufftGetVersion(&version), "cufftGetVersion");
  const auto space = std::make_shared<CudaWorkspace>(platform.capacity);
  return {"cuFFT", fmt::format("{}.{}.{}", version / 1000, version / 100 % 10, version % 100),
          Library::Role::peer, space,
          [space](const tools::Problem& problem) { return plan(*space, problem); }};
}

}  // namespace fftsmith::bench
