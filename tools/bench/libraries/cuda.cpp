#include "tools/bench/libraries/cuda.hpp"

#include <fmt/format.h>
#include <nvrtc.h>

#include <array>
#include <numeric>

namespace fftsmith::bench::cuda {
namespace {

/// Every size is a constant, accesses are as wide as alignment allows, and each thread has several
/// in flight.
constexpr const char* common_source = R"(
template <class T> struct alignas(sizeof(T) * WIDTH) Vector { T v[WIDTH]; };

__device__ Index vector_index(int turn) {
  return (Index(blockIdx.x) * TURNS + turn) * THREADS + threadIdx.x;
}
)";

constexpr const char* reshape_source = R"(
extern "C" __global__ void run(const Vector<From>* __restrict__ from, Vector<To>* __restrict__ to) {
  Vector<From> loaded[TURNS] = {};
  bool inside[TURNS];
#pragma unroll
  for (int turn = 0; turn < TURNS; ++turn) {
    const Index n = vector_index(turn), row = n / (TO_2 / WIDTH), member = row / TO_1 / TO_0;
    const Index x = n % (TO_2 / WIDTH) + FIRST_2 / WIDTH, y = row % TO_1 + FIRST_1;
    const Index z = row / TO_1 % TO_0 + FIRST_0;
    inside[turn] = n < VECTORS && x < FROM_2 / WIDTH && y < FROM_1 && z < FROM_0;
    if (inside[turn]) loaded[turn] = from[((member * FROM_0 + z) * FROM_1 + y) * (FROM_2 / WIDTH) + x];
  }
#pragma unroll
  for (int turn = 0; turn < TURNS; ++turn) {
    Vector<To> result;
#pragma unroll
    for (int k = 0; k < WIDTH; ++k)
      result.v[k] = inside[turn] ? (To(loaded[turn].v[k]) - To(BIAS)) * To(SCALE) : 0;
    if (vector_index(turn) < VECTORS) to[vector_index(turn)] = result;
  }
})";

constexpr const char* product_source = R"(
extern "C" __global__ void run(const Vector<Real>* __restrict__ filter, Vector<Real>* spectra) {
  Vector<Real> loaded[TURNS];
#pragma unroll
  for (int turn = 0; turn < TURNS; ++turn)
    if (vector_index(turn) < VECTORS) loaded[turn] = spectra[vector_index(turn)];
#pragma unroll
  for (int turn = 0; turn < TURNS; ++turn) {
    if (vector_index(turn) >= VECTORS) return;
    const Vector<Real> a = loaded[turn], b = filter[vector_index(turn) % (SCALARS / WIDTH)];
    Vector<Real> result;
#pragma unroll
    for (int k = 0; k < WIDTH; k += 2) {
      result.v[k] = a.v[k] * b.v[k] - a.v[k + 1] * b.v[k + 1];
      result.v[k + 1] = a.v[k] * b.v[k + 1] + a.v[k + 1] * b.v[k];
    }
    spectra[vector_index(turn)] = result;
  }
})";

constexpr std::size_t threads = 256;
constexpr std::size_t turns = 4;

void check_nvrtc(nvrtcResult status) {
  if (status != NVRTC_SUCCESS)
    throw std::runtime_error(fmt::format("NVRTC: {}", nvrtcGetErrorString(status)));
}

/// Machine code for the current device.
std::vector<char> compile(const std::string& source) {
  int device = 0;
  check(cudaGetDevice(&device), "cudaGetDevice");
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, device), "cudaGetDeviceProperties");
  const std::string target = fmt::format("-arch=sm_{}{}", properties.major, properties.minor);
  const char* const option = target.c_str();

  nvrtcProgram program = nullptr;
  check_nvrtc(nvrtcCreateProgram(&program, source.c_str(), "run.cu", 0, nullptr, nullptr));
  const std::shared_ptr<nvrtcProgram> owner(&program, nvrtcDestroyProgram);
  check_nvrtc(nvrtcCompileProgram(program, 1, &option));
  std::size_t bytes = 0;
  check_nvrtc(nvrtcGetCUBINSize(program, &bytes));
  std::vector<char> code(bytes);
  check_nvrtc(nvrtcGetCUBIN(program, code.data()));
  return code;
}

/// The kernels work on scalars, so a complex value counts as two along the last axis.
tools::Shape in_scalars(const Operand& side) {
  tools::Shape shape = side.shape;
  if (side.complex) shape.back() *= 2;
  return shape;
}

/// In scalars.
std::size_t widest_access(const Operand& side) {
  return widest_access_bytes / side.element_bytes * (side.complex ? 2 : 1);
}

}  // namespace

void check(cudaError_t status, const char* call) {
  if (status == cudaSuccess) return;
  throw std::runtime_error(fmt::format("{}: {}", call, cudaGetErrorString(status)));
}

Memory allocate(std::size_t bytes) {
  void* memory = nullptr;
  check(cudaMalloc(&memory, bytes), "cudaMalloc");
  return {memory, cudaFree};
}

std::string type_name(Scalar type) {
  constexpr std::array in_enum_order{
      "", "signed char", "unsigned char", "short",    "unsigned short",    "int", "long long", "",
      "", "float",       "double",        "unsigned", "unsigned long long"};
  std::string name = in_enum_order.at(static_cast<std::size_t>(type));
  if (name.empty()) throw Refusal("it is benchmarked without 16-bit floats");
  return name;
}

std::string constants(const char* name, tools::Shape shape, std::size_t filler) {
  shape.insert(shape.begin(), 3 - shape.size(), filler);
  return fmt::format("constexpr Index {0}_0 = {1}, {0}_1 = {2}, {0}_2 = {3};\n", name, shape[0],
                     shape[1], shape[2]);
}

Launch plan_kernel(const std::string& definitions, const std::string& source, std::size_t width,
                   std::size_t vectors, std::size_t scalars_read, void* read, void* written) {
  const bool is_wide = std::max(vectors * width, scalars_read) >> 31 != 0;
  const std::vector<char> code = compile(
      fmt::format("using Index = unsigned {};\n"
                  "constexpr Index WIDTH = {}, VECTORS = {}, THREADS = {}, TURNS = {};\n{}{}{}",
                  is_wide ? "long long" : "int", width, vectors, threads, turns, definitions,
                  common_source, source));
  cudaLibrary_t library = nullptr;
  check(cudaLibraryLoadData(&library, code.data(), nullptr, nullptr, 0, nullptr, nullptr, 0),
        "cudaLibraryLoadData");
  const std::shared_ptr<void> owner(library, cudaLibraryUnload);
  cudaKernel_t kernel = nullptr;
  check(cudaLibraryGetKernel(&kernel, library, "run"), "cudaLibraryGetKernel");
  const auto blocks = static_cast<unsigned>((vectors - 1) / (threads * turns) + 1);
  return [owner, kernel, blocks, read, written]() mutable {
    std::array<void*, 2> arguments{&read, &written};
    check(cudaLaunchKernel(kernel, dim3(blocks), dim3(threads), arguments.data(), 0, nullptr),
          "cudaLaunchKernel");
  };
}

Launch plan_reshape(const Array& from, const Array& to, std::size_t batch, tools::Shape first,
                    double scale, double bias) {
  const tools::Shape read = in_scalars(from.operand);
  const tools::Shape written = in_scalars(to.operand);
  if (from.operand.complex) first.back() *= 2;
  std::size_t width = std::min(widest_access(from.operand), widest_access(to.operand));
  for (const std::size_t scalars : {read.back(), written.back(), first.back()})
    width = std::gcd(width, scalars);
  const std::string definitions =
      fmt::format(
          "using From = {};\nusing To = {};\nconstexpr double SCALE = {:.17e}, BIAS = {:.17e};\n",
          type_name(from.operand.type), type_name(to.operand.type), scale, bias) +
      constants("FROM", read, 1) + constants("TO", written, 1) + constants("FIRST", first, 0);
  return plan_kernel(definitions, reshape_source, width,
                     tools::checked_product(written, batch) / width,
                     tools::checked_product(read, batch), from.memory, to.memory);
}

Launch plan_product(const Array& spectra, void* filter, std::size_t batch) {
  const std::size_t scalars = tools::checked_product(spectra.operand.shape, 2);
  const std::size_t width = std::gcd(widest_access(spectra.operand), scalars);
  return plan_kernel(fmt::format("using Real = {};\nconstexpr Index SCALARS = {};\n",
                                 type_name(spectra.operand.type), scalars),
                     product_source, width, batch * scalars / width, scalars, filter,
                     spectra.memory);
}

}  // namespace fftsmith::bench::cuda
