#include "runtime/tables.hpp"

#include <fmt/format.h>

#include "fftsmith/version.h"

namespace fftsmith {
namespace {

constexpr Int large_table_bytes = 64 * kibibyte;

Bytes kept_contents(const Table& table, const StepOutline& reader, const DiskCache& disk) {
  // A table's own key tells it apart within one plan only.
  const std::string key =
      fmt::format("fftsmith {}\n{}\n{}", fftsmith_version(), table.key, reader.source);
  Bytes contents = disk.load(key);
  if (std::ssize(contents) == table.bytes) return contents;
  contents = table.fill();
  if (disk.make_ready()) disk.store(key, contents);
  return contents;
}

}  // namespace

TableContents begin_tables(const Program& program, const DiskCache& disk) {
  TableContents contents;
  for (const LaunchList& list : program.lists) {
    for (const Launch& launch : list.launches) {
      for (const Argument& argument : launch.arguments) {
        const auto* table = std::get_if<Table>(&argument);
        if (table == nullptr || contents.contains(table->key)) continue;
        contents[table->key] =
            table->bytes < large_table_bytes
                ? std::async(std::launch::deferred, table->fill)
                : std::async(std::launch::async, kept_contents, std::cref(*table),
                             std::cref(launch.outline), std::cref(disk));
      }
    }
  }
  return contents;
}

}  // namespace fftsmith
