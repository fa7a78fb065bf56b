// What the library makes of a device's hardware, and apart from that of its driver.

#include <future>
#include <mutex>

#include "fftsmith/fftsmith.hpp"
#include "tests/driver/mock.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/folder.hpp"

namespace fftsmith::mock {
namespace {

constexpr const char* nvidia = "NVIDIA CUDA";
constexpr const char* pocl = "Portable Computing Language";
constexpr const char* intel = "Intel(R) OpenCL";
constexpr cl_device_type cpu = CL_DEVICE_TYPE_CPU;
constexpr cl_device_type gpu = CL_DEVICE_TYPE_GPU;

/// The process remembers binaries and verdicts, so each gets a name of its own.
Device new_device(const char* platform, cl_device_type type, const char* version = "1",
                  const std::string& name = "Mock") {
  static int count = 0;
  return {.driver_version = version,
          .type = type,
          .platform = platform,
          .name = name + std::to_string(++count)};
}

Device hopper(const char* platform) {
  Device device = new_device(platform, gpu, "7.1");
  device.vendor = 0x10DE;
  device.max_group_size = 1024;
  device.local_bytes = 49152;
  device.extensions = "cl_khr_fp64 cl_nv_device_attribute_query";
  return device;
}

/// The mock computes nothing, so it fails every known-answer test.
bool is_refused(Device& device, const Transform& transform = {.shape = {8}},
                const Options& options = {}) try {
  bake(new_context(), &device, transform, options);
  return false;
} catch (const Error& error) {
  if (error.code() != ErrorCode::wrong_results) throw;
  return true;
}

/// Of all the builds of a bake, even of one that is refused.
std::string options_given(Device device, const Transform& transform, const Options& options = {}) {
  std::mutex mutex;
  std::string all;
  driver.on_build = [&](const std::string& given) {
    const std::lock_guard lock(mutex);
    all += given + '\n';
  };
  is_refused(device, transform, options);
  driver.on_build = nullptr;
  REQUIRE(!all.empty());
  return all;
}

std::string kernels_of(const Outline& planned) {
  std::string all;
  for (const StepOutline& step : planned.steps) all += step.source;
  return all;
}

}  // namespace

TEST_CASE("Only NVIDIA's own driver gets its options, and more local memory than it reports") {
  const Transform columns{.shape = {1024, 8192}, .axes = {0}};
  CHECK_THAT(options_given(hopper(nvidia), columns), ContainsSubstring("-cl-nv-maxrregcount"));
  Device device = hopper(nvidia);
  CHECK(outline(&device, columns).split_threshold > 49152 / 8);

  for (const char* platform : {pocl, "rusticl"}) {
    device = hopper(platform);
    CHECK(outline(&device, columns).split_threshold <= 49152 / 8);
    CHECK_THAT(kernels_of(outline(&device, columns)), !ContainsSubstring("-cl-nv"));
  }
  // Not even where the text names them. This driver is verified, so the bake gets that far.
  device.driver_version = "25.0";
  device.name = "llvmpipe as Hopper";
  REQUIRE_THAT(kernels_of(outline(&device, columns, {.profile = "hopper"})),
               ContainsSubstring("-cl-nv"));
  CHECK(options_given(device, columns, {.profile = "hopper"}).find("-cl-nv") == std::string::npos);
}

TEST_CASE("Intel's CPU runtime may neither vectorise items nor keep a twiddle across a barrier") {
  const cl_device_type type = GENERATE_COPY(cpu, gpu);
  const char* const platform = GENERATE_COPY(as<const char*>(), intel, pocl, "rusticl");
  const Schedule schedule = GENERATE(Schedule::cooperative, Schedule::lanes);
  Device device = new_device(platform, type, "5.0");
  device.vendor = 0x8086;
  const std::string given =
      options_given(device, {.shape = {256}, .batch = 64}, {.schedule = schedule});
  const bool applies = device.platform == intel && type == cpu;
  CHECK((given.find("intel_vec_len_hint(1)") != std::string::npos) == applies);
  CHECK((given.find(" -Drestrict=\n") != std::string::npos) ==
        (applies && schedule == Schedule::cooperative));
}

TEST_CASE("Of the CPUs, only Rusticl's starts from the cooperative schedule") {
  const Transform lines{.shape = {256}, .batch = 64};
  Device llvmpipe = new_device("rusticl", cpu, "25.0.7", "llvmpipe");
  CHECK(outline(&llvmpipe, lines).schedule == Schedule::cooperative);
  CHECK(bake(new_context(), &llvmpipe, lines).outline().schedule == Schedule::cooperative);
  CHECK(outline(&llvmpipe, lines, {.schedule = Schedule::lanes}).schedule == Schedule::lanes);
  for (const char* platform : {pocl, intel, "Any"}) {
    Device other = new_device(platform, cpu);
    CHECK(outline(&other, lines).schedule == Schedule::lanes);
  }
}

TEST_CASE("The key of a binary on disk holds its build options") {
  const test::Folder folder;
  Device device = new_device(intel, cpu);
  bake(new_context(), &device, {.shape = {4}}, {.cache_directory = folder.path});
  CHECK_THAT(test::text_in(folder.files().at(0)), ContainsSubstring("intel_vec_len_hint"));
}

TEST_CASE("A GPU takes the tuning records of its maker's profile, under any driver") {
  const auto [vendor, name, profile] = GENERATE(
      table<cl_uint, const char*, const char*>({{0x1002, "gfx1100", "amd"},
                                                {0x1021E00, "AMD Radeon Pro 5500M", "amd"},
                                                {0x8086, "Mesa Intel(R) Xe Graphics", "intel"},
                                                {0x1027F00, "Apple M1", "apple"},
                                                {0, "Mali-G610 (Panfrost)", "mali"},
                                                {0x5143, "QUALCOMM Adreno", ""}}));
  Device device{.vendor = vendor, .platform = "Any", .name = name};
  for (const std::string architecture : {"amd", "intel", "apple", "mali"}) {
    CAPTURE(name, architecture);
    const auto records = std::make_shared<Tuning>();
    records->merge_json(R"({"format": "fftsmith tuning", "version": 1, "records": [{
      "device": "Another", "architecture": ")" +
                        architecture + R"(", "schedule": "cooperative",
      "kernel": {"precision": "single", "lengths": [1000], "lines": "many",
        "in": {"neighbours": "along", "run": 1000, "element_bytes": 8, "lines_adjoin": true},
        "out": {"neighbours": "along", "run": 1000, "element_bytes": 8, "lines_adjoin": true}},
      "choice": {"axes": [{"radices": [2, 4, 5, 5, 5]}], "lines": 1, "group_size": 64},
      "measured": "2026-01-02T03:04:05Z", "microseconds": 1}]})");
    const Outline planned = outline(&device, {.shape = {1000}, .batch = 9000}, {.tuning = records});
    CHECK((planned.steps.at(0).radices.at(0).size() == 5) == (architecture == profile));
  }
}

TEST_CASE("A GPU whose local memory is global does not stage through it") {
  const Transform short_lines{.shape = {5}, .batch = 100'000};
  const auto local_bytes = [&](cl_device_type type, cl_device_local_mem_type local_type) {
    Device device{.type = type, .local_type = local_type};
    return outline(&device, short_lines, {.schedule = Schedule::cooperative})
        .steps.at(0)
        .local_bytes;
  };
  CHECK(local_bytes(gpu, CL_LOCAL) > 0);
  CHECK(local_bytes(gpu, CL_GLOBAL) == 0);
  CHECK(local_bytes(cpu, CL_GLOBAL) > 0);
}

TEST_CASE("Only the drivers, devices and versions that have been run are spared the test") {
  const auto is_tested = [](Device device) {
    driver.reads = 0;
    const bool refused = is_refused(device);
    CHECK((driver.reads > 0) == refused);
    return refused;
  };
  CHECK_FALSE(is_tested(hopper(nvidia)));
  CHECK_FALSE(is_tested(new_device(intel, cpu)));
  CHECK_FALSE(is_tested(new_device(pocl, cpu, "3.1+debian")));
  CHECK_FALSE(is_tested(new_device(pocl, cpu, "7.1")));
  CHECK_FALSE(is_tested(new_device("rusticl", cpu, "25.0.7-2", "llvmpipe (LLVM 19")));

  CHECK(is_tested(hopper(pocl)));
  CHECK(is_tested(new_device("Intel(R) OpenCL Graphics", gpu)));
  for (const char* version : {"3.0", "7.2-pre", "7.10", "31.1", "5", ""})
    CHECK(is_tested(new_device(pocl, cpu, version)));
  CHECK(is_tested(new_device("rusticl", cpu, "25.1.0", "llvmpipe (LLVM 19")));
  CHECK(is_tested(new_device("rusticl", gpu, "25.0.7", "AMD Radeon RX 6600")));
  CHECK(is_tested(new_device("AMD Accelerated Parallel Processing", gpu)));
}

TEST_CASE("A failure of any call of the known-answer test is no verdict, and leaks nothing") {
  const test::Folder folder;
  for (long call = 1;; ++call) {
    Device device = new_device("Any", gpu);
    const Options options{.schedule = Schedule::lanes, .cache_directory = folder.path};
    driver.failed_call.clear();
    driver.calls_to_failure = call;
    try {
      const bool refused = is_refused(device, {.shape = {8}}, options);
      CHECK(refused);
    } catch (const Error& error) {
      CAPTURE(driver.failed_call);
      CHECK(error.opencl_status() == CL_OUT_OF_RESOURCES);
      driver.reads = 0;
      CHECK(is_refused(device, {.shape = {8}}, options));
      CHECK(driver.reads == 1);
    }
    driver.calls_to_failure = 0;
    if (driver.failed_call.empty()) break;
  }
  CHECK(driver.live_objects == 0);
}

TEST_CASE("Threads share one known-answer test of each schedule", "[threads]") {
  Device device = new_device("Any", gpu);
  driver.reads = 0;
  std::vector<std::future<bool>> threads(5);
  for (auto& thread : threads)
    thread = std::async(std::launch::async, [&] { return is_refused(device); });
  for (auto& thread : threads) CHECK(thread.get());
  CHECK(driver.reads == 2);
}

}  // namespace fftsmith::mock
