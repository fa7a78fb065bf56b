#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace fftsmith::driver {

/// What a device says of itself and of its driver.
struct Identity {
  std::string platform;
  std::string driver_version;
  std::string device;
  bool is_cpu;
  bool is_gpu;
  std::int64_t local_bytes;
  /// All that a binary depends on besides its source and build options, a line each.
  std::string compiler{};
};

/// Stands for the platform of a device that CUDA runs.
constexpr std::string_view cuda_platform = "CUDA driver";

/// What we know of a driver, whatever hardware it runs. The defaults assume nothing.
struct DriverTraits {
  /// How its platform's name begins.
  std::string_view platform{};
  bool is_for_cpus_only = false;
  /// Whether `fftsmith check` has passed on such a device and version.
  bool (*is_verified)(const Identity&) = [](const Identity&) { return false; };
  /// Where it is verified, a work-group can wait for one that has started, and then sees its
  /// stores.
  bool shares_launches = false;

  /// Its CPUs start from the cooperative schedule, as GPUs do.
  bool prefers_cooperative = false;

  /// For every kernel, and further ones for a kernel with a barrier.
  std::string_view build_options{};
  std::string_view barrier_options{};
  /// Its compiler takes NVIDIA's option for a limit on registers.
  bool limits_registers = false;
  /// It gains from, and survives, builds on several threads.
  bool builds_in_parallel = false;

  /// It grants the local memory that the hardware has, though it reports less.
  bool understates_local_memory = false;
  /// It reports one group size for all kernels, yet compiles each to fit its required size.
  bool understates_group_size = false;

  /// It compiles a return ahead of a barrier rightly, so any kernel can be launched to do nothing.
  bool returns_before_barriers = true;
  /// A first launch of this many work-items readies a kernel for launches of every size.
  std::int64_t warm_up_items = 1;
  /// It hands out a built program's binary without compiling any more for it.
  bool has_binaries_at_hand = true;
  /// A variable of the environment: where it is set to other than 1, programs can't share a binary.
  const char* binaries_need = nullptr;
};

std::span<const DriverTraits> opencl_drivers();

/// A driver goes by its platform: pocl and Rusticl also run NVIDIA's, AMD's and Intel's hardware.
const DriverTraits& traits_of(const Identity& identity);

}  // namespace fftsmith::driver
