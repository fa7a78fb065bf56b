#pragma once

#include <string>
#include <vector>

namespace CLI {
class App;
}

namespace fftsmith::tools {

/// The arguments after the program's name.
using CommandLine = std::vector<std::string>;

// Each adds a subcommand whose callback does the work, and throws if it fails.
void add_devices_command(CLI::App& app);
void add_transform_command(CLI::App& app);
void add_convolve_command(CLI::App& app);
void add_convert_command(CLI::App& app);
void add_stft_command(CLI::App& app);
void add_istft_command(CLI::App& app);
void add_plan_command(CLI::App& app);
void add_dump_command(CLI::App& app);
void add_check_command(CLI::App& app);
void add_advise_command(CLI::App& app);
void add_tune_command(CLI::App& app, const CommandLine& line);
void add_fit_command(CLI::App& app, const CommandLine& line);
void add_bench_command(CLI::App& app);

}  // namespace fftsmith::tools
