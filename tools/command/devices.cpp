#include "fftsmith/devices.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>

#include "tools/command/commands.hpp"
#include "tools/common/json.hpp"
#include "tools/common/numbers.hpp"

namespace fftsmith::tools {
namespace {

void print_text(const std::vector<DeviceInfo>& devices, std::size_t default_index) {
  for (const DeviceInfo& device : devices) {
    fmt::print("{}: {}{}\n", device.index, device.name,
               device.index == default_index ? " (default)" : "");
    fmt::print("   {} on {}, driver {}\n", device.type, device.platform, device.driver);
    fmt::print("   {} compute units, {} precision, work-groups of up to {} items\n",
               device.compute_units, device.has_double ? "single and double" : "single",
               device.max_group_size);
    fmt::print("   {} of memory, {} in one buffer, {} local\n", format_bytes(device.memory_bytes),
               format_bytes(device.max_buffer_bytes), format_bytes(device.local_bytes));
  }
}

void print_json(const std::vector<DeviceInfo>& devices, std::size_t default_index) {
  Json list;
  for (const DeviceInfo& device : devices) {
    list.push_back({{"index", device.index},
                    {"default", device.index == default_index},
                    {"name", device.name},
                    {"type", device.type},
                    {"platform", device.platform},
                    {"driver", device.driver},
                    {"compute_units", device.compute_units},
                    {"double", device.has_double},
                    {"max_group_size", device.max_group_size},
                    {"memory_bytes", device.memory_bytes},
                    {"max_buffer_bytes", device.max_buffer_bytes},
                    {"local_bytes", device.local_bytes}});
  }
  fmt::print("{}", format_json(list));
}

}  // namespace

void add_devices_command(CLI::App& app) {
  CLI::App* const command = app.add_subcommand("devices", "List the OpenCL devices");
  const CLI::Option* const json = command->add_flag("--json")->description("Print JSON");
  command->footer(
      "Other commands take --device with an index, gpu, cpu or part of a name.\n"
      "FFTSMITH_DEVICE sets the default in the same words.");
  command->callback([json] {
    const std::vector<DeviceInfo> devices = list_devices();
    (*json ? print_json : print_text)(devices, choose_device("", devices).index);
  });
}

}  // namespace fftsmith::tools
