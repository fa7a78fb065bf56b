#include "runtime/caches/program_cache.hpp"

#include <fmt/format.h>

#include <cstdlib>
#include <map>
#include <random>
#include <utility>

#include "generator/program.hpp"
#include "runtime/caches/background.hpp"

namespace fftsmith {
namespace {

constexpr std::size_t max_programs = 128;
constexpr std::size_t max_binary_bytes = std::size_t{32} << 20;

/// What a process shares. It holds no object of a driver.
struct Shared {
  std::mutex mutex;
  std::map<driver::Device::Key, std::weak_ptr<ProgramCache>> caches;
  Recent<Bytes> binaries{max_binary_bytes};
};

Shared& shared() {
  // Never destroyed: other threads, and clients' destructors, may bake while the process exits.
  static auto* const instance = new Shared;
  return *instance;
}

/// Whether a binary may be loaded by several programs and processes at once.
bool can_share_binaries(const driver::DriverTraits& traits) {
  const char* const value =
      traits.binaries_need != nullptr ? std::getenv(traits.binaries_need) : nullptr;
  return value == nullptr || *value == '1';
}

}  // namespace

std::shared_ptr<ProgramCache> ProgramCache::of(const driver::Device& device) {
  const std::lock_guard lock(shared().mutex);
  std::erase_if(shared().caches, [](const auto& entry) { return entry.second.expired(); });
  std::weak_ptr<ProgramCache>& known = shared().caches[device.key()];
  std::shared_ptr<ProgramCache> cache = known.lock();
  if (!cache) known = cache = std::make_shared<ProgramCache>(device, true);
  return cache;
}

ProgramCache::ProgramCache(const driver::Device& device, bool is_shared)
    : device_(device.shared_from_this()),
      keeps_binaries_(is_shared && device.traits.has_binaries_at_hand),
      shares_binaries_(can_share_binaries(device.traits)),
      slots_(is_shared ? max_programs : SIZE_MAX) {}

ProgramCache::~ProgramCache() {
  if (background::is_closed()) return;
  for (const auto& [name, debt] : debts_) debt->pay();
}

void ProgramCache::Debt::pay() try {
  const std::lock_guard lock(mutex);
  if (store) std::exchange(store, nullptr)();
} catch (const std::exception&) {
  // As with any other fault of a folder, the entry is just not there.
  return;
}

void ProgramCache::store_later(const std::string& name, std::function<void()> store) {
  const std::lock_guard lock(debts_mutex_);
  std::erase_if(debts_, [](const auto& entry) { return entry.second.use_count() == 1; });
  std::shared_ptr<Debt>& debt = debts_[name];
  if (debt) return;
  debt = std::make_shared<Debt>();
  debt->store = std::move(store);
  background::owe([debt] { debt->pay(); });
}

std::string ProgramCache::key_of(const KernelCode& code) const {
  return fmt::format("{}\n{}\n{}", device_->identity.compiler, device_->build_options(code),
                     code.text);
}

bool ProgramCache::is_cold(const KernelCode& code) {
  const std::optional<std::shared_ptr<Slot>> slot = slots_.find(key_of(code));
  return !slot || !(*slot)->was_launched;
}

void ProgramCache::note_launch(const KernelCode& code) {
  if (const std::optional<std::shared_ptr<Slot>> slot = slots_.find(key_of(code)))
    (*slot)->was_launched = true;
}

driver::Program ProgramCache::program(const KernelCode& code, const DiskCache& disk) {
  if (code.includes_files) {
    // A driver's own cache may not look into the files either, so the text must be new to it.
    KernelCode fresh = code;
    fresh.text += fmt::format("// {}\n", std::random_device()());
    return device_->compile(fresh);
  }

  const std::string key = key_of(code);
  const std::shared_ptr<Slot> slot = slots_.insert(key, std::make_shared<Slot>(), 1);
  const std::lock_guard lock(slot->mutex);
  driver::Program& program = slot->program;
  // Even for a program that is at hand, this marks its entry as used, or finds it missing.
  const Bytes stored = shares_binaries_ ? disk.load(key) : Bytes();
  if (!program) program = device_->restore(code, stored);
  const bool is_on_disk = program && !stored.empty();
  if (!program && keeps_binaries_)
    program = device_->restore(code, shared().binaries.find(key).value_or(Bytes()));
  if (!program) {
    program = device_->compile(code);
    const Bytes binary = keeps_binaries_ ? device_->binary_of(program) : Bytes();
    if (!binary.empty()) shared().binaries.insert(key, binary, key.size() + binary.size());
  }
  if (shares_binaries_ && !is_on_disk && disk.make_ready()) {
    const auto store = [=, device = device_] { disk.store(key, device->binary_of(program)); };
    device_->traits.has_binaries_at_hand ? store() : store_later(disk.folder() + key, store);
  }
  return program;
}

}  // namespace fftsmith
