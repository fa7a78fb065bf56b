#include <fmt/format.h>

#include "fftsmith/version.h"
#include "generator/emit/tables.hpp"
#include "generator/model/fail.hpp"
#include "runtime/plan/build.hpp"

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

driver::Memory computed_on_device(const Plan::State& plan, const Table& table,
                                  const DiskCache& disk) {
  Plan::State maker(*plan.device, plan.transform, plan.cache);
  maker.program.lists = {{{}, plan.program.table_launches.at(table.key)}};
  if (DeviceProfile limits = plan.profile; !compile_kernels(maker, limits, disk))
    fail(ErrorCode::does_not_fit, "the general kernel allows less than was planned");
  bind_tables(maker, maker.tables);
  warm_up(maker);
  const Table one =
      complex_table("", 1, plan.transform.precision, [](Int) { return ExactComplex{1}; });
  const driver::Memory input = plan.device->upload(one.fill(), false);
  driver::Memory output = plan.device->allocate(as_size(table.bytes));
  run_once(maker, input.get(), output.get());
  return output;
}

}  // namespace

TableContents begin_large_tables(const Program& program, const DiskCache& disk) {
  TableContents contents;
  for (const LaunchList& list : program.lists) {
    for (const Launch& launch : list.launches) {
      for (const Argument& argument : launch.arguments) {
        const auto* table = std::get_if<Table>(&argument);
        if (table == nullptr || table->bytes < large_table_bytes || program.is_general) continue;
        std::future<Bytes>& bytes = contents[{table->key, table->type}];
        if (bytes.valid()) continue;
        bytes = std::async(std::launch::async, kept_contents, std::cref(*table),
                           std::cref(launch.outline), std::cref(disk));
      }
    }
  }
  return contents;
}

void bind_tables(Plan::State& state, DeviceTables& tables, const DiskCache& disk,
                 TableContents begun) {
  for (std::size_t list = 0; list < state.kernels.size(); ++list) {
    for (std::size_t step = 0; step < state.kernels[list].size(); ++step) {
      const std::vector<Argument>& arguments = state.program.lists[list].launches[step].arguments;
      for (std::size_t index = 0; index < arguments.size(); ++index) {
        const auto* table = std::get_if<Table>(&arguments[index]);
        if (table == nullptr) continue;
        const TableName name{table->key, table->type};
        driver::Memory& memory = tables[name];
        if (!memory && table->on_device) memory = computed_on_device(state, *table, disk);
        if (!memory)
          memory =
              state.device->upload(begun.contains(name) ? begun[name].get() : table->fill(), false);
        state.kernels[list][step]->set(index, memory.get());
      }
    }
  }
}

}  // namespace fftsmith
