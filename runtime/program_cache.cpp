#include "runtime/program_cache.hpp"

#include <fmt/format.h>

#include <map>
#include <random>

#include "runtime/device.hpp"
#include "runtime/includes.hpp"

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

struct Text {
  std::string kernel;
  std::string source;
};

/// A step's text, less what only tells of its place in a plan: the opening comment and the number
/// in its name. Lines keep their numbers, for the compiler's log.
Text essence_of(const StepOutline& step) {
  std::string_view body = step.source;
  std::size_t comment_lines = 0;
  for (; body.starts_with("//"); ++comment_lines) body.remove_prefix(body.find('\n') + 1);
  Text text{"fftsmith_" + step.kernel.substr(step.kernel.find('_') + 1),
            std::string(comment_lines, '\n').append(body)};
  text.source.replace(text.source.rfind(step.kernel + '('), step.kernel.size(), text.kernel);
  return text;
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

Compiled ProgramCache::program(const StepOutline& step, const DiskCache& disk) {
  const auto [kernel, source] = essence_of(step);
  if (may_include_files(source)) {
    // A driver's own cache may not look into the files either, so the text must be new to it.
    return compile(context_, device_, fmt::format("{}// {}\n", source, std::random_device()()),
                   kernel);
  }

  const std::string key =
      fmt::format("{}\n{}\n{}", compiler_, build_options(device_, source), source);
  const std::shared_ptr<Slot> slot = slots_.insert(source, std::make_shared<Slot>(), 1);
  const std::lock_guard lock(slot->mutex);
  std::optional<Compiled>& compiled = slot->compiled;
  // Even for a program that is at hand, this marks its entry as used, or finds it missing.
  const Bytes stored = shares_binaries_ ? disk.load(key) : Bytes();
  if (!compiled) compiled = restore(context_, device_, stored, source, kernel);
  const bool is_on_disk = compiled && !stored.empty();
  if (!compiled)
    compiled =
        restore(context_, device_, shared().binaries.find(key).value_or(Bytes()), source, kernel);
  if (!compiled) {
    compiled = compile(context_, device_, source, kernel);
    const Bytes binary = keeps_binaries_ ? compiled->binary(device_) : Bytes();
    if (!binary.empty()) shared().binaries.insert(key, binary, key.size() + binary.size());
  }
  if (shares_binaries_ && !is_on_disk && disk.make_ready())
    disk.store(key, compiled->binary(device_));
  return *compiled;
}

}  // namespace fftsmith
