#include "tools/bench/libraries/libraries.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <thread>

#include "tools/bench/libraries/opencl_workspace.hpp"
#include "tools/common/text.hpp"

namespace fftsmith::bench {
namespace {

struct Peer {
  std::string name;
  Library (*make)(const Platform&);
  /// The type of device for which "all" includes it; empty for any, or "none".
  std::string device_type;
};

std::vector<Peer> built_peers() {
  return {
#ifdef FFTSMITH_BENCH_CUFFT
      {"cufft", make_cufft, "gpu"},
#endif
      {"fftw", make_fftw, "cpu"},
      {"fftw-estimate", make_fftw_estimate, "none"},
#ifdef FFTSMITH_BENCH_MKL
      {"mkl", make_mkl, "cpu"},
#endif
#ifdef FFTSMITH_BENCH_VKFFT
      {"vkfft", make_vkfft, ""},
#endif
#ifdef FFTSMITH_BENCH_CLFFT
      {"clfft", make_clfft, ""},
#endif
      {"opencl", make_fftsmith_as_peer, "none"},
  };
}

bool contains(const std::vector<std::string>& names, const std::string& name) {
  return std::ranges::find(names, name) != names.end();
}

}  // namespace

std::size_t Platform::host_threads() const {
  return device.type == "cpu" ? device.compute_units : std::thread::hardware_concurrency();
}

std::vector<std::string> peer_names() {
  std::vector<std::string> names;
  for (const Peer& peer : built_peers()) names.push_back(peer.name);
  return names;
}

std::vector<std::string> parse_peers(std::string_view text) {
  std::vector<std::string> names;
  for (const std::string_view word : tools::split(text, ",")) {
    const std::string& name = names.emplace_back(tools::lowercase(tools::trim(word)));
    if (name == "all" || name == "none" || contains(peer_names(), name)) continue;
    throw std::invalid_argument(fmt::format("no peer {:?} in this build, which has {}", name,
                                            fmt::join(peer_names(), ", ")));
  }
  return names;
}

std::vector<Library> make_libraries(const tools::DeviceInfo& device, std::size_t bytes,
                                    const std::vector<std::string>& peers, bool through_cuda) {
  const std::size_t capacity = round_to_copy_blocks(bytes);
  const Platform platform{device, capacity, std::make_shared<OpenClWorkspace>(device.id, capacity)};
  std::vector<Library> libraries{(through_cuda ? make_fftsmith_on_cuda : make_fftsmith)(platform),
                                 make_copy(platform)};
  for (const Peer& peer : built_peers()) {
    const bool named = contains(peers, peer.name);
    const bool suited = peer.device_type.empty() || peer.device_type == device.type;
    if (!named && !(suited && contains(peers, "all"))) continue;
    try {
      libraries.push_back(peer.make(platform));
    } catch (const Refusal& refusal) {
      if (named) throw;
      fmt::print(stderr, "Leaving out {}: {}\n", peer.name, refusal.what());
    }
  }
  return libraries;
}

Loop require_one_loop(const Transform& transform, std::size_t max_rank) {
  const tools::Shape axes = tools::axes_of(transform);
  if (axes.size() > max_rank) throw Refusal(fmt::format("more than {} axes", max_rank));
  std::size_t before = transform.batch;
  std::size_t after = 1;
  for (std::size_t axis = 0; axis < transform.shape.size(); ++axis) {
    if (!tools::is_transformed(transform, axis))
      (axis < axes.front() ? before : after) *= transform.shape[axis];
  }
  if (!std::ranges::is_sorted(axes) || axes.back() - axes.front() >= axes.size() ||
      (before > 1 && after > 1)) {
    throw Refusal("the other axes and the batch must make one loop");
  }
  if (after > 1) return {after, 1, 1, true};
  const Operands sides = operands(transform);
  const auto distance = [&](const Operand& side) {
    return axes.front() == 0 ? side.batch_stride : side.strides[axes.front() - 1];
  };
  return {before, distance(sides.input), distance(sides.output)};
}

void require_all_axes(const Transform& transform, std::size_t max_rank) {
  const std::vector<std::size_t> axes = tools::axes_of(transform);
  if (axes.size() != transform.shape.size() || !std::ranges::is_sorted(axes)) {
    throw Refusal("it is benchmarked over all axes only");
  }
  if (axes.size() > max_rank) throw Refusal(fmt::format("more than {} axes", max_rank));
}

void require_plain(const Transform& transform) {
  if (!is_plain(transform)) throw Refusal("it is benchmarked on plain transforms only");
}

void require_fourier(const Transform& transform) {
  if (tools::is_real_to_real(transform.kind)) throw Refusal("no DCT or DST");
}

}  // namespace fftsmith::bench
