#pragma once

#include <atomic>
#include <functional>
#include <map>
#include <memory>
#include <mutex>

#include "runtime/caches/disk_cache.hpp"
#include "runtime/caches/recent.hpp"
#include "runtime/driver/driver.hpp"

namespace fftsmith {

/// The programs of one device in one context. Any thread may use it.
class ProgramCache {
 public:
  /// The one that all plans for the pair own together, so the context is free once they are gone.
  static std::shared_ptr<ProgramCache> of(const driver::Device& device);
  /// One that is not shared has no limit, and passes by the binaries of this process.
  ProgramCache(const driver::Device& device, bool is_shared);
  /// Stores the binaries that are still owed to a folder.
  ~ProgramCache();

  /// The first to be had of: a program that this cache holds, a binary on disk, a binary in this
  /// process, and a fresh build. Threads that want one program share a build.
  driver::Program program(const KernelCode& code, const DiskCache& disk);
  /// Whether a kernel of the code's program has yet to be launched, and the note that one has.
  bool is_cold(const KernelCode& code);
  void note_launch(const KernelCode& code);

 private:
  struct Slot {
    std::mutex mutex;
    driver::Program program;
    std::atomic<bool> was_launched = false;
  };

  /// A binary that has yet to be stored.
  struct Debt {
    std::mutex mutex;
    std::function<void()> store;

    void pay();
  };

  [[nodiscard]] std::string key_of(const KernelCode& code) const;
  /// Where the driver compiles again for a binary, no result should have to wait for that.
  void store_later(const std::string& name, std::function<void()> store);

  driver::SharedDevice device_;
  bool keeps_binaries_;
  bool shares_binaries_;
  Recent<std::shared_ptr<Slot>> slots_;
  std::mutex debts_mutex_;
  std::map<std::string, std::shared_ptr<Debt>> debts_;
};

}  // namespace fftsmith
