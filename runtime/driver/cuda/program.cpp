// From a kernel's text to its launch.

#include <cstring>
#include <utility>

#include "generator/emit/launch.hpp"
#include "generator/model/fail.hpp"
#include "runtime/driver/cuda/objects.hpp"
#include "runtime/driver/cuda/ptx.hpp"
#include "runtime/driver/opencl.hpp"

namespace fftsmith::driver::cuda {
namespace {

struct Module {
  /// As OpenCL wrote it.
  std::vector<std::byte> binary;
  Ptx ptx;
  std::vector<LaunchAttribute> attributes{};
  Int cluster_size = 1;
  std::shared_ptr<OpaqueModule> handle{};
};

/// Numbers travel in the place of a pointer.
void* as_option(std::size_t number) {
  return reinterpret_cast<void*>(number);  // NOLINT(performance-no-int-to-ptr)
}

ModuleHandle assembled(const KernelCode& code, const std::string& ptx) {
  std::array<char, 4096> log{};
  constexpr std::array options{JitOption::log, JitOption::log_bytes, JitOption::register_limit};
  std::array<void*, options.size()> values{log.data(), as_option(log.size() - 1),
                                           as_option(as_size(code.register_limit))};
  ModuleHandle handle = nullptr;
  const Status status = api().cuModuleLoadDataEx(
      &handle, ptx.c_str(), code.register_limit > 0 ? 3 : 2, options.data(), values.data());
  if (status != 0 && log.front() != '\0')
    fail(ErrorCode::build_failed, "CUDA refuses the kernel {}:\n{}", code.name, log.data());
  check(status, "load a kernel");
  return handle;
}

}  // namespace

Program Device::compile(const KernelCode& code) const {
  {
    const std::lock_guard lock(compiler_mutex_);
    if (!compiler_) {
      compiler_ = opencl::nvidia_compiler(attribute(DeviceAttribute::major),
                                          attribute(DeviceAttribute::minor));
    }
  }
  return load(code, compiler_->binary_of(compiler_->compile(code, build_options(code))));
}

Program Device::load(const KernelCode& code, std::span<const std::byte> binary) const {
  // Earlier drivers cannot capture such a launch.
  const bool overlaps = attribute(DeviceAttribute::major) >= 9 &&
                        made_by("query the driver", api().cuDriverGetVersion) >= 12030;
  auto module = std::make_shared<Module>(Module{
      .binary = {binary.begin(), binary.end()},
      .ptx = for_cuda({reinterpret_cast<const char*>(binary.data()), binary.size()}, overlaps),
      .cluster_size = code.cluster_size});
  using enum LaunchAttribute::Kind;
  if (overlaps) module->attributes.push_back({overlaps_predecessor, {1}});
  if (code.cluster_size > 1)
    module->attributes.push_back({cluster_size, {static_cast<unsigned>(code.cluster_size), 1, 1}});
  const Current current(*context);
  module->handle =
      owned(context, assembled(code, std::exchange(module->ptx.text, {})), api().cuModuleUnload);
  return module;
}

std::vector<std::byte> Device::binary_of(const Program& program) const {
  return static_cast<const Module*>(program.get())->binary;
}

std::unique_ptr<driver::Kernel> Device::new_kernel(const Program& program,
                                                   const std::string& name) const {
  const Module& module = *static_cast<const Module*>(program.get());
  const Current current(*context);
  Function function =
      made_by("create a kernel", api().cuModuleGetFunction, module.handle.get(), name.c_str());
  const auto set = [&](FunctionAttribute which, Int value) {
    check(api().cuFuncSetAttribute(function, which, static_cast<int>(value)), "prepare a kernel");
  };
  set(FunctionAttribute::dynamic_local_bytes, module.ptx.local_bytes);
  if (module.cluster_size > 1) set(FunctionAttribute::large_clusters, 1);
  auto kernel =
      std::make_unique<Kernel>(program, function, module.attributes, module.ptx.most_parameters);
  kernel->max_group_size = made_by("query a kernel", api().cuFuncGetAttribute,
                                   FunctionAttribute::max_group_size, function);
  kernel->local_bytes = module.ptx.local_bytes;
  return kernel;
}

Kernel::Kernel(Program program, Function function, std::vector<LaunchAttribute> attributes,
               std::size_t parameters)
    : program_(std::move(program)),
      function_(function),
      attributes_(std::move(attributes)),
      arguments_(parameters) {
  for (std::uint64_t& argument : arguments_) places_.push_back(&argument);
}

void Kernel::set_bytes(std::size_t index, const void* value, std::size_t bytes) {
  std::memcpy(&arguments_.at(index), value, std::min(bytes, sizeof(std::uint64_t)));
}

void Kernel::launch(const Grid& grid, StreamHandle stream) const {
  const auto narrow = [](auto count) { return static_cast<unsigned>(count); };
  const LaunchConfig config{.groups = {narrow(grid.groups / grid.rows), narrow(grid.rows), 1},
                            .group_size = {narrow(grid.group_size), 1, 1},
                            .local_bytes = narrow(local_bytes),
                            .stream = stream,
                            .attributes = attributes_.data(),
                            .attribute_count = narrow(attributes_.size())};
  check(api().cuLaunchKernelEx(&config, function_, places_.data(), nullptr), "launch a kernel");
}

}  // namespace fftsmith::driver::cuda
