#include "runtime/program_cache.hpp"

#include <fmt/format.h>

#include <map>
#include <random>

#include "runtime/device.hpp"

namespace fftsmith {
namespace {

constexpr std::size_t max_programs = 128;
constexpr std::size_t max_binary_bytes = std::size_t{32} << 20;

/// What a process shares. It holds no OpenCL object.
struct Shared {
  std::mutex mutex;
  std::map<std::pair<cl_context, cl_device_id>, std::weak_ptr<ProgramCache>> caches;
  Recent<Bytes> binaries{max_binary_bytes};
};

Shared& shared() {
  // Never destroyed: other threads, and clients' destructors, may bake while the process exits.
  static auto* const instance = new Shared;
  return *instance;
}

}  // namespace

std::shared_ptr<ProgramCache> ProgramCache::of(cl_context context, cl_device_id device) {
  const std::lock_guard lock(shared().mutex);
  std::erase_if(shared().caches, [](const auto& entry) { return entry.second.expired(); });
  std::weak_ptr<ProgramCache>& known = shared().caches[{context, device}];
  std::shared_ptr<ProgramCache> cache = known.lock();
  if (!cache) known = cache = std::make_shared<ProgramCache>(context, device);
  return cache;
}

ProgramCache::ProgramCache(cl_context context, cl_device_id device)
    : context_(context),
      device_(device),
      compiler_(compiler_of(device)),
      keeps_binaries_(traits_of(device).has_binaries_at_hand),
      shares_binaries_(can_share_binaries(device)),
      slots_(max_programs) {}

Compiled ProgramCache::program(const KernelCode& code, const DiskCache& disk) {
  if (code.includes_files) {
    // A driver's own cache may not look into the files either, so the text must be new to it.
    KernelCode fresh = code;
    fresh.text += fmt::format("// {}\n", std::random_device()());
    return compile(context_, device_, fresh);
  }

  const std::string key =
      fmt::format("{}\n{}\n{}", compiler_, build_options(device_, code), code.text);
  const std::shared_ptr<Slot> slot = slots_.insert(key, std::make_shared<Slot>(), 1);
  const std::lock_guard lock(slot->mutex);
  std::optional<Compiled>& compiled = slot->compiled;
  // Even for a program that is at hand, this marks its entry as used, or finds it missing.
  const Bytes stored = shares_binaries_ ? disk.load(key) : Bytes();
  if (!compiled) compiled = restore(context_, device_, stored, code);
  const bool is_on_disk = compiled && !stored.empty();
  if (!compiled)
    compiled = restore(context_, device_, shared().binaries.find(key).value_or(Bytes()), code);
  if (!compiled) {
    compiled = compile(context_, device_, code);
    const Bytes binary = keeps_binaries_ ? compiled->binary(device_) : Bytes();
    if (!binary.empty()) shared().binaries.insert(key, binary, key.size() + binary.size());
  }
  if (shares_binaries_ && !is_on_disk && disk.make_ready())
    disk.store(key, compiled->binary(device_));
  return *compiled;
}

}  // namespace fftsmith
