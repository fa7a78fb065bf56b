// FFTW on the host, with measured plans.

#include <fftw3.h>
#include <fmt/format.h>

#include <array>
#include <cstring>
#include <thread>

#include "tools/bench/fftw_plan.hpp"
#include "tools/bench/libraries/libraries.hpp"

namespace fftsmith::bench {
namespace {

class HostWorkspace final : public Workspace {
 public:
  explicit HostWorkspace(std::size_t capacity) {
    for (auto& buffer : buffers_) buffer.resize(capacity / sizeof(CacheLine) + 1);
  }

  template <class Element = std::byte>
  Element* at(Slot slot) {
    return reinterpret_cast<Element*>(buffers_[slot].data());
  }

  void restore_input(std::size_t bytes) override { std::memcpy(at(input), at(pristine), bytes); }
  void poison_output(std::size_t bytes) override { std::memset(at(output), nan_byte, bytes); }
  void read(Slot slot, std::size_t offset, std::span<std::byte> to) override {
    std::memcpy(to.data(), at(slot) + offset, to.size());
  }
  void finish() override {}

 private:
  /// FFTW's vector code needs aligned arrays.
  struct alignas(64) CacheLine {
    std::array<std::byte, 64> bytes;
  };

  void write(Slot slot, std::span<const std::byte> from) override {
    std::memcpy(at(slot), from.data(), from.size());
  }

  std::array<std::vector<CacheLine>, slot_count> buffers_;
};

template <class Real>
Launch plan(HostWorkspace& space, const Problem& problem, std::size_t threads) {
  require_plain(problem.transform);
  return plan_fftw(problem, space.at<Real>(Workspace::input),
                   space.at<Real>(result_slot(problem.transform)), Effort::measure, threads);
}

}  // namespace

Library make_fftw(const Platform& platform) {
  const std::size_t threads = platform.device.type == "cpu" ? platform.device.compute_units
                                                            : std::thread::hardware_concurrency();
  const auto space = std::make_shared<HostWorkspace>(platform.capacity);
  const std::string_view version = fftw_version;
  return {"FFTW", fmt::format("{} with {} threads", version.substr(version.find('-') + 1), threads),
          Library::Role::peer, space, [space, threads](const Problem& problem) {
            return problem.transform.precision == Precision::float32
                       ? plan<float>(*space, problem, threads)
                       : plan<double>(*space, problem, threads);
          }};
}

}  // namespace fftsmith::bench
