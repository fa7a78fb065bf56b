#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "tools/bench/library.hpp"
#include "tools/common/devices.hpp"

namespace fftsmith::bench {

class OpenClWorkspace;

/// What every library is set up for.
struct Platform {
  tools::DeviceInfo device{};
  /// The size of each of a workspace's buffers.
  std::size_t capacity = 0;
  /// Shared by the libraries that run on OpenCL.
  std::shared_ptr<OpenClWorkspace> opencl{};

  /// For a peer on the host: as many as fftsmith has on a CPU.
  [[nodiscard]] std::size_t host_threads() const;
};

// Each throws a Refusal if it cannot run on the platform.
Library make_fftsmith(const Platform& platform);
Library make_fftsmith_on_cuda(const Platform& platform);
/// Through OpenCL, to set beside that.
Library make_fftsmith_as_peer(const Platform& platform);
Library make_copy(const Platform& platform);
Library make_cufft(const Platform& platform);
Library make_fftw(const Platform& platform);
Library make_fftw_estimate(const Platform& platform);
Library make_mkl(const Platform& platform);
Library make_vkfft(const Platform& platform);
Library make_clfft(const Platform& platform);

/// The peers that were found at build time.
std::vector<std::string> peer_names();

/// Names between commas. Throws std::invalid_argument if one is no peer's, "all" or "none".
std::vector<std::string> parse_peers(std::string_view text);

/// fftsmith, the copy, and the named peers. "all" stands for those that run on the device, and
/// "none" for no peer. Their buffers hold at least `bytes`.
std::vector<Library> make_libraries(const tools::DeviceInfo& device, std::size_t bytes,
                                    const std::vector<std::string>& peers,
                                    bool through_cuda = false);

/// The batch and the axes that are not transformed, as one loop.
struct Loop {
  std::size_t count = 1;
  /// In elements, from one transform to the next.
  std::ptrdiff_t input_distance = 0;
  std::ptrdiff_t output_distance = 0;
  /// Whether it is the fastest dimension.
  bool is_innermost = false;
};

/// For the peers that have one loop, and up to `max_rank` axes.
Loop require_one_loop(const Transform& transform, std::size_t max_rank);
/// For the peers that transform every axis, up to `max_rank` of them.
void require_all_axes(const Transform& transform, std::size_t max_rank);
/// For the peers that are given no kernels to convert, pad or filter with.
void require_plain(const Transform& transform);
/// For the peers without DCT and DST.
void require_fourier(const Transform& transform);

}  // namespace fftsmith::bench
