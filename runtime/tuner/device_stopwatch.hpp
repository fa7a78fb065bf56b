#pragma once

#include <fstream>
#include <future>
#include <map>
#include <mutex>
#include <set>
#include <string>

#include "generator/tuning/search.hpp"
#include "runtime/bake.hpp"
#include "runtime/tuner/workspace.hpp"

namespace fftsmith {

/// Compiles, checks and times the pipelines of one transform. They share programs, tables and
/// buffers that go with it, so that no loser is left in a cache.
class DeviceStopwatch final : public Stopwatch {
 public:
  /// Refers to all of its arguments.
  DeviceStopwatch(cl_context context, cl_device_id device, const Transform& transform,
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

  /// Any thread may call these two.
  Trial build(const Pipeline& pipeline);
  Compiled program(const KernelCode& code);

  /// Each is ready, with a trial or the driver's refusal.
  std::vector<std::future<Trial>> build_all(const std::vector<Pipeline>& pipelines);
  /// The least of several runs: disturbances only ever add time.
  PipelineTiming time(Plan::State& trial, const Pipeline& pipeline, int least_runs);
  /// Writes the kernels that have not been timed before.
  void log(const Pipeline& pipeline, const std::optional<PipelineTiming>& timing,
           const std::string& failure = "");

  cl_context context_;
  cl_device_id device_;
  const Transform& transform_;
  const Geometry& geometry_;
  const DeviceProfile& profile_;
  std::string lock_path_;
  std::ofstream log_;
  std::set<std::string> timed_kernels_;

  std::mutex programs_mutex_;
  std::map<std::string, std::shared_future<Compiled>> programs_;
  std::mutex tables_mutex_;
  /// By key and type: one key may have narrow entries in one trial and wide ones in another.
  std::map<std::pair<std::string, std::string>, OwnedMemory> tables_;
  std::optional<Workspace> workspace_;

  Digest reference_;
  /// The baseline's, or 0 until that is known.
  double usual_microseconds_ = 0;
};

}  // namespace fftsmith
