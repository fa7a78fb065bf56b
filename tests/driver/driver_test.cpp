// The library's side of the contract with a driver: references, failures and threads.

#include <malloc.h>

#include <future>
#include <set>

#include "fftsmith/fftsmith.hpp"
#include "tests/driver/mock.hpp"
#include "tests/support/catch.hpp"
#include "tools/verify/geometry.hpp"
#include "tools/verify/random_problem.hpp"

namespace fftsmith::mock {
namespace {

constexpr Direction forward = Direction::forward;

/// Two kernels, tables and scratch.
const Transform split{.shape = {16}, .batch = 3, .placement = Placement::in_place};
const Options splitting{.only_direction = forward, .profile = "tiny-gpu", .split_threshold = 8};

/// What a client owns.
struct Client {
  Device device;
  Handle<_cl_context> context = new_context();
  Handle<_cl_command_queue> queue = new_queue(context.get(), device);
  Handle<_cl_command_queue> unordered =
      new_queue(context.get(), device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  Handle<_cl_mem> data = buffer();

  Handle<_cl_mem> buffer(cl_mem_flags flags = CL_MEM_READ_WRITE) const {
    return new_buffer(context.get(), std::size_t{1} << 30, flags);
  }
  [[nodiscard]] Plan bake_split() const { return bake(queue, split, splitting); }

  /// Returns the launches that this must have made.
  std::size_t use(const Plan& plan) const {
    const Event first = plan.enqueue(queue, forward, {data});
    plan.enqueue(unordered, forward, {data}, {first}).wait();
    plan.enqueue_without_event(queue, forward, {data});
    plan.enqueue_without_event(unordered, forward, {data});
    return 4 * plan.outline().steps.size();
  }

  std::size_t convolve() const {
    const Plan plan = bake(queue, {.shape = {6}, .filter = Filter{{3}}});
    const Handle<_cl_mem> spectrum = buffer();
    const Event ready = plan.enqueue_filter(queue, {.input = data, .spectrum = spectrum});
    plan.enqueue(unordered, forward, {.input = data, .output = buffer(), .spectrum = spectrum},
                 {ready});
    return plan.outline().filter_steps.size() + plan.outline().steps.size();
  }
};

/// Fails each OpenCL call of `work` in turn, and returns their names. `work` must throw the
/// driver's status, or find another way to make the launches that it returns; and then work again.
std::set<std::string> fail_each_call(const std::function<std::size_t()>& work) {
  std::set<std::string> calls;
  for (long call = 1;; ++call) {
    driver.failed_call.clear();
    driver.launches = 0;
    driver.calls_to_failure = call;
    try {
      const std::size_t launches = work();
      CHECK(driver.launches == launches);
    } catch (const Error& error) {
      CAPTURE(call, driver.failed_call, error.what());
      CHECK(error.code() == ErrorCode::opencl_failed);
      CHECK(error.opencl_status() == CL_OUT_OF_RESOURCES);
    }
    driver.calls_to_failure = 0;
    if (driver.failed_call.empty()) return calls;
    calls.insert(driver.failed_call);
    CAPTURE(call, driver.failed_call);
    CHECK_NOTHROW(work());
  }
}

}  // namespace

TEST_CASE("A failure of any OpenCL call gives an error, leaks nothing and spoils nothing") {
  const bool is_cold = GENERATE(true, false);
  int releases = 100;
  const std::set<std::string> calls = fail_each_call([&] {
    Client client;
    // The binaries that the process remembers are no use to another version of the driver.
    if (is_cold) client.device.driver_version = "25.0." + std::to_string(++releases);
    return client.use(client.bake_split()) + client.convolve();
  });
  CHECK(driver.live_objects == 0);
  for (const char* call : {is_cold ? "clCreateProgramWithSource" : "clCreateProgramWithBinary",
                           "clBuildProgram", "clCreateBuffer", "clEnqueueNDRangeKernel"}) {
    CHECK(calls.contains(call));
  }
}

TEST_CASE("A plan stays usable after a failure of any call of an enqueue") {
  const Client client;
  const Plan plan = client.bake_split();
  CHECK(fail_each_call([&] { return client.use(plan); }).contains("clSetKernelArg"));
}

TEST_CASE("An enqueue that fails half way still keeps other queues off the plan's scratch") {
  Client client;
  const Plan plan = client.bake_split();
  // The first queue has scratch to itself.
  plan.enqueue(new_queue(client.context.get(), client.device), forward, {client.data});
  driver.doomed_function = "clEnqueueNDRangeKernel";
  driver.calls_to_failure = 2;
  CHECK_THROWS_AS(plan.enqueue(client.queue, forward, {client.data}), Error);
  driver.doomed_function.clear();
  driver.waits = 0;
  plan.enqueue(new_queue(client.context.get(), client.device), forward, {client.data});
  CHECK(driver.waits == 1);
}

TEST_CASE("A command that fails neither fails the next nor lets it pass those ahead") {
  Client client;
  const Plan plan = client.bake_split();
  const auto waits_of_an_enqueue = [&](cl_int status) {
    driver.command_status = status;
    driver.waits = 0;
    plan.enqueue(new_queue(client.context.get(), client.device), forward, {client.data});
    return driver.waits.load();
  };
  CHECK(waits_of_an_enqueue(CL_OUT_OF_RESOURCES) == 0);
  CHECK(waits_of_an_enqueue(CL_QUEUED) == 0);
  CHECK(waits_of_an_enqueue(CL_OUT_OF_RESOURCES) == 1);
  CHECK(waits_of_an_enqueue(CL_COMPLETE) == 1);
  CHECK(waits_of_an_enqueue(CL_QUEUED) == 0);
}

TEST_CASE("A plan lets go of the events of enqueues that are over") {
  const Client client;
  const Plan plan = client.bake_split();
  driver.command_status = CL_COMPLETE;
  for (int round = 0; round < 1000; ++round) client.use(plan);
  driver.command_status = CL_QUEUED;
  CHECK(driver.live_objects < 40);
}

TEST_CASE("Ten thousand cycles of bake, enqueue and destroy leak nothing", "[long]") {
  const auto cycle = [](int count) {
    for (int i = 0; i < count; ++i) {
      const Client client;
      client.use(client.bake_split());
    }
    return mallinfo2().uordblks;
  };
  const std::size_t bytes_when_warm = cycle(10);
  // The least that malloc hands out, lost in every tenth cycle, would pass this.
  CHECK(cycle(10'000) < bytes_when_warm + 16'000);
  CHECK(driver.live_objects == 0);
}

TEST_CASE("A plan outlives its client's handles, and then lets go of them") {
  std::optional<Plan> plan;
  {
    const Client client;
    plan = client.bake_split();
    client.use(*plan);
  }
  CHECK(driver.live_objects > 0);
  plan.reset();
  CHECK(driver.live_objects == 0);
}

TEST_CASE("Threads bake, share, enqueue and destroy plans at once", "[threads]") {
  {
    const Client client;
    const Plan shared = client.bake_split();
    driver.launches = 0;
    std::vector<std::future<std::size_t>> threads(5);
    for (auto& thread : threads) {
      thread = std::async(std::launch::async, [&] {
        std::size_t launches = 0;
        for (int round = 0; round < 20; ++round) {
          const Client own;
          launches += client.use(shared) + client.convolve() + own.use(own.bake_split());
        }
        return launches;
      });
    }
    std::size_t launches = 0;
    for (auto& thread : threads) launches += thread.get();
    CHECK(driver.launches == launches);
  }
  CHECK(driver.live_objects == 0);
}

TEST_CASE("Plans keep to the limits that a driver reports") {
  constexpr cl_uint amd = 0x1002;
  constexpr cl_uint intel = 0x8086;
  constexpr cl_uint arm = 0x13B5;
  Client client{GENERATE_COPY(Device{amd, 256, 65536}, Device{intel, 512, 65536, ""},
                              Device{arm, 64, 16384, ""}, Device{0, 1, 1024},
                              Device{0, 32, cl_ulong{1} << 34})};
  const Device& device = client.device;
  const std::size_t length = GENERATE(127U, 4096U, 100'000U);
  CAPTURE(device.vendor, device.max_group_size, length);
  Transform transform{.shape = {length}, .batch = 100, .placement = Placement::in_place};
  const Plan plan = bake(client.queue, transform);
  client.use(plan);
  for (const StepOutline& step : plan.outline().steps)
    CHECK(step.local_bytes <= device.local_bytes);

  transform.precision = Precision::float64;
  if (device.extensions.empty()) {
    CHECK_THROWS_WITH(bake(client.queue, transform), ContainsSubstring("double"));
  }
}

TEST_CASE("A launch of 2^32 work-items or more is accepted") {
  const Client client;
  const Plan plan = bake(
      client.queue, {.shape = {64, (1ULL << 31) + 1}, .axes = {0}, .placement = split.placement});
  const StepOutline& step = plan.outline().steps.at(0);
  REQUIRE(step.groups * step.group_size > 1ULL << 32);
  driver.launches = 0;
  plan.enqueue(client.queue, forward, {new_buffer(client.context.get(), 1ULL << 41)});
  // The full rows of groups, and the rest.
  CHECK(driver.launches == 2);
}

TEST_CASE("A kernel that takes more local memory than planned is planned again") {
  Client client{{.driver_version = "25.0 greedy", .hidden_local_bytes = 20'000}};
  const Transform transform{.shape = {2048}, .batch = 100};
  CHECK(outline(&client.device, transform).steps.front().local_bytes > 32768 - 20'000);
  const Plan plan = bake(client.queue, transform);
  for (const StepOutline& step : plan.outline().steps) CHECK(step.local_bytes <= 32768 - 20'000);
}

TEST_CASE("A device that lacks what every kernel needs is refused by name") {
  const auto bake_on = [](const Device& device) {
    return Client{device}.bake_split().scratch_bytes();
  };
  CHECK_THROWS_WITH(bake_on({.version = "OpenCL 1.1 Mock"}), ContainsSubstring("1.2"));
  CHECK_THROWS_WITH(bake_on({.profile = "EMBEDDED_PROFILE"}), ContainsSubstring("64-bit"));
  CHECK(bake_on({.extensions = "cles_khr_int64", .profile = "EMBEDDED_PROFILE"}) > 0);
  CHECK_THROWS_WITH(bake_on({.is_little_endian = std::endian::native != std::endian::little}),
                    ContainsSubstring("byte order"));
}

TEST_CASE("Random problems are baked and enqueued") {
  using enum verify::Feature;
  const verify::ProblemSpace space{
      .kinds = {Kind::complex, Kind::real_to_complex, Kind::complex_to_real, Kind::dct1,
                Kind::dst2},
      .features = {plain, types, padding, convolution, conversion},
      .max_length = 300,
      .options = {.profile = GENERATE("gpu", "cpu", "tiny-gpu", "tiny-cpu")}};
  const Client client;
  for (std::uint64_t index = 0; index < 40; ++index) {
    CAPTURE(space.options.profile, index);
    const verify::Problem problem = verify::random_problem(space, 1, index);
    const Plan plan = bake(client.queue, problem.transform, problem.options);
    const Direction direction = verify::directions_of(problem).back();
    // Negative strides reach back from the offset.
    std::vector<Handle<_cl_mem>> memory;
    const auto middle = [&](const verify::Side& side) {
      return BufferView(memory.emplace_back(client.buffer()), (1U << 29) / side.element_bytes());
    };
    const verify::Side input = verify::input_side(problem.transform);
    const verify::Side output = verify::output_side(problem.transform);
    Buffers buffers{.input = middle(input), .scratch = middle(input)};
    if (input.planar) buffers.input_imag = middle(input);
    if (problem.transform.filter) buffers.spectrum = middle(input);
    if (problem.transform.placement == Placement::out_of_place) {
      buffers.output = middle(output);
      if (output.planar) buffers.output_imag = middle(output);
    }
    driver.launches = 0;
    plan.enqueue(client.queue, direction, buffers);
    // The tiny profiles' launches are so short that a step may take two.
    const std::size_t steps = plan.outline(direction).steps.size();
    CHECK(driver.launches >= steps);
    CHECK(driver.launches <= (space.options.profile.starts_with("tiny") ? 2 : 1) * steps);
  }
}

TEST_CASE("Images, and buffers that kernels may not read or not write, are refused") {
  const Client client;
  const Plan plan = bake(client.queue, {.shape = {16}});
  const auto enqueue = [&](const Handle<_cl_mem>& input, cl_mem_flags output) {
    plan.enqueue(client.queue, forward, {input, client.buffer(output)});
  };
  enqueue(client.buffer(CL_MEM_READ_ONLY), CL_MEM_WRITE_ONLY);
  CHECK_THROWS_WITH(enqueue(client.data, CL_MEM_READ_ONLY), ContainsSubstring("read-only"));
  CHECK_THROWS_WITH(enqueue(client.buffer(CL_MEM_WRITE_ONLY), 0), ContainsSubstring("write-only"));
  CHECK_THROWS_WITH(enqueue(new_image(client.context.get()), 0), ContainsSubstring("image"));

  const Plan works_in_output = bake(client.queue, {.shape = {16}}, splitting);
  REQUIRE(works_in_output.outline().steps.back().reads == "output");
  CHECK_THROWS_WITH(works_in_output.enqueue(client.queue, forward,
                                            {client.data, client.buffer(CL_MEM_WRITE_ONLY)}),
                    ContainsSubstring("CL_MEM_READ_WRITE"));
}

}  // namespace fftsmith::mock
