#include "runtime/driver/known_drivers.hpp"

#include <array>
#include <sstream>
#include <utility>

namespace fftsmith::driver {
namespace {

using Release = std::pair<int, int>;

bool is_between(const std::string& version, Release first, Release last) {
  Release release;
  char point = 0;
  std::istringstream text(version);
  text.imbue(std::locale::classic());
  text >> release.first >> point >> release.second;
  return text && first <= release && release <= last;
}

bool always(const Identity& /*identity*/) { return true; }

constexpr std::array known_drivers{
    DriverTraits{.platform = "NVIDIA CUDA",
                 .is_verified = always,
                 .shares_launches = true,
                 .limits_registers = true,
                 .builds_in_parallel = true,
                 .understates_local_memory = true,
                 .understates_group_size = true},
    DriverTraits{.platform = "Portable Computing Language",
                 .is_verified =
                     [](const Identity& it) {
                       return it.is_cpu && is_between(it.driver_version, {3, 1}, {7, 1});
                     },
                 .shares_launches = true,
                 .returns_before_barriers = false,
                 // It compiles a kernel once for smaller launches, and again for larger ones.
                 .warm_up_items = 65536,
                 // For a binary, it generates machine code that no launch will use.
                 .has_binaries_at_hand = false,
                 // Without its own cache, it unpacks a binary into a folder that the binary names,
                 // and deletes that with the first program to be released. The others then abort.
                 .binaries_need = "POCL_KERNEL_CACHE"},
    // This compiler has two ways of giving one work-item's value to the others.
    DriverTraits{.platform = "Intel(R)",
                 .is_for_cpus_only = true,
                 .is_verified = always,
                 // Its vectoriser does so with a constant that differs between two branches.
                 .build_options = "-D__kernel=__attribute__((intel_vec_len_hint(1)))kernel",
                 // It does so with a negated value that crosses a barrier. No value of ours crosses
                 // one, unless `restrict` lets two passes share the load of a twiddle.
                 .barrier_options = "-Drestrict="},
    // Each family of GPUs has another back end than llvmpipe.
    DriverTraits{
        .platform = "rusticl",
        .is_verified =
            [](const Identity& it) {
              return it.device.starts_with("llvmpipe") &&
                     is_between(it.driver_version, {25, 0}, {25, 0});
            },
        // llvmpipe vectorises across work-items, and is far slower to compile lanes.
        .prefers_cooperative = true,
        // It inlines everything itself. A body that Clang inlined takes five times as long.
        .build_options = "-DBODY=static"}};

/// Nothing promises that CUDA runs what OpenCL compiled, so no version counts as verified.
constexpr DriverTraits cuda_driver{.platform = cuda_platform,
                                   .build_options = "-DFFTSMITH_CUDA",
                                   .limits_registers = true,
                                   .builds_in_parallel = true};
constexpr DriverTraits unknown_driver;

}  // namespace

std::span<const DriverTraits> opencl_drivers() { return known_drivers; }

const DriverTraits& traits_of(const Identity& identity) {
  if (identity.platform == cuda_platform) return cuda_driver;
  for (const DriverTraits& driver : known_drivers) {
    if (identity.platform.starts_with(driver.platform) &&
        (identity.is_cpu || !driver.is_for_cpus_only))
      return driver;
  }
  return unknown_driver;
}

}  // namespace fftsmith::driver
