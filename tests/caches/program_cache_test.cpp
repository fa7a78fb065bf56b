#include <sys/stat.h>

#include <CL/opencl.hpp>
#include <algorithm>
#include <atomic>
#include <complex>
#include <future>
#include <numbers>
#include <thread>

#include "fftsmith/fftsmith.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/device.hpp"
#include "tests/support/folder.hpp"
#include "tests/support/interpose.hpp"

namespace {

std::atomic<int> from_source = 0;
std::atomic<int> from_binary = 0;
std::atomic<bool> refuses_binaries = false;

using fftsmith::test::loaders;

}  // namespace

// These two stand ahead of the loader's.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
FFTSMITH_EXPORT cl_program clCreateProgramWithSource(cl_context context, cl_uint count,
                                                     const char** texts, const size_t* sizes,
                                                     cl_int* status) {
  ++from_source;
  return loaders(clCreateProgramWithSource, __func__)(context, count, texts, sizes, status);
}

FFTSMITH_EXPORT cl_program clCreateProgramWithBinary(cl_context context, cl_uint count,
                                                     const cl_device_id* devices,
                                                     const size_t* sizes,
                                                     const unsigned char** binaries,
                                                     cl_int* statuses, cl_int* status) {
  if (refuses_binaries) {
    *status = CL_INVALID_BINARY;
    return nullptr;
  }
  ++from_binary;
  return loaders(clCreateProgramWithBinary, __func__)(context, count, devices, sizes, binaries,
                                                      statuses, status);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

namespace fftsmith::test {
namespace {

const Transform small{.shape = {4}};

/// A queue with a context of its own. Intel's CPU runtime takes a released context for invalid,
/// even while it has a queue.
struct NewQueue : cl::CommandQueue {
  NewQueue() : NewQueue(cl::Context(cl::Device(test_device()))) {}
  explicit NewQueue(const cl::Context& own)
      : cl::CommandQueue(own, cl::Device(test_device())), context(own) {}

  cl::Context context;
};

/// Whether the plan turns an impulse at 1 into `gain` times the roots of unity.
bool works(const Plan& plan, const cl::CommandQueue& queue, double gain = 1) {
  std::vector<std::complex<float>> values(plan.transform().shape.front());
  values[1] = 1;
  const cl::Buffer input(queue, values.begin(), values.end(), true);
  const cl::Buffer output(queue, values.begin(), values.end(), false);
  plan.enqueue(queue, Direction::forward, {input, output}).wait();
  cl::copy(queue, output, values.begin(), values.end());
  const double step = -2 * std::numbers::pi / static_cast<double>(values.size());
  for (std::size_t k = 0; k < values.size(); ++k) {
    const std::complex<double> value = values[k];
    if (!(std::abs(value - std::polar(gain, step * static_cast<double>(k))) < 1e-5)) return false;
  }
  return true;
}

struct Caches : Folder {
  Caches() {
    unsetenv("FFTSMITH_CACHE");
    from_source = from_binary = 0;
  }

  /// On pocl a living plan's binaries are stored in the background.
  static bool soon(const std::function<bool()>& holds) {
    for (int tries = 0; tries < 1200 && !holds(); ++tries)
      std::this_thread::sleep_for(std::chrono::milliseconds(50));
    return holds();
  }

  NewQueue queue;
  const Options on_disk{.cache_directory = path};
};

}  // namespace

TEST_CASE_METHOD(Caches, "Cache: five threads that bake one shape share one build") {
  std::vector<std::future<Plan>> bakes(5);
  for (auto& one : bakes)
    one = std::async(std::launch::async, [this] { return bake(queue, small, on_disk); });
  for (const auto& one : bakes) one.wait();
  for (auto& one : bakes) CHECK(works(one.get(), queue));
  CHECK(from_source + from_binary == 1);
  CHECK(files().size() == 1);
}

TEST_CASE_METHOD(Caches, "Cache: programs last as long as any plan of their context") {
  const auto context = queue.getInfo<CL_QUEUE_CONTEXT>();
  const cl_uint references = context.getInfo<CL_CONTEXT_REFERENCE_COUNT>();
  {
    const Plan other = bake(queue, {.shape = {2}});
    bake(queue, small);
    bake(queue, small);
    CHECK(from_source + from_binary == 2);
    CHECK(files().empty());
    // A folder that is named later still gets the program.
    bake(queue, small, on_disk);
    CHECK(from_source + from_binary == 2);
  }
  CHECK(files().size() == 1);
  CHECK(context.getInfo<CL_CONTEXT_REFERENCE_COUNT>() == references);
}

TEST_CASE_METHOD(Caches, "Cache: a plan that lives on has its binary stored meanwhile") {
  const Plan plan = bake(queue, small, on_disk);
  CHECK(soon([&] { return !files().empty(); }));
}

TEST_CASE_METHOD(Caches, "Cache: binaries in memory serve another context", "[.binaries]") {
  // Oclgrind is no verified driver, so this also builds the known-answer test.
  bake(queue, {.shape = {2}});
  from_source = 0;
  bake(queue, small);
  const NewQueue other;
  CHECK(works(bake(other, small), other));
  CHECK(from_source == 1);
  CHECK(from_binary == 1);
}

TEST_CASE_METHOD(Caches, "Cache: a binary on disk is used unless damaged or refused") {
  bake(queue, small, on_disk);
  const Plan first = bake(queue, small, on_disk);
  const auto builds_for_another_context = [this] {
    from_source = 0;
    const NewQueue other;
    CHECK(works(bake(other, small, on_disk), other));
    return from_source.load();
  };
  CHECK(builds_for_another_context() == 0);

  const fs::path file = files().at(0);
  const std::uintmax_t half = fs::file_size(file) / 2;
  fs::resize_file(file, half);
  builds_for_another_context();
  CHECK(fs::file_size(file) > half);

  refuses_binaries = true;
  CHECK(builds_for_another_context() == 1);
  refuses_binaries = false;
  CHECK(builds_for_another_context() == 0);
  CHECK(works(first, queue));
}

TEST_CASE_METHOD(Caches, "Cache: without its own cache, pocl is given no binary", "[.uncached]") {
  bake(queue, small, on_disk);
  const Plan kept = bake(queue, small, on_disk);
  bake(NewQueue(), small, on_disk);
  CHECK(from_binary == 0);
  CHECK(works(kept, queue));
}

// CTest has pocl offer two devices. Elsewhere, this takes as many as the platform has.
TEST_CASE_METHOD(Caches, "Cache: each device of a context gets a program", "[.devices]") {
  std::vector<cl::Device> devices;
  cl::Platform(cl::Device(test_device()).getInfo<CL_DEVICE_PLATFORM>())
      .getDevices(CL_DEVICE_TYPE_ALL, &devices);
  const cl::Context context(devices);
  std::vector<Plan> plans;
  // The last goes first, so that it is its binary that the folder holds.
  std::ranges::reverse(devices);
  for (const cl::Device& device : devices) {
    plans.push_back(bake(context, device, small, on_disk));
    CHECK(soon([&] { return !files().empty(); }));
    CHECK(works(plans.back(), {context, device}));
  }
  CHECK(from_source + from_binary == std::ssize(devices));
}

TEST_CASE_METHOD(Caches, "Cache: a callback's included file is read at every bake") {
  const fs::path header = path / "gain.h";
  Transform transform = small;
  transform.load_callback = {"load", "# include \"" + header.string() + R"("
    float2 load(__global void* in, uint i, __global void* data) {
      return GAIN * ((__global float2*)in)[i];
    })"};
  put(header, "#define GAIN 2.0f\n");
  const Plan first = bake(queue, transform, on_disk);
  put(header, "#define GAIN 3.0f\n");
  CHECK(works(bake(queue, transform, on_disk), queue, 3));
  CHECK(files().size() == 1);
}

TEST_CASE_METHOD(Caches, "Cache: a long prime's tables are kept, and come back right") {
  const Transform prime{.shape = {5003}};
  const std::size_t kernels = bake(queue, prime, on_disk).outline().steps.size();
  const std::vector<fs::path> stored = files();
  CHECK(stored.size() > kernels);

  const auto inode = [](const fs::path& file) {
    struct stat status {};
    stat(file.c_str(), &status);
    return status.st_ino;
  };
  std::vector<ino_t> before(stored.size());
  std::ranges::transform(stored, before.begin(), inode);
  CHECK(works(bake(queue, prime, on_disk), queue));
  // Nothing was computed and written again.
  for (std::size_t i = 0; i < stored.size(); ++i) CHECK(inode(stored[i]) == before[i]);
}

}  // namespace fftsmith::test
