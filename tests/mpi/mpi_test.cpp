// mpirun -n 7 mpi_test [COUNT]     known failures, and COUNT random problems on 1 to 7 of the ranks
// mpirun -n 7 mpi_test COUNT cuda  the same, with arrays in the memory of the first CUDA device
// mpirun -n 2 mpi_test huge        an exchange of more than 2^31 bytes, which takes 9 GiB

#include <fmt/ranges.h>

#include <algorithm>
#include <functional>
#include <numeric>
#include <string>

#include "fftsmith/devices.hpp"
#include "fftsmith/mpi.h"
#include "fftsmith/mpi.hpp"
#include "runtime/driver/cuda/api.hpp"
#include "tests/host/spy.hpp"
#include "tests/mpi/cuda_spy.hpp"
#include "tests/stages/trial.hpp"
#include "tools/common/cuda.hpp"

namespace fftsmith::test {
namespace {

using mpi::Box;
using Boxes = std::vector<Box>;

std::size_t world_rank = 0;
std::size_t world_size = 0;
int failures = 0;
bool is_on_cuda = false;

void expect(bool is_right, const std::string& what) {
  if (is_right) return;
  ++failures;
  fmt::print(stderr, "FAILED on rank {}: {}\n", world_rank, what);
}

mpi::Options quick() {
  const HostOptions host{.bake = {.effort = Effort::quick}};
  if (is_on_cuda) return {.host = host, .cuda_device = tools::first_cuda_device};
  return {on_test_device(host)};
}

/// Runs `work` on the first ranks, if there are so many.
void on_ranks(std::size_t count, const std::function<void(MPI_Comm)>& work) {
  if (count > world_size) return;
  MPI_Comm some{};
  MPI_Comm_split(MPI_COMM_WORLD, world_rank < count ? 0 : 1, 0, &some);
  if (world_rank < count) work(some);
  MPI_Comm_free(&some);
}

/// Where each byte of a box lies in the whole array.
Shape places_of(const Box& box, const Operand& side, std::size_t batch) {
  Shape places;
  for (std::size_t at = 0; at < batch * box.size(); ++at) {
    std::size_t place = 0;
    std::size_t stride = side.element_bytes;
    std::size_t rest = at;
    for (std::size_t axis = box.shape.size(); axis-- > 0; stride *= side.shape[axis]) {
      place += (box.origin[axis] + rest % box.shape[axis]) * stride;
      rest /= box.shape[axis];
    }
    for (std::size_t byte = 0; byte < side.element_bytes; ++byte)
      places.push_back(place + rest * stride + byte);
  }
  return places;
}

/// Runs a plan on copies of the arrays in CUDA's memory, and brings both back.
void run_on_cuda(const mpi::UntypedPlan& plan, Direction direction, std::span<std::byte> input,
                 std::span<std::byte> output) {
  const tools::CudaBuffer from(std::max(input.size(), output.size()) + 1);
  const tools::CudaBuffer to =
      input.data() == output.data() ? from : tools::CudaBuffer(output.size() + 1);
  // The plan has to wait for it.
  if (!input.empty()) from.start_copy(from.data(), input.data(), input.size());
  plan.run(direction, {from.data(), input.size()}, {to.data(), output.size()});
  if (!input.empty()) from.read(0, input);
  if (!output.empty()) to.read(0, output);
}

/// The whole output, on every rank.
Bytes result_of(MPI_Comm ranks, const Trial& trial, const Box& from, const Box& to,
                const mpi::Options& options = quick()) {
  const Transform& transform = trial.transform;
  const Shape read = places_of(from, trial.sides.input, transform.batch);
  const Shape written = places_of(to, trial.sides.output, transform.batch);
  const bool in_place = transform.placement == Placement::in_place;
  Bytes input(std::max(read.size(), in_place ? written.size() : 0));
  std::ranges::transform(read, input.begin(), [&](std::size_t at) { return trial.input[at]; });
  const Bytes before = input;
  Bytes apart(written.size());
  const std::span output = std::span(in_place ? input : apart).first(written.size());
  const mpi::UntypedPlan plan(ranks, transform, from, to, options);
  const std::span given = std::span(input).first(read.size());
  is_on_cuda ? run_on_cuda(plan, trial.direction, given, output)
             : plan.run(trial.direction, given, output);
  expect(in_place || transform.may_overwrite_input || input == before, "the input is kept");

  Bytes whole(trial.expected.values.size() * trial.sides.output.element_bytes);
  for (std::size_t at = 0; at < written.size(); ++at) whole[written[at]] = output[at];
  MPI_Allreduce(MPI_IN_PLACE, whole.data(), static_cast<int>(whole.size()), MPI_BYTE, MPI_BOR,
                ranks);
  return whole;
}

/// Both the ranks and one device must be within the bound of the oracle, and so near each other.
void check(const std::string& name, MPI_Comm ranks, const Trial& trial, const Box& from,
           const Box& to, const mpi::Options& options = quick()) {
  const double error = trial.error_of(result_of(ranks, trial, from, to, options));
  if (world_rank != 0) return;
  Transform apart = trial.transform;
  apart.placement = Placement::out_of_place;
  Bytes alone(operands(apart).output.bytes);
  transform_bytes(apart, trial.direction, {trial.input, alone}, on_test_device(options.host));
  expect(std::max(error, trial.error_of(alone)) <= trial.bound(),
         fmt::format("{} of {}: error {:.3}, on one device {:.3}, bound {:.3}", name,
                     fmt::join(apart.shape, "x"), error, trial.error_of(alone), trial.bound()));
}

/// This rank's slab, pencil or brick. Bricks may be empty.
Box random_box(MPI_Comm ranks, std::size_t count, const Shape& shape, verify::Dice& dice) {
  const std::size_t axis = dice.between(0, shape.size() - 1);
  if (dice.one_in(3)) return mpi::slab(ranks, shape, axis);
  if (dice.one_in(3) && shape.size() > 2) return mpi::pencil(ranks, shape, axis);
  Boxes boxes{{Shape(shape.size()), shape}};
  while (boxes.size() < count) {
    Box& first = boxes[dice.between(0, boxes.size() - 1)];
    Box second = first;
    const std::size_t cut = dice.between(0, shape.size() - 1);
    first.shape[cut] = dice.between(0, first.shape[cut]);
    second.origin[cut] += first.shape[cut];
    second.shape[cut] -= first.shape[cut];
    boxes.push_back(second);
  }
  return boxes[dice.permutation(count)[world_rank]];
}

void check_random(std::size_t index) {
  const std::size_t count = 1 + index % std::min<std::size_t>(world_size, 7);
  on_ranks(count, [&](MPI_Comm ranks) {
    verify::Dice dice(20, index);
    Transform transform = random_transform(dice, {2000, 48, 14, 7});
    if (dice.one_in(3)) transform.placement = Placement::in_place;
    transform.may_overwrite_input = dice.one_in(4);
    const Trial trial(transform, dice);
    const Box from = random_box(ranks, count, trial.sides.input.shape, dice);
    const Box to = random_box(ranks, count, trial.sides.output.shape, dice);
    mpi::Options options = quick();
    if (dice.one_in(2)) options.host.piece_bytes = 256;
    // Some pose as a device with its own memory.
    std::optional<Spy> spy;
    if (dice.one_in(4) && !is_on_cuda) spy.emplace(false);
    // Ranks need not agree on whether MPI takes device pointers.
    std::optional<CudaSpy> pose;
    if (is_on_cuda) pose.emplace((dice.between(0, 127) >> world_rank) % 2 == 0);
    check(fmt::format("problem {}", index), ranks, trial, from, to, options);
  });
}

void check_slabs(const std::string& name, std::size_t count, const Transform& transform) {
  on_ranks(count, [&](MPI_Comm ranks) {
    verify::Dice dice(20, 0);
    const Trial trial(transform, dice);
    for (const std::size_t axis : {std::size_t{0}, transform.shape.size() - 1}) {
      check(name, ranks, trial, mpi::slab(ranks, trial.sides.input.shape),
            mpi::slab(ranks, trial.sides.output.shape, axis));
    }
  });
}

/// No straight cut divides these boxes.
void check_pinwheel(MPI_Comm ranks) {
  const Boxes boxes{
      {{0, 0}, {2, 4}}, {{0, 4}, {4, 2}}, {{4, 2}, {2, 4}}, {{2, 0}, {4, 2}}, {{2, 2}, {2, 2}}};
  verify::Dice dice(20, 0);
  check("a pinwheel", ranks, Trial({.shape = {6, 6}}, dice), boxes[world_rank],
        boxes[4 - world_rank]);
}

void check_wire(MPI_Comm ranks) {
  verify::Dice dice(20, 0);
  const Trial trial({.shape = {12, 10}, .precision = Precision::float64}, dice);
  for (const auto& [type, epsilon] :
       {std::pair(Scalar::float32, 0x1p-23), std::pair(Scalar::float16, 0x1p-10),
        std::pair(Scalar::bfloat16, 0x1p-7)}) {
    mpi::Options options = quick();
    options.wire = type;
    const Box box = mpi::slab(ranks, {12, 10});
    const double error = trial.error_of(result_of(ranks, trial, box, box, options));
    expect(error > epsilon / 16 && error < epsilon / 2, fmt::format("a wire's error is {}", error));
  }
}

void expect_error(ErrorCode code, const std::string& start, const std::function<void()>& work) {
  try {
    work();
    expect(false, "no error like: " + start);
  } catch (const Error& error) {
    expect(error.code() == code && std::string(error.what()).starts_with(start), error.what());
  }
}

/// Rank 1 alone is at fault.
void check_failures(MPI_Comm ranks) {
  using enum ErrorCode;
  using Plan = mpi::Plan<std::complex<float>>;
  const bool is_odd = world_rank == 1;
  const Transform square{.shape = {6, 6}};
  const Box box = mpi::slab(ranks, square.shape);
  expect_error(invalid_argument, "the input boxes of ranks 0 and 1 overlap", [&] {
    Plan(ranks, square, is_odd ? Box{{1, 0}, {3, 6}} : box, box, quick());
  });
  expect_error(invalid_argument, "on rank 1, the output box needs",
               [&] { Plan(ranks, square, box, is_odd ? Box{} : box, quick()); });
  expect_error(invalid_transform, "on rank 1, the transform", [&] {
    Plan(ranks, {.shape = {6, 6}, .norm = is_odd ? Norm::ortho : Norm::none}, box, box, quick());
  });
  mpi::Options options = quick();
  if (is_odd) options.host.max_device_bytes = 8;
  expect_error(does_not_fit, "on rank 1, an array of",
               [&] { Plan(ranks, square, box, box, options); });

  Spy spy(false);
  const Plan plan(ranks, square, box, box, quick());
  const std::vector<std::complex<float>> ones(box.size(), 1);
  std::vector<std::complex<float>> output(box.size(), 7);
  expect_error(invalid_buffer, "on rank 1, the input holds",
               [&] { plan.forward(std::span(ones).subspan(is_odd ? 1 : 0), output); });
  expect_error(invalid_argument, "on rank 1, the direction",
               [&] { is_odd ? plan.inverse(ones, output) : plan.forward(ones, output); });
  expect(output.front() == 7.0F, "a refusal writes nothing");
  if (is_odd) spy.uploads_to_failure = 1;
  expect_error(opencl_failed, "on rank 1, cannot write a buffer",
               [&] { plan.forward(ones, output); });
  plan.forward(ones, output);
  expect(std::abs(output.front() - (world_rank == 0 ? 36.0F : 0.0F)) < 1e-4F,
         "a plan outlives a failure");
}

/// Between slabs, a sender's rows have gaps and a receiver's have none.
void check_device_pointers(MPI_Comm ranks) {
  verify::Dice dice(20, 0);
  const Trial trial({.shape = {6, 8}}, dice);
  for (const bool wants_aware : {false, true}) {
    CudaSpy spy(wants_aware);
    check("device pointers", ranks, trial, mpi::slab(ranks, {6, 8}), mpi::slab(ranks, {6, 8}, 1));
    expect(spy.messages == 2 && spy.on_device == (spy.is_aware ? 2 : 0),
           "MPI is given device pointers if it takes them, and only then");
    if (world_rank == 0 && wants_aware)
      fmt::print("MPI {} device pointers\n", spy.is_aware ? "takes" : "takes no");
  }
}

void check_cuda_failures(MPI_Comm ranks) {
  const bool is_odd = world_rank == 1;
  const Transform square{.shape = {6, 6}};
  const Box box = mpi::slab(ranks, square.shape);
  mpi::Options options = quick();
  if (is_odd) options.cuda_device = 99;
  expect_error(ErrorCode::invalid_argument, "on rank 1, there is no CUDA device 99",
               [&] { mpi::UntypedPlan(ranks, square, box, box, options); });
  options = quick();
  options.host.max_device_bytes = 1 << 20;
  expect_error(ErrorCode::invalid_argument, "a plan for CUDA's memory takes no",
               [&] { mpi::UntypedPlan(ranks, square, box, box, options); });

  const std::array<std::size_t, 4> corner{box.origin[0], 0, box.shape[0], 6};
  fftsmith_transform* transform = nullptr;
  fftsmith_transform_create(2, square.shape.data(), &transform);
  fftsmith_mpi_plan* plan = nullptr;
  fftsmith_mpi_cuda_plan_create(ranks, transform, corner.data(), corner.data(), nullptr,
                                tools::first_cuda_device, FFTSMITH_SCALAR_DEFAULT, &plan);
  std::vector<std::complex<float>> values(box.size(), 1);
  const std::span bytes = std::as_writable_bytes(std::span(values));
  const tools::CudaBuffer input(bytes.size());
  const tools::CudaBuffer output(bytes.size());
  input.write(bytes);
  const auto run = [&](const void* from) {
    return fftsmith_mpi_cuda_run(plan, nullptr, FFTSMITH_FORWARD, bytes.size(), from, bytes.size(),
                                 output.data());
  };
  expect(run(is_odd ? bytes.data() : input.data()) == FFTSMITH_INVALID_BUFFER &&
             std::string(fftsmith_last_error())
                 .starts_with("on rank 1, the input is not in the memory of CUDA device 0"),
         "a host array is refused");
  expect(run(input.data()) == FFTSMITH_SUCCESS, "C transforms CUDA's memory");
  output.read(0, bytes);
  expect(std::abs(values.front() - (world_rank == 0 ? 36.0F : 0.0F)) < 1e-4F,
         "C's result is right");
  fftsmith_mpi_plan_destroy(plan);
  fftsmith_transform_destroy(transform);
}

void check_c(MPI_Comm ranks) {
  const std::array<std::size_t, 3> shape{4, 4, 4};
  std::array<std::size_t, 6> from{};
  std::array<std::size_t, 6> to{};
  fftsmith_transform* transform = nullptr;
  fftsmith_options* options = nullptr;
  fftsmith_transform_create(3, shape.data(), &transform);
  fftsmith_options_create(&options);
  fftsmith_options_set_effort(options, FFTSMITH_EFFORT_QUICK);
  fftsmith_mpi_pencil(ranks, 3, shape.data(), 2, from.data());
  fftsmith_mpi_slab(ranks, 3, shape.data(), 1, to.data());
  fftsmith_mpi_plan* plan = nullptr;
  const auto create = [&](const std::size_t* box) {
    return fftsmith_mpi_plan_create(ranks, transform, box, to.data(), options,
                                    quick().host.device.c_str(), 0, FFTSMITH_SCALAR_DEFAULT, &plan);
  };
  expect(create(world_rank == 1 ? nullptr : from.data()) == FFTSMITH_INVALID_ARGUMENT &&
             std::string(fftsmith_last_error()) == "on rank 1, input_box is NULL",
         "C refuses on every rank");
  const std::vector<std::complex<float>> ones(16, 1);
  std::vector<std::complex<float>> output(16, 7);
  expect(create(from.data()) == FFTSMITH_SUCCESS &&
             fftsmith_mpi_run(plan, FFTSMITH_FORWARD, 128, ones.data(), 128, output.data()) ==
                 FFTSMITH_SUCCESS &&
             output.front() == (world_rank == 0 ? 64.0F : 0.0F) && output.back() == 0.0F,
         "C transforms");
  fftsmith_mpi_plan_destroy(plan);
  fftsmith_options_destroy(options);
  fftsmith_transform_destroy(transform);
}

/// A conversion that moves a whole array from one rank to the other.
void check_huge(MPI_Comm ranks) {
  const Shape shape{3, (std::size_t{1} << 31) / 11};
  const Box all{{0, 0}, shape};
  const Box none{{0, 0}, {0, 0}};
  const Box& from = world_rank == 0 ? all : none;
  const Box& to = world_rank == 0 ? none : all;
  const Layout words{.type = Scalar::uint32};
  std::vector<std::uint32_t> input(from.size());
  std::vector<std::uint32_t> output(to.size());
  std::iota(input.begin(), input.end(), 0);
  mpi::UntypedPlan(
      ranks,
      {.shape = shape, .axes = Axes::none(), .kind = Kind::real, .input = words, .output = words},
      from, to, {on_test_device()})
      .run(Direction::forward, std::as_bytes(std::span(input)),
           std::as_writable_bytes(std::span(output)));
  std::uint32_t next = 0;
  expect(std::ranges::all_of(output, [&](std::uint32_t word) { return word == next++; }),
         "a huge box arrives");
}

void run(const std::string& what) {
  if (what == "huge") return on_ranks(2, check_huge);
  // One rank fills the driver's cache of kernels for all.
  if (world_rank == 0) const Spy compiles(false);
  for (const Precision precision : {Precision::float32, Precision::float64})
    check_slabs("one rank", 1, {.shape = {4, 4}, .precision = precision});
  for (std::size_t index = 0; index < std::stoul(what); ++index) check_random(index);
  check_slabs("more ranks than planes", 4, {.shape = {5, 5, 2}});
  check_slabs("empty boxes", 7, {.shape = {5, 5, 2}, .kind = Kind::real_to_complex});
  for (const Kind kind : {Kind::complex, Kind::real_to_complex, Kind::complex_to_real})
    check_slabs("remainders", 3, {.shape = {7, 8, 10}, .kind = kind});
  check_slabs("a long line", 3, {.shape = {30030}, .batch = 2, .precision = Precision::float64});
  on_ranks(5, check_pinwheel);
  on_ranks(2, check_wire);
  on_ranks(3, is_on_cuda ? check_cuda_failures : check_failures);
  is_on_cuda ? on_ranks(2, check_device_pointers) : on_ranks(4, check_c);
}

}  // namespace
}  // namespace fftsmith::test

int main(int argc, char** argv) {
  using namespace fftsmith::test;
  int number = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &number);
  MPI_Comm_rank(MPI_COMM_WORLD, &number);
  world_rank = static_cast<std::size_t>(number);
  MPI_Comm_size(MPI_COMM_WORLD, &number);
  world_size = static_cast<std::size_t>(number);
  is_on_cuda = argc > 2 && std::string(argv[2]) == "cuda";
  // As after cudaSetDevice(). An MPI that takes device pointers counts on it, up to its end.
  std::optional<fftsmith::driver::cuda::Context> context;
  std::optional<fftsmith::driver::cuda::Current> current;
  if (is_on_cuda) current.emplace(context.emplace(fftsmith::tools::first_cuda_device));
  run(argc > 1 ? argv[1] : "200");
  MPI_Allreduce(MPI_IN_PLACE, &failures, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  if (world_rank == 0) {
    fmt::print("{} failures on {} ranks of {}\n", failures, world_size,
               (is_on_cuda ? fftsmith::tools::describe_cuda_device()
                           : fftsmith::choose_device(quick().host.device))
                   .name);
  }
  MPI_Finalize();
  return failures == 0 ? 0 : 1;
}
