#pragma once

#include <future>
#include <map>
#include <string>

#include "generator/program.hpp"
#include "runtime/disk_cache.hpp"

namespace fftsmith {

/// The contents of a program's tables, by key.
using TableContents = std::map<std::string, std::future<Bytes>>;

/// Large tables, such as a long prime's, can take as long as compiling. They are begun at once,
/// each on a thread, and kept on disk. The arguments must outlive the result.
TableContents begin_tables(const Program& program, const DiskCache& disk);

}  // namespace fftsmith
