#include <map>

#include "generator/model/fail.hpp"
#include "runtime/driver/cuda/objects.hpp"

namespace fftsmith::driver::cuda {
namespace {

int attribute_of(const Context& context, DeviceAttribute which) {
  return made_by("query the device", api().cuDeviceGetAttribute, which, context.device);
}

Identity identity_of(const Context& context) {
  const int version = made_by("query the driver", api().cuDriverGetVersion);
  Identity it{.platform = std::string(cuda_platform),
              .driver_version = fmt::format("{}.{}", version / 1000, version % 1000 / 10),
              .device = context.name(),
              .is_cpu = false,
              .is_gpu = true,
              .local_bytes = attribute_of(context, DeviceAttribute::local_bytes)};
  it.compiler = fmt::format("{}\n{}\n{}", it.platform, it.driver_version, it.device);
  return it;
}

}  // namespace

Memory allocate(const SharedContext& context, std::size_t bytes) {
  const Current current(*context);
  void* const memory = made_by("allocate a buffer", api().cuMemAlloc, bytes);
  // Freeing waits for the work in flight.
  return std::static_pointer_cast<_cl_mem>(owned(context, memory, api().cuMemFree));
}

Device::Device(SharedContext in_context)
    : driver::Device(identity_of(*in_context)), context(std::move(in_context)) {}

int Device::attribute(DeviceAttribute which) const { return attribute_of(*context, which); }

DeviceProfile Device::profile() const {
  const int major = attribute(DeviceAttribute::major);
  const bool is_hopper = major == 9;
  DeviceProfile profile = named_profile(is_hopper ? "hopper" : "gpu");
  profile.name = identity.device;
  if (!is_hopper) {
    profile.architecture = fmt::format("nvidia-{}", major);
    profile.local_bytes = identity.local_bytes;
    profile.unit_local_bytes = std::max(profile.unit_local_bytes, profile.local_bytes);
  }
  profile.compute_units = attribute(DeviceAttribute::compute_units);
  profile.max_group_size = attribute(DeviceAttribute::max_group_size);
  profile.max_buffer_bytes =
      static_cast<Int>(made_by("query the device", api().cuDeviceTotalMem, context->device));
  // Every card with clusters takes 8 groups. Hopper takes 16, unless it is partitioned.
  if (attribute(DeviceAttribute::has_clusters) != 0)
    profile.max_cluster_size = is_hopper && profile.compute_units >= 100 ? 16 : 8;
  return profile;
}

Memory Device::upload(std::span<const std::byte> contents, bool /*is_writable*/) const {
  Memory memory = allocate(contents.size());
  Stream::own(context)->write(memory.get(), contents);
  return memory;
}

SharedDevice device_at(int ordinal) {
  end_what_graphs_kept();
  struct Known {
    std::mutex mutex;
    std::map<int, std::weak_ptr<const Device>> devices;
  };
  // Never destroyed: other threads, and clients' destructors, may bake while the process exits.
  static auto& known = *new Known;
  const std::lock_guard lock(known.mutex);
  std::shared_ptr<const Device> device = known.devices[ordinal].lock();
  if (!device) device = std::make_shared<Device>(std::make_shared<Context>(ordinal));
  known.devices[ordinal] = device;
  return device;
}

}  // namespace fftsmith::driver::cuda
