#include <fmt/format.h>

#include <CL/opencl.hpp>
#include <CLI/CLI.hpp>
#include <algorithm>
#include <memory>
#include <stdexcept>

#include "fftsmith/plan.hpp"
#include "tools/command/commands.hpp"
#include "tools/command/files/array_job.hpp"
#include "tools/command/files/output_file.hpp"
#include "tools/common/devices.hpp"
#include "tools/common/flags.hpp"
#include "tools/common/progress.hpp"

namespace fftsmith::tools {
namespace {

constexpr const char* footer =
    R"(The result is that of numpy.fft.fftn, ifftn, rfftn or irfftn, or of scipy.fft.dctn, dstn,
idctn or idstn, in the file's precision unless --precision is given. With --batch N the
array's first axis has length N and is not transformed. IN and OUT may be the same file.

Examples:
  fftsmith transform image.npy spectrum.npy
  fftsmith transform spectrum.npy image.npy --inverse
  fftsmith transform rows.npy half.npy --real --axes -1
  fftsmith transform half.npy rows.npy --real --axes -1 --inverse --length 1001
  fftsmith transform blocks.npy cosines.npy --dct 2 --axes 1,2 --norm ortho)";

struct Arguments {
  std::string input_path;
  std::string output_path;
  std::string device;
  ArrayRequest asked;
};

/// A device buffer as host memory, for as long as the pointer lives.
auto map(const cl::CommandQueue& queue, const cl::Buffer& buffer, cl_map_flags flags) {
  const auto unmap = [&queue, &buffer](void* memory) {
    clEnqueueUnmapMemObject(queue.get(), buffer.get(), memory, 0, nullptr, nullptr);
    clFinish(queue.get());
  };
  return std::unique_ptr<void, decltype(unmap)>(
      queue.enqueueMapBuffer(buffer, CL_TRUE, flags, 0, buffer.getInfo<CL_MEM_SIZE>()), unmap);
}

OnProgress show_percent(Progress& progress, std::string_view verb) {
  return [&progress, verb](double share) {
    progress.show(fmt::format("{} {:.0f}%", verb, 100 * share));
  };
}

void compute(const ArrayJob& job, const DeviceInfo& device, NpyReader& reader,
             const std::string& output_path) {
  const std::size_t larger_side = std::max(job.input.bytes(), job.output.bytes());
  if (larger_side > device.max_buffer_bytes) {
    throw std::runtime_error(fmt::format("the array needs a buffer of {}; {} allows {}",
                                         format_bytes(larger_side), device.name,
                                         format_bytes(device.max_buffer_bytes)));
  }
  Progress progress;
  progress.show("compiling kernels");
  const cl::Context context{cl::Device(device.id)};
  const cl::CommandQueue queue(context, cl::Device(device.id));
  const Plan plan = bake(queue, job.problem.transform, job.problem.options);

  const bool in_place = job.problem.transform.placement == Placement::in_place;
  const cl::Buffer input(context, CL_MEM_READ_WRITE, in_place ? larger_side : job.input.bytes());
  const cl::Buffer output =
      in_place ? input : cl::Buffer(context, CL_MEM_READ_WRITE, job.output.bytes());
  reader.read(job.input, map(queue, input, CL_MAP_WRITE_INVALIDATE_REGION).get(),
              show_percent(progress, "reading"));

  progress.show("transforming");
  plan.enqueue(queue, job.problem.direction, {.input = input, .output = output}).wait();
  write_npy(output_path, job.output, map(queue, output, CL_MAP_READ).get(),
            show_percent(progress, "writing"));
}

void run(const Arguments& arguments) {
  NpyReader reader(arguments.input_path);
  const ArrayJob job = make_array_job(arguments.asked, reader.header().type, reader.header().shape);
  OutputFile::check(arguments.output_path);
  if (job.output.bytes() == 0) {
    write_npy(arguments.output_path, job.output, nullptr, {});
  } else {
    compute(job, choose_device(arguments.device), reader, arguments.output_path);
  }
}

}  // namespace

void add_transform_command(CLI::App& app) {
  CLI::App& command = *app.add_subcommand("transform", "Transform the array in a .npy file");
  const auto arguments = std::make_shared<Arguments>();
  Request& request = arguments->asked.request;
  command.add_option("IN", arguments->input_path, "float32, float64, complex64 or complex128")
      ->type_name(".npy")
      ->required();
  command.add_option("OUT", arguments->output_path, "Written whole or not at all")
      ->type_name(".npy")
      ->required();
  add_device_flag(command, arguments->device);
  add_kind_flags(command, request);
  add_parsed(command, "--length", "N", "The real result's length on the halved axis, if it is odd",
             arguments->asked.real_length, parse_positive)
      ->needs("--real", "--inverse")
      ->group(command.get_option("--real")->get_group());
  add_axes_flags(command, request);
  add_batch_flags(command, request);
  add_planner_flags(command, request.problem.options);
  command.footer(footer);
  command.callback([arguments, &command] {
    arguments->asked.batched = command.count("--batch") != 0;
    run(*arguments);
  });
}

}  // namespace fftsmith::tools
