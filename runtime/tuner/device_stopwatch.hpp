#pragma once

#include <fstream>
#include <mutex>
#include <set>
#include <string>

#include "generator/tuning/search.hpp"
#include "runtime/plan/build.hpp"
#include "runtime/tuner/workspace.hpp"

namespace fftsmith {

/// Compiles, checks and times the pipelines of one transform. They share programs, tables and
/// buffers that go with it, so that no loser is left in a cache.
class DeviceStopwatch final : public Stopwatch {
 public:
  /// Refers to all of its arguments.
  DeviceStopwatch(const driver::Device& device, const Transform& transform,
                  const Geometry& geometry, const DeviceProfile& profile);

  [[nodiscard]] std::size_t width() const override;
  PipelineTiming start(const Pipeline& baseline) override;
  std::vector<std::optional<PipelineTiming>> try_out(
      const std::vector<Pipeline>& pipelines) override;
  std::vector<std::pair<PipelineTiming, PipelineTiming>> compare(const Pipeline& one,
                                                                 const Pipeline& other,
                                                                 int rounds) override;

 private:
  using Trial = std::shared_ptr<Plan::State>;

  /// Any thread may call it.
  Trial build(const Pipeline& pipeline);
  /// The least of several runs: disturbances only ever add time.
  PipelineTiming time(Plan::State& trial, const Pipeline& pipeline, int least_runs);
  /// Writes the kernels that have not been timed before.
  void log(const Pipeline& pipeline, const std::optional<PipelineTiming>& timing,
           const std::string& failure = "");

  const driver::Device& device_;
  const Transform& transform_;
  const Geometry& geometry_;
  const DeviceProfile& profile_;
  std::string lock_path_;
  std::ofstream log_;
  std::set<std::string> timed_kernels_;

  std::shared_ptr<ProgramCache> programs_ = std::make_shared<ProgramCache>(device_, false);
  std::mutex tables_mutex_;
  DeviceTables tables_;
  std::unique_ptr<Probe> probe_;

  Digest reference_;
  /// The baseline's, or 0 until that is known.
  double usual_microseconds_ = 0;
};

}  // namespace fftsmith
