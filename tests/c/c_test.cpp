// The C interface must do exactly what the C++ one does with the same settings.

#include <array>
#include <cmath>
#include <filesystem>
#include <future>
#include <memory>
#include <string>
#include <utility>

#include "fftsmith/fftsmith.h"
#include "fftsmith/fftsmith.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/device.hpp"
#include "tools/verify/trial.hpp"

using namespace fftsmith;

namespace {

void ok(fftsmith_status status) {
  INFO(fftsmith_last_error());
  REQUIRE(status == FFTSMITH_SUCCESS);
}

/// One description in both interfaces, and the handles that come of it.
struct Twins {
  Twins() {
    ok(fftsmith_transform_create(transform.shape.size(), transform.shape.data(), &c_transform));
    ok(fftsmith_options_create(&c_options));
  }
  ~Twins() {
    fftsmith_ranking_destroy(c_ranking);
    fftsmith_outline_destroy(c_outline);
    fftsmith_plan_destroy(c_plan);
    fftsmith_options_destroy(c_options);
    fftsmith_transform_destroy(c_transform);
  }

  void set_profile(const char* name) {
    options.profile = name;
    ok(fftsmith_options_set_profile(c_options, name));
  }
  void set_shape(std::vector<size_t> shape) {
    ok(fftsmith_transform_set_shape(c_transform, shape.size(), shape.data()));
    transform.shape = std::move(shape);
  }
  fftsmith_status plan_for_profile() {
    return fftsmith_profile_outline(c_transform, c_options, &c_outline);
  }

  Transform transform{.shape = {6, 64}};
  Options options;
  fftsmith_transform* c_transform = nullptr;
  fftsmith_options* c_options = nullptr;
  fftsmith_plan* c_plan = nullptr;
  const fftsmith_outline* c_outline = nullptr;
  const fftsmith_ranking* c_ranking = nullptr;
};

struct OnDevice : Twins {
  cl::Device device{test_device()};
  cl::Context context{device};
  cl::CommandQueue queue{context, device};
};

void check_same(const fftsmith_step& c, const StepOutline& step) {
  CHECK(std::array<std::string, 5>{c.kernel, c.summary, c.reads, c.writes, c.source} ==
        std::array{step.kernel, step.summary, step.reads, step.writes, step.source});
  CHECK(std::array{c.transforms_per_group, c.group_size, c.groups, c.local_bytes} ==
        std::array{step.transforms_per_group, step.group_size, step.groups, step.local_bytes});
  REQUIRE(c.axis_count == step.lengths.size());
  for (size_t i = 0; i < c.axis_count; ++i) {
    const fftsmith_step_axis& axis = *c.axes[i];
    CHECK(axis.length == step.lengths[i]);
    CHECK(std::vector(axis.radices, axis.radices + axis.radix_count) == step.radices[i]);
  }
}

void check_same(const fftsmith_outline& c, const Outline& outline) {
  CHECK(c.device == outline.device);
  CHECK(c.json == to_json(outline));
  CHECK((c.schedule == FFTSMITH_SCHEDULE_LANES) == (outline.schedule == Schedule::lanes));
  CHECK(std::array{c.split_threshold, c.input_bytes, c.output_bytes, c.scratch_bytes,
                   c.table_bytes} == std::array{outline.split_threshold, outline.input_bytes,
                                                outline.output_bytes, outline.scratch_bytes,
                                                outline.table_bytes});
  REQUIRE(c.step_count == outline.steps.size());
  for (size_t i = 0; i < c.step_count; ++i) check_same(*c.steps[i], outline.steps[i]);
  CHECK(std::vector(c.input_shape, c.input_shape + c.rank) == outline.input_shape);
  CHECK(std::vector(c.output_shape, c.output_shape + c.output_rank) == outline.output_shape);
  CHECK(c.spectrum_bytes == outline.spectrum_bytes);
  REQUIRE(c.filter_step_count == outline.filter_steps.size());
  for (size_t i = 0; i < c.filter_step_count; ++i)
    check_same(*c.filter_steps[i], outline.filter_steps[i]);
}

}  // namespace

TEST_CASE_METHOD(Twins, "C: each setter changes what its C++ field changes") {
  set_profile("gpu");
  SECTION("kind") {
    const int kind = GENERATE(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10);
    transform.kind = static_cast<Kind>(kind);
    ok(fftsmith_transform_set_kind(c_transform, static_cast<fftsmith_kind>(kind)));
  }
  SECTION("norm and direction") {
    const int norm = GENERATE(0, 1, 2, 3);
    transform.norm = static_cast<Norm>(norm);
    transform.inverse_scale = 3;
    options.only_direction = Direction::inverse;
    ok(fftsmith_transform_set_norm(c_transform, static_cast<fftsmith_norm>(norm)));
    ok(fftsmith_transform_set_scale(c_transform, FFTSMITH_INVERSE, 3));
    ok(fftsmith_options_set_only_direction(c_options, FFTSMITH_INVERSE));
  }
  SECTION("axes, batch, precision and layout") {
    transform.axes = {0};
    transform.batch = 3;
    transform.precision = Precision::float64;
    transform.output = {.strides = {1, 7}, .batch_stride = 500, .planar = true};
    ok(fftsmith_transform_set_axes(c_transform, 1, transform.axes.of_rank(2).data()));
    ok(fftsmith_transform_set_batch(c_transform, 3));
    ok(fftsmith_transform_set_precision(c_transform, FFTSMITH_PRECISION_DOUBLE));
    ok(fftsmith_transform_set_strides(c_transform, FFTSMITH_OUTPUT, 2,
                                      transform.output.strides.data()));
    ok(fftsmith_transform_set_batch_stride(c_transform, FFTSMITH_OUTPUT, 500));
    ok(fftsmith_transform_set_planar(c_transform, FFTSMITH_OUTPUT, true));
  }
  SECTION("overwriting the input") {
    set_shape({512, 512});
    transform.kind = Kind::complex_to_real;
    transform.may_overwrite_input = true;
    ok(fftsmith_transform_set_kind(c_transform, FFTSMITH_COMPLEX_TO_REAL));
    ok(fftsmith_transform_set_may_overwrite_input(c_transform, true));
  }
  SECTION("callbacks") {
    transform.store_callback = {"store", "/* text */", 16};
    ok(fftsmith_transform_set_callback(c_transform, FFTSMITH_OUTPUT, "store", "/* text */", 16));
    ok(fftsmith_transform_set_callback(c_transform, FFTSMITH_INPUT, "load", "", 0));
    ok(fftsmith_transform_set_callback(c_transform, FFTSMITH_INPUT, nullptr, nullptr, 0));
  }
  SECTION("schedule") {
    options.schedule = Schedule::lanes;
    ok(fftsmith_options_set_schedule(c_options, FFTSMITH_SCHEDULE_LANES));
  }
  SECTION("launches of their own") {
    set_profile("hopper");
    set_shape({1 << 20});
    options.share_launches = false;
    ok(fftsmith_options_set_share_launches(c_options, false));
  }
  SECTION("folded pieces") {
    set_shape({100'003});
    transform.batch = 6;
    options = {.max_scratch_bytes = 4 << 20, .profile = "gpu", .fold_pieces = true};
    ok(fftsmith_transform_set_batch(c_transform, 6));
    ok(fftsmith_options_set_limit(c_options, FFTSMITH_MAX_SCRATCH_BYTES, 4 << 20));
    ok(fftsmith_options_set_fold_pieces(c_options, true));
    REQUIRE(outline(transform, options).steps.front().repeats > 1);
  }
  SECTION("placement and limits") {
    set_shape({4096});
    transform.placement = Placement::in_place;
    options = {.max_scratch_bytes = 0,
               .profile = "gpu",
               .split_threshold = 128,
               .max_local_bytes = 4096,
               .max_group_size = 32};
    ok(fftsmith_transform_set_placement(c_transform, FFTSMITH_IN_PLACE));
    ok(fftsmith_options_set_limit(c_options, FFTSMITH_MAX_SCRATCH_BYTES, 0));
    ok(fftsmith_options_set_limit(c_options, FFTSMITH_SPLIT_THRESHOLD, 128));
    ok(fftsmith_options_set_limit(c_options, FFTSMITH_MAX_LOCAL_BYTES, 4096));
    ok(fftsmith_options_set_limit(c_options, FFTSMITH_MAX_GROUP_SIZE, 32));
  }
  ok(plan_for_profile());
  check_same(*c_outline, outline(transform, options));
}

TEST_CASE("C: a damaged tuning log is refused with its line") {
  const char* profile = nullptr;
  CHECK(fftsmith_fit_profile("\n{", &profile) == FFTSMITH_INVALID_TUNING);
  CHECK_THAT(fftsmith_last_error(), ContainsSubstring("line 2 of the log"));
  CHECK(profile == nullptr);
}

TEST_CASE_METHOD(Twins, "C: storage, padding and filters are set as in C++") {
  set_profile("gpu");
  const std::vector<size_t> smaller{3, 9};
  SECTION("conversions") {
    const int type = GENERATE(range(0, 13));
    transform.kind = Kind::real;
    transform.axes = fftsmith::Axes::none();
    transform.output.type = static_cast<Scalar>(type);
    ok(fftsmith_transform_set_kind(c_transform, FFTSMITH_REAL));
    ok(fftsmith_transform_set_axes(c_transform, 0, nullptr));
    ok(fftsmith_transform_set_storage(c_transform, FFTSMITH_OUTPUT,
                                      static_cast<fftsmith_scalar>(type + 1), 1, 0));
  }
  SECTION("padded samples") {
    transform.input = {.shape = smaller, .type = Scalar::uint8, .scale = 0.25, .bias = 128};
    ok(fftsmith_transform_set_side_shape(c_transform, FFTSMITH_INPUT, 2, smaller.data()));
    ok(fftsmith_transform_set_storage(c_transform, FFTSMITH_INPUT, FFTSMITH_SCALAR_UINT8, 0.25,
                                      128));
  }
  SECTION("filters") {
    const int mode = GENERATE(0, 1, 2, 3);
    const bool correlate = mode % 2 == 1;
    transform.filter = {
        smaller, static_cast<ConvolutionMode>(mode), correlate, {.type = Scalar::int16}};
    ok(fftsmith_transform_set_filter(c_transform, 1, smaller.data(), FFTSMITH_MODE_FULL, false));
    ok(fftsmith_transform_set_storage(c_transform, FFTSMITH_FILTER, FFTSMITH_SCALAR_INT16, 1, 0));
    ok(fftsmith_transform_set_filter(c_transform, 2, smaller.data(),
                                     static_cast<fftsmith_convolution_mode>(mode), correlate));
  }
  SECTION("kinds by axis, shifts, modes, windows and a quantity") {
    const std::array kinds{FFTSMITH_DST2, FFTSMITH_COMPLEX};
    const std::array<size_t, 2> lengths{0, smaller[1]};
    std::vector<double> weights(smaller[1]);
    ok(fftsmith_window(FFTSMITH_WINDOW_BLACKMAN, false, weights.size(), weights.data()));
    CHECK(weights == window(WindowKind::blackman, weights.size(), false));
    transform.axis_kinds = {Kind::dst2, Kind::complex};
    transform.input.modes = smaller;
    transform.output.shifted = {1};
    transform.windows = {{}, weights};
    transform.quantity = Quantity::decibels;
    ok(fftsmith_transform_set_axis_kinds(c_transform, 2, kinds.data()));
    ok(fftsmith_transform_set_modes(c_transform, FFTSMITH_INPUT, 2, smaller.data()));
    ok(fftsmith_transform_set_shifted(c_transform, FFTSMITH_OUTPUT, 1,
                                      transform.output.shifted.data()));
    ok(fftsmith_transform_set_windows(c_transform, 2, lengths.data(), weights.data()));
    ok(fftsmith_transform_set_quantity(c_transform, FFTSMITH_QUANTITY_DECIBELS));
  }
  SECTION("a real spectrum") {
    transform.filter = {
        .shape = transform.shape, .mode = ConvolutionMode::spectral, .real_spectrum = true};
    ok(fftsmith_transform_set_filter(c_transform, 2, transform.shape.data(), FFTSMITH_MODE_SPECTRAL,
                                     false));
    ok(fftsmith_transform_set_real_spectrum(c_transform, true));
    // Setting the filter again keeps it.
    ok(fftsmith_transform_set_filter(c_transform, 2, transform.shape.data(), FFTSMITH_MODE_SPECTRAL,
                                     false));
  }
  SECTION("frames") {
    set_shape({500});
    transform.stft = Stft{32, 8, Center::zeros};
    ok(fftsmith_transform_set_stft(c_transform, 32, 8, FFTSMITH_CENTER_ZEROS));
    SECTION("forward") {}
    SECTION("inverse") {
      transform.stft = Stft{32, 8, Center::none, true, 9, false};
      ok(fftsmith_transform_set_inverse_stft(c_transform, 32, 8, FFTSMITH_CENTER_NONE, 9, false));
    }
  }
  SECTION("back to the defaults") {
    ok(fftsmith_transform_set_stft(c_transform, 4, 2, FFTSMITH_CENTER_NONE));
    ok(fftsmith_transform_set_stft(c_transform, 0, 0, FFTSMITH_CENTER_NONE));
    ok(fftsmith_transform_set_filter(c_transform, 2, smaller.data(), FFTSMITH_MODE_SAME, false));
    ok(fftsmith_transform_set_filter(c_transform, 0, nullptr, FFTSMITH_MODE_FULL, false));
    ok(fftsmith_transform_set_storage(c_transform, FFTSMITH_INPUT, FFTSMITH_SCALAR_INT8, 2, 0));
    ok(fftsmith_transform_set_storage(c_transform, FFTSMITH_INPUT, FFTSMITH_SCALAR_DEFAULT, 1, 0));
  }
  ok(plan_for_profile());
  check_same(*c_outline, outline(transform, options));
}

TEST_CASE("C: the profiles are listed") {
  size_t count = 0;
  const char* const* names = nullptr;
  ok(fftsmith_profile_names(&count, &names));
  CHECK(std::vector<std::string>(names, names + count) == profile_names());
}

TEST_CASE_METHOD(Twins, "C: a failure gives a status and a message, to its own thread") {
  const auto check_refused = [](fftsmith_status status, const std::string& message) {
    CHECK(status == FFTSMITH_INVALID_ARGUMENT);
    CHECK_THAT(fftsmith_last_error(), ContainsSubstring(message));
  };
  check_refused(fftsmith_transform_set_batch(nullptr, 1), "transform is NULL");
  check_refused(fftsmith_transform_set_axes(c_transform, 1, nullptr), "axes is NULL");
  check_refused(fftsmith_transform_set_kind(c_transform, fftsmith_kind{-1}),
                "-1 is not a value of fftsmith_kind");
  check_refused(fftsmith_options_set_limit(c_options, fftsmith_limit{5}, 0), "fftsmith_limit");
  check_refused(fftsmith_transform_set_planar(c_transform, FFTSMITH_FILTER, true), "no filter");
  check_refused(fftsmith_transform_set_callback(c_transform, FFTSMITH_FILTER, "f", "", 0),
                "no callback");
  check_refused(fftsmith_options_create(nullptr), "options is NULL");
  check_refused(fftsmith_plan_scratch_bytes(nullptr, nullptr), "is NULL");
  set_profile("abacus");
  check_refused(plan_for_profile(), "abacus");
  CHECK(std::async([] { return std::string(fftsmith_last_error()); }).get().empty());

  set_profile("gpu");
  set_shape({0});
  CHECK(plan_for_profile() == FFTSMITH_INVALID_TRANSFORM);
  set_shape({100003});
  ok(fftsmith_options_set_limit(c_options, FFTSMITH_MAX_SCRATCH_BYTES, 0));
  CHECK(plan_for_profile() == FFTSMITH_DOES_NOT_FIT);
  CHECK(c_outline == nullptr);
}

TEST_CASE_METHOD(OnDevice, "C: a callback that does not compile leaves the compiler's log") {
  set_shape({8});
  ok(fftsmith_transform_set_callback(c_transform, FFTSMITH_INPUT, "load", "not_a_type load;", 0));
  CHECK(fftsmith_bake_for_queue(queue(), c_transform, nullptr, &c_plan) == FFTSMITH_BUILD_FAILED);
  CHECK_THAT(fftsmith_last_error(), ContainsSubstring("not_a_type"));
  CHECK(fftsmith_last_opencl_status() == CL_BUILD_PROGRAM_FAILURE);
  CHECK(c_plan == nullptr);
}

TEST_CASE_METHOD(OnDevice, "C: a plan takes buffers by role, a wait list and an event") {
  set_shape({8});
  transform.input.planar = transform.output.planar = true;
  ok(fftsmith_transform_set_planar(c_transform, FFTSMITH_INPUT, true));
  ok(fftsmith_transform_set_planar(c_transform, FFTSMITH_OUTPUT, true));
  ok(fftsmith_options_set_caller_scratch(c_options, true));
  ok(fftsmith_bake(context(), device(), c_transform, c_options, &c_plan));
  size_t scratch_bytes = 1;
  ok(fftsmith_plan_scratch_bytes(c_plan, &scratch_bytes));
  CHECK(scratch_bytes == 0);

  verify::Trial trial(context, {.transform = transform, .input_offset = 3, .output_offset = 5});
  const Buffers views = trial.buffers();
  const auto as = [](fftsmith_role role, BufferView view) {
    return fftsmith_buffer{role, view.memory(), view.offset()};
  };
  const std::array buffers{
      as(FFTSMITH_BUFFER_OUTPUT_IMAG, views.output_imag), as(FFTSMITH_BUFFER_INPUT, views.input),
      as(FFTSMITH_BUFFER_INPUT_IMAG, views.input_imag), as(FFTSMITH_BUFFER_OUTPUT, views.output),
      as(FFTSMITH_BUFFER_OUTPUT, views.input)};
  cl::UserEvent gate(context);
  cl::Event done;
  const auto enqueue_first = [&](size_t count) {
    return fftsmith_enqueue(c_plan, queue(), FFTSMITH_INVERSE, count, buffers.data(), 1, &gate(),
                            &done());
  };
  CHECK(enqueue_first(3) == FFTSMITH_INVALID_BUFFER);
  CHECK(enqueue_first(5) == FFTSMITH_INVALID_ARGUMENT);
  ok(enqueue_first(4));
  CHECK(done.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>() > CL_RUNNING);
  gate.setStatus(CL_COMPLETE);
  CHECK(trial.judge(queue, Direction::inverse).faults == std::vector<std::string>{});

  ok(fftsmith_plan_outline(c_plan, FFTSMITH_FORWARD, &c_outline));
  check_same(*c_outline, outline(device, transform));
  fftsmith_outline_destroy(c_outline);
  fftsmith_transform_destroy(c_transform);
  ok(fftsmith_plan_transform(c_plan, &c_transform));
  ok(fftsmith_device_outline(device(), c_transform, nullptr, &c_outline));
  check_same(*c_outline, outline(device, transform));
}

TEST_CASE_METHOD(Twins, "C: a device function is that of C++") {
  set_shape({60});
  const fftsmith_function* function = nullptr;
  ok(fftsmith_device_function(nullptr, c_transform, "f", FFTSMITH_FUNCTION_HELD, 12, nullptr,
                              &function));
  const DeviceFunction expected = device_function(transform, {"f", FunctionForm::held, 12});
  CHECK(function->source == expected.source);
  CHECK(function->local_bytes == expected.local_bytes);
  CHECK(function->input_values == 5);
  fftsmith_function_destroy(function);
}

TEST_CASE_METHOD(OnDevice, "C: a callback's arguments go by name") {
  set_shape({1});
  ok(fftsmith_transform_set_placement(c_transform, FFTSMITH_IN_PLACE));
  ok(fftsmith_transform_set_place_callback(c_transform, FFTSMITH_OUTPUT, "store", R"(
    float2 store(float2 value, fftsmith_place at, float gain, long more) {
      return gain * value + (float)more;
    })"));
  ok(fftsmith_bake_for_queue(queue(), c_transform, nullptr, &c_plan));
  std::array<float, 2> values{3, 4};
  const cl::Buffer data(queue, values.begin(), values.end(), false);
  const fftsmith_buffer buffer{FFTSMITH_BUFFER_INPUT, data(), 0};
  const std::array<fftsmith_argument, 2> arguments{
      {{"more", FFTSMITH_ARGUMENT_INTEGER, nullptr, -1, 0},
       {"gain", FFTSMITH_ARGUMENT_REAL, nullptr, 0, 0.5}}};
  ok(fftsmith_enqueue_with_arguments(c_plan, queue(), FFTSMITH_FORWARD, 1, 1, &buffer, 2,
                                     arguments.data(), 0, nullptr, nullptr));
  cl::copy(queue, data, values.begin(), values.end());
  CHECK(values == std::array{0.5F, 1.0F});
}

TEST_CASE_METHOD(OnDevice, "C: each callback gets its own data") {
  set_shape({1});
  ok(fftsmith_transform_set_placement(c_transform, FFTSMITH_IN_PLACE));
  ok(fftsmith_transform_set_callback(c_transform, FFTSMITH_INPUT, "load", R"(
    float2 load(__global void* in, uint i, __global void* data) {
      return *(__global float2*)data;
    })",
                                     0));
  ok(fftsmith_transform_set_callback(c_transform, FFTSMITH_OUTPUT, "store", R"(
    void store(__global void* out, uint i, __global void* data, float2 value) {
      *(__global float2*)data = value;
    })",
                                     0));
  ok(fftsmith_bake_for_queue(queue(), c_transform, nullptr, &c_plan));
  std::array<float, 2> sent{3, 4};
  std::array<float, 2> received{};
  const cl::Buffer unused(context, CL_MEM_READ_WRITE, sizeof sent);
  const cl::Buffer from(queue, sent.begin(), sent.end(), true);
  const cl::Buffer to(queue, received.begin(), received.end(), false);
  const std::array<fftsmith_buffer, 3> buffers{{{FFTSMITH_BUFFER_INPUT, unused(), 0},
                                                {FFTSMITH_BUFFER_LOAD_DATA, from(), 0},
                                                {FFTSMITH_BUFFER_STORE_DATA, to(), 0}}};
  ok(fftsmith_enqueue(c_plan, queue(), FFTSMITH_FORWARD, 3, buffers.data(), 0, nullptr, nullptr));
  cl::copy(queue, to, received.begin(), received.end());
  CHECK(received == sent);
}

TEST_CASE_METHOD(OnDevice, "C: a convolution takes its filter through a spectrum") {
  set_shape({3});
  const size_t taps = 2;
  const std::filesystem::path cache = "c_test_cache";
  std::filesystem::remove_all(cache);
  ok(fftsmith_transform_set_kind(c_transform, FFTSMITH_REAL));
  ok(fftsmith_transform_set_filter(c_transform, 1, &taps, FFTSMITH_MODE_FULL, false));
  ok(fftsmith_options_set_cache_directory(c_options, cache.c_str()));
  ok(fftsmith_options_set_limit(c_options, FFTSMITH_MAX_CACHE_BYTES, size_t{1} << 26));
  ok(fftsmith_bake_for_queue(queue(), c_transform, c_options, &c_plan));
  ok(fftsmith_plan_outline(c_plan, FFTSMITH_FORWARD, &c_outline));

  // The signal, the filter and the result.
  std::array<float, 9> values{1, 2, 3, 10, 1};
  const cl::Buffer data(queue, values.begin(), values.end(), false);
  const cl::Buffer spectrum(context, CL_MEM_READ_WRITE, c_outline->spectrum_bytes);
  std::array<fftsmith_buffer, 3> buffers{{{FFTSMITH_BUFFER_INPUT, data(), 3},
                                          {FFTSMITH_BUFFER_SPECTRUM, spectrum(), 0},
                                          {FFTSMITH_BUFFER_OUTPUT, data(), 5}}};
  cl::Event ready;
  ok(fftsmith_enqueue_filter(c_plan, queue(), 2, buffers.data(), 0, nullptr, &ready()));
  buffers[0].offset = 0;
  ok(fftsmith_enqueue(c_plan, queue(), FFTSMITH_FORWARD, 3, buffers.data(), 1, &ready(), nullptr));
  cl::copy(queue, data, values.begin(), values.end());
  const std::array<float, 4> expected{10, 21, 32, 3};
  for (size_t i = 0; i < expected.size(); ++i) CHECK(std::abs(values[5 + i] - expected[i]) < 1e-5F);

  fftsmith_plan_destroy(std::exchange(c_plan, nullptr));
  CHECK(!std::filesystem::is_empty(cache));
}

TEST_CASE_METHOD(OnDevice, "C: a quick plan takes its batch at enqueue") {
  set_shape({2});
  ok(fftsmith_transform_set_batch(c_transform, 3));
  ok(fftsmith_transform_set_placement(c_transform, FFTSMITH_IN_PLACE));
  ok(fftsmith_options_set_effort(c_options, FFTSMITH_EFFORT_QUICK));
  ok(fftsmith_bake_for_queue(queue(), c_transform, c_options, &c_plan));
  ok(fftsmith_plan_outline(c_plan, FFTSMITH_FORWARD, &c_outline));
  CHECK_THAT(c_outline->json, ContainsSubstring("step1_general"));

  std::array<float, 12> values{1, 0, 2, 0, 3, 0, 5, 0, 7, 0, 7, 0};
  const cl::Buffer data(queue, values.begin(), values.end(), false);
  const fftsmith_buffer buffer{FFTSMITH_BUFFER_INPUT, data(), 0};
  const auto enqueue = [&](size_t batch) {
    return fftsmith_enqueue_batch(c_plan, queue(), FFTSMITH_FORWARD, batch, 1, &buffer, 0, nullptr,
                                  nullptr);
  };
  ok(enqueue(0));
  ok(enqueue(2));
  CHECK(enqueue(4) == FFTSMITH_INVALID_ARGUMENT);
  cl::copy(queue, data, values.begin(), values.end());
  CHECK(values == std::array<float, 12>{3, 0, -1, 0, 8, 0, -2, 0, 7, 0, 7, 0});
}

TEST_CASE_METHOD(Twins, "C: the advisor recommends what it does in C++") {
  size_t fast = 0;
  ok(fftsmith_next_fast_length(1009, &fast));
  CHECK(fast == 1024);

  set_profile("gpu");
  set_shape({67, 101});
  SizeSearch search{.count = 3, .max_growth_percent = 90, .max_memory_bytes = 1 << 20};
  const int flag = GENERATE(0, 1, 2);
  *std::array{&search.crop, &search.square, &search.allow_transpose}.at(size_t(flag)) = true;
  fftsmith_size_search* c_search = nullptr;
  ok(fftsmith_size_search_create(&c_search));
  ok(fftsmith_size_search_set_count(c_search, 3));
  ok(fftsmith_size_search_set_max_growth(c_search, 90));
  ok(fftsmith_size_search_set_max_memory(c_search, 1 << 20));
  ok(fftsmith_size_search_set_flag(c_search, static_cast<fftsmith_size_search_flag>(flag), true));
  ok(fftsmith_recommend_sizes(nullptr, c_transform, c_search, c_options, &c_ranking));
  fftsmith_size_search_destroy(c_search);

  const std::vector<Advice> ranking = recommend_sizes(transform, search, options);
  REQUIRE(c_ranking->count == ranking.size());
  for (size_t i = 0; i < ranking.size(); ++i) {
    const fftsmith_advice& c = *c_ranking->items[i];
    const Advice& advice = ranking[i];
    CHECK(std::vector(c.shape, c.shape + c.rank) == advice.transform.shape);
    CHECK(std::array{c.kernels, c.scratch_bytes, c.memory_bytes} ==
          std::array{advice.kernels, advice.scratch_bytes, advice.memory_bytes});
    CHECK(std::optional(c.max_batch) == advice.max_batch);
    CHECK(std::optional(c.estimated_speedup) == advice.estimated_speedup);
    CHECK(c.seconds == 0);
  }
  ok(fftsmith_profile_outline(c_ranking->items[0]->transform, c_options, &c_outline));
  check_same(*c_outline, outline(ranking[0].transform, options));
}

TEST_CASE_METHOD(OnDevice, "C: the advisor times what is asked for, and tells its progress") {
  set_shape({2});
  double share = -1;
  const auto note = [](double value, void* target) { *static_cast<double*>(target) = value; };
  ok(fftsmith_options_set_progress(c_options, note, &share));
  fftsmith_variant_search* variants = nullptr;
  ok(fftsmith_variant_search_create(&variants));
  ok(fftsmith_variant_search_set_precision(variants, FFTSMITH_PRECISION_SINGLE));
  ok(fftsmith_variant_search_set_real(variants, false));
  ok(fftsmith_variant_search_set_placement(variants, FFTSMITH_IN_PLACE));
  ok(fftsmith_variant_search_set_batch(variants, 1));
  CHECK(fftsmith_variant_search_set_direction(variants, static_cast<fftsmith_direction>(2)) ==
        FFTSMITH_INVALID_ARGUMENT);
  const size_t length = 2;
  ok(fftsmith_benchmark_variants(context(), device(), 1, &length, variants, c_options, &c_ranking));
  fftsmith_variant_search_destroy(variants);
  CHECK(share >= 0);
  REQUIRE(c_ranking->count == 2);
  CHECK(c_ranking->items[0]->direction != c_ranking->items[1]->direction);
  CHECK(c_ranking->items[1]->placement == FFTSMITH_IN_PLACE);

  fftsmith_ranking_destroy(std::exchange(c_ranking, nullptr));
  fftsmith_size_search* search = nullptr;
  ok(fftsmith_size_search_create(&search));
  ok(fftsmith_size_search_set_max_growth(search, 0));
  ok(fftsmith_find_sizes(context(), device(), c_transform, search, nullptr, &c_ranking));
  fftsmith_size_search_destroy(search);
  REQUIRE(c_ranking->count == 1);
  CHECK(c_ranking->items[0]->seconds > 0);
}

TEST_CASE_METHOD(OnDevice, "C: a measuring bake leaves records, which travel as text and files") {
  const auto make = [] {
    fftsmith_tuning* tuning = nullptr;
    ok(fftsmith_tuning_create(&tuning));
    return std::unique_ptr<fftsmith_tuning, void (*)(fftsmith_tuning*)>(tuning,
                                                                        fftsmith_tuning_destroy);
  };
  const auto size = [](const auto& tuning) {
    size_t count = 0;
    ok(fftsmith_tuning_size(tuning.get(), &count));
    return count;
  };
  const auto found = make();
  set_shape({4});
  ok(fftsmith_options_set_tuning(c_options, found.get()));
  ok(fftsmith_options_set_default_tuning(c_options, false));
  ok(fftsmith_options_set_only_direction(c_options, FFTSMITH_FORWARD));
  ok(fftsmith_options_set_effort(c_options, FFTSMITH_EFFORT_MEASURE));
  ok(fftsmith_options_set_budget(c_options, 0.01));
  ok(fftsmith_bake_for_queue(queue(), c_transform, c_options, &c_plan));
  REQUIRE(size(found) > 0);

  const std::array copies{make(), make(), make()};
  ok(fftsmith_tuning_merge(copies[0].get(), found.get()));
  const char* text = nullptr;
  ok(fftsmith_tuning_to_json(found.get(), &text));
  ok(fftsmith_tuning_merge_json(copies[1].get(), text));
  fftsmith_text_destroy(text);
  const char* const path = "c_test_tuning.json";
  std::filesystem::remove(path);
  ok(fftsmith_tuning_save(found.get(), path));
  ok(fftsmith_tuning_load(copies[2].get(), path));
  for (const auto& copy : copies) CHECK(size(copy) == size(found));
  CHECK(fftsmith_tuning_merge_json(found.get(), "{") == FFTSMITH_INVALID_TUNING);
}
