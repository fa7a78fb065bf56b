#include "tools/bench/host.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <numbers>
#include <stdexcept>

#include "fftsmith/host.hpp"
#include "tools/common/arithmetic.hpp"
#include "tools/common/json.hpp"

namespace fftsmith::bench {
namespace {

using Value = std::complex<float>;
using Values = std::vector<Value>;

constexpr std::size_t length = 1024;
constexpr std::size_t usual_bytes = std::size_t{1} << 30;

/// A pinned array and a device buffer of its size.
class Transfers {
 public:
  Transfers(const DeviceInfo& device, const Values& values)
      : bytes_(values.size() * sizeof(Value)),
        context_(cl::Device(device.id)),
        queue_(context_),
        on_device_(tools::allocate(context_, bytes_)),
        pinned_(context_, CL_MEM_ALLOC_HOST_PTR, bytes_),
        mapped_(queue_.enqueueMapBuffer(pinned_, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, bytes_)) {
    std::ranges::copy(values, static_cast<Value*>(mapped_));
  }
  ~Transfers() {
    clEnqueueUnmapMemObject(queue_.get(), pinned_.get(), mapped_, 0, nullptr, nullptr);
    clFinish(queue_.get());
  }
  Transfers(const Transfers&) = delete;
  Transfers& operator=(const Transfers&) = delete;

  void up_and_down() const {
    queue_.enqueueWriteBuffer(on_device_, CL_FALSE, 0, bytes_, mapped_);
    queue_.enqueueReadBuffer(on_device_, CL_TRUE, 0, bytes_, mapped_);
  }

 private:
  std::size_t bytes_;
  cl::Context context_;
  cl::CommandQueue queue_;
  cl::Buffer on_device_;
  cl::Buffer pinned_;
  void* mapped_;
};

/// Its period divides no piece, so one that lands in the wrong place shows.
std::size_t impulse_of(std::size_t line) { return line % 1021; }

void verify(const Values& spectra) {
  Values roots(length);
  for (std::size_t k = 0; k < length; ++k)
    roots[k] = std::polar(1.0F, -2 * std::numbers::pi_v<float> * static_cast<float>(k) / length);
  for (std::size_t at = 0; at < spectra.size(); ++at) {
    const Value expected = roots[at % length * impulse_of(at / length) % length];
    if (!(std::norm(spectra[at] - expected) < 1e-10F))
      throw std::runtime_error(fmt::format("line {} of the host batch is wrong", at / length));
  }
}

double seconds_of(const auto& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

}  // namespace

void run_host(const Settings& settings) {
  const DeviceInfo device = choose_device(settings.device);
  const std::size_t batch = tools::divide_up(
      std::max<std::size_t>(settings.input_bytes.value_or(usual_bytes), 1), length * sizeof(Value));
  const std::size_t bytes = batch * length * sizeof(Value);
  if (bytes > device.max_buffer_bytes) {
    throw std::invalid_argument(fmt::format("the largest buffer of {} is {}; lower --input-size",
                                            device.name,
                                            tools::format_bytes(device.max_buffer_bytes)));
  }
  Values signals(batch * length);
  Values spectra(signals.size());
  for (std::size_t line = 0; line < batch; ++line) signals[line * length + impulse_of(line)] = 1;

  const HostPlan<Value> plan({.shape = {length}, .batch = batch},
                             {.device = settings.device, .bake = settings.request.problem.options});
  const Transfers transfers(device, signals);
  plan.forward(signals, spectra);
  verify(spectra);
  transfers.up_and_down();

  std::vector<double> transformed;
  std::vector<double> transferred;
  for (std::size_t group = 0; group < settings.groups; ++group) {
    transformed.push_back(seconds_of([&] { plan.forward(signals, spectra); }));
    transferred.push_back(seconds_of([&] { transfers.up_and_down(); }));
  }
  const double host = tools::median(transformed).value();
  const double pinned = tools::median(transferred).value();
  if (settings.json) {
    fmt::print("{}", tools::format_json({{"device", device.name},
                                         {"input_bytes", bytes},
                                         {"host_seconds", host},
                                         {"pinned_seconds", pinned},
                                         {"time_over_pinned", host / pinned}}));
    return;
  }
  fmt::print("{} complex transforms of {}, {}, on {}\n", batch, length, tools::format_bytes(bytes),
             device.name);
  fmt::print("from and to host arrays      {:9.2f} ms\n", 1e3 * host);
  fmt::print("pinned upload, then download {:9.2f} ms\n", 1e3 * pinned);
  fmt::print("ratio                        {:9.2f}\n", host / pinned);
}

}  // namespace fftsmith::bench
