#include "tools/verify/sweep.hpp"

#include <algorithm>
#include <atomic>
#include <future>
#include <mutex>
#include <vector>

#include "fftsmith/error.hpp"
#include "tools/common/errors.hpp"

namespace fftsmith::verify {
namespace {

Verdict attempt(const QueueOrCuda& queue, const Problem& problem) {
  try {
    return run_trial(queue, problem);
  } catch (const Error& error) {
    if (error.code() == ErrorCode::invalid_argument) throw;
    return {.faults = {error.what()}};
  } catch (const std::exception& error) {
    return {.faults = {tools::explain(error)}};
  }
}

}  // namespace

Suite Suite::shard(std::size_t index, std::size_t count) const {
  return {size / count + (index < size % count ? 1 : 0),
          [whole = at, index, count](std::size_t place) { return whole(place * count + index); }};
}

void sweep(const std::optional<cl::Device>& device, const Suite& suite, std::size_t jobs,
           const SweepListener& listener) {
  const cl::Context context = device ? cl::Context(*device) : cl::Context();
  // Without a plan alive, each problem would wait seconds for CUDA's context and its compiler's.
  std::optional<cuda::Plan> keeper;
  if (!device) keeper = cuda::bake(tools::first_cuda_device, {.shape = {2}});
  std::atomic<std::size_t> next = 0;
  std::mutex listening;
  const auto tell = [&](const auto& hear, const auto&... news) {
    const std::scoped_lock lock(listening);
    hear(news...);
  };
  const auto work = [&] {
    const QueueOrCuda queue = device ? QueueOrCuda(context, *device) : QueueOrCuda();
    for (std::size_t place = next++; place < suite.size; place = next++) {
      const Problem problem = suite.at(place);
      tell(listener.started, problem);
      tell(listener.finished, problem, attempt(queue, problem));
    }
  };
  // This thread is one of the jobs, since Oclgrind wants a context used where it was made.
  std::vector<std::future<void>> others;
  while (others.size() + 1 < std::min(jobs, suite.size)) {
    others.push_back(std::async(std::launch::async, work));
  }
  work();
  for (std::future<void>& other : others) other.get();
}

}  // namespace fftsmith::verify
