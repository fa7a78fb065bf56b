#include <algorithm>
#include <cmath>
#include <complex>
#include <set>

#include "tests/support/catch.hpp"
#include "tools/bench/libraries/libraries.hpp"
#include "tools/bench/reference.hpp"
#include "tools/bench/run.hpp"
#include "tools/bench/suites.hpp"
#include "tools/common/arithmetic.hpp"

namespace fftsmith::bench {
namespace {

constexpr std::size_t capacity = 1 << 20;

bool near(std::optional<double> value, double expected) {
  return value && std::abs(*value - expected) < 1e-12;
}

Result timed(double seconds) {
  return {.error = 1e-7, .first_result_seconds = 0.5, .samples = {seconds}};
}

Library honest() { return make_fftw({{.type = "cpu", .compute_units = 1}, capacity}); }

/// FFTW, but planning something other than what was asked for.
Library altered(const std::function<void(Problem&)>& alter) {
  Library library = honest();
  library.plan = [alter, plan = library.plan](Problem problem) {
    alter(problem);
    return plan(problem);
  };
  return library;
}

std::vector<Result> measured(const Transform& transform, const std::vector<Library>& libraries) {
  Signal signal(capacity);
  return measure({transform}, libraries, signal, 3).results;
}

TEST_CASE("bench: medians and geometric means") {
  CHECK(tools::median({5, 1, 100}) == 5);
  CHECK(tools::median({4, 1, 100, 2}) == 3);
  CHECK(near(tools::geometric_mean({0.5, 2, 27}), 3));
  CHECK_FALSE(tools::median({}));
  CHECK_FALSE(tools::geometric_mean({}));
}

TEST_CASE("bench: a summary compares the rows that both libraries completed") {
  const Report report{.rows = {{{{.shape = {64}}}, {timed(1), timed(2)}},
                               {{{.shape = {17}}}, {timed(2), timed(16)}},
                               {{{.shape = {32}}}, {timed(1), {Status::refused}}},
                               {{{.shape = {16}}}, {{Status::failed}, timed(9)}}}};
  const Summary all = summarise(report, 1, Subset::all);
  CHECK(all.rows == 2);
  CHECK(near(all.mean_ratio, 4));
  CHECK(near(all.lowest_ratio, 2));
  CHECK_FALSE(all.median_double_error);
  CHECK(near(summarise(report, 1, Subset::smooth_complex).mean_ratio, 2));
  CHECK(near(summarise(report, 1, Subset::others).mean_ratio, 8));
}

TEST_CASE("bench: short rows, long rows and the best peer go by the peer's time") {
  const auto row = [](double ours, const Result& first, const Result& second) {
    return Row{{{.shape = {64}}}, {timed(ours), timed(1e-9), first, second}};
  };
  const Report report{.rows = {row(40e-6, timed(20e-6), timed(1)),
                               row(10e-6, timed(30e-6), timed(1)),
                               row(100e-6, timed(1200e-6), timed(200e-6)),
                               row(100e-6, {Status::refused}, timed(800e-6))}};
  CHECK(near(summarise(report, 2, Subset::short_rows).mean_ratio, 0.5));
  CHECK(near(summarise(report, 2, Subset::long_rows).mean_ratio, 6));
  CHECK(near(summarise(report, 2, Subset::long_rows).lowest_ratio, 3));
  const Summary best = summarise_best_peer(report);
  CHECK(best.rows == 2);
  CHECK(near(best.mean_ratio, 4));
  CHECK(near(best.lowest_ratio, 2));
}

TEST_CASE("bench: a capped row is compared with its uncapped twin") {
  Report report;
  double seconds = 1;
  for (const Problem& problem : make_suite(Suite::scratch, 1, capacity)) {
    report.rows.push_back({problem, {timed(seconds++)}});
  }
  CHECK_FALSE(report.cost_of_cap(report.rows[0]));
  CHECK(near(report.cost_of_cap(report.rows[1]), 2.0 / 1));
  CHECK(near(report.cost_of_cap(report.rows[3]), 4.0 / 3));
}

TEST_CASE("bench: the suites") {
  CHECK(make_suite(Suite::gpu, 1, capacity).size() == 40);
  CHECK(make_suite(Suite::cpu, 1, capacity).size() == 11);
  CHECK(make_suite(Suite::applications, 1, capacity, true).size() == 42);
  CHECK(make_suite(Suite::applications, 1, capacity, false).size() == 23);

  const std::vector<Problem> random = make_suite(Suite::random, 1, capacity);
  REQUIRE(random.size() == 60);
  std::set<std::string> kinds;
  for (std::size_t row = 0; row < random.size(); ++row) {
    const tools::Shape& shape = random[row].transform.shape;
    CHECK((shape.size() == 1) == (row < 40));
    if (row < 20) CHECK(tools::is_smooth(shape[0]));
    kinds.insert(kind_of(random[row]));
  }
  CHECK(kinds.size() >= 12);
  CHECK(to_arguments(make_suite(Suite::random, 1, capacity)[59]) == to_arguments(random[59]));
  CHECK(to_arguments(make_suite(Suite::random, 2, capacity)[59]) != to_arguments(random[59]));
}

TEST_CASE("bench: the batch fills the input size") {
  const auto batch_for = [](Transform transform, std::size_t bytes) {
    fill_batch(transform, bytes);
    return transform.batch;
  };
  CHECK(batch_for({.shape = {1000}, .batch = filling_batch}, 100000) == 12);
  CHECK(batch_for({.shape = {1000}, .batch = filling_batch}, 10) == 1);
  CHECK(batch_for({.shape = {1000}, .batch = 3}, 100000) == 3);
}

TEST_CASE("bench: only right results are timed") {
  const std::vector<Result> results =
      measured({.shape = {4}, .batch = 10000},
               {honest(), altered([](auto& problem) { --problem.transform.batch; }),
                altered([](auto& problem) { problem.options.only_direction = Direction::inverse; }),
                altered([](auto&) { throw Refusal("too long"); }),
                altered([](auto&) { throw std::runtime_error("lost the device"); })});
  CHECK(results[0].status == Status::ok);
  CHECK(results[0].samples.size() == 3);
  CHECK(results[1].status == Status::wrong);
  CHECK(results[2].status == Status::wrong);
  CHECK(results[3].status == Status::refused);
  CHECK(results[4].status == Status::failed);
  CHECK(results[4].message == "lost the device");
  CHECK(std::ranges::count_if(results, [](auto& result) { return !result.samples.empty(); }) == 1);
}

TEST_CASE("bench: the reference agrees with FFTW, along every way through its lines") {
  const Kind kind = GENERATE(Kind::complex, Kind::real_to_complex, Kind::complex_to_real);
  Transform transform =
      GENERATE(Transform{.shape = {2}, .batch = 5}, Transform{.shape = {6, 1, 7}, .batch = 3},
               Transform{.shape = {5, 6}, .batch = 3, .placement = Placement::in_place},
               Transform{.shape = {9, 4, 5}, .axes = {2, 0}}, Transform{.shape = {40, 48, 50}},
               Transform{.shape = {2, 66000, 2}, .axes = {1}});
  transform.kind = kind;
  CAPTURE(tools::to_arguments({transform}));
  Signal signal(4 * capacity);
  const Library fftw = make_fftw_estimate({.capacity = 4 * capacity});
  CHECK(measure({transform}, {fftw}, signal, 1).results[0].error.value_or(1) < 1e-6);
}

TEST_CASE("bench: FFTW is not the imitation that MKL exports") {
  CHECK(honest().version.starts_with("3."));
}

TEST_CASE("bench: the batch and the other axes as one loop") {
  const auto loop_of = [](const Transform& transform) {
    const auto [count, input, output, is_innermost] = require_one_loop(transform, 2);
    return std::tuple(count, input, output, is_innermost);
  };
  const Kind real = Kind::real_to_complex;
  CHECK(loop_of({.shape = {4, 8}, .batch = 3, .kind = real}) == std::tuple(3U, 32, 20, false));
  CHECK(loop_of({.shape = {4, 8}, .axes = {1}, .batch = 3, .kind = real}) ==
        std::tuple(12U, 8, 5, false));
  CHECK(loop_of({.shape = {4, 8, 5}, .axes = {0}}) == std::tuple(40U, 1, 1, true));
  CHECK_THROWS_AS(loop_of({.shape = {4, 8}, .axes = {0}, .batch = 3}), Refusal);
  CHECK_THROWS_AS(loop_of({.shape = {4, 8, 5}, .axes = {0, 2}}), Refusal);
  CHECK_THROWS_AS(loop_of({.shape = {4, 8, 5}}), Refusal);
}

/// Holds whatever result it is given.
struct FixedResult final : Workspace {
  std::vector<std::byte> bytes;

  void restore_input(std::size_t) override {}
  void poison_output(std::size_t) override {}
  void read(Slot, std::size_t offset, std::span<std::byte> to) override {
    std::ranges::copy(std::span(bytes).subspan(offset, to.size()), to.begin());
  }
  void finish() override {}
  void write(Slot, std::span<const std::byte> from) override {
    bytes.assign(from.begin(), from.end());
  }
};

TEST_CASE("bench: one wrong value shows, and half storage is allowed its rounding only") {
  const Layout side{.type = GENERATE(Scalar::float16, Scalar::float32)};
  // Along an axis of length 1 the result is the signal. It is read back in two pieces.
  const Problem problem{{.shape = {1, 4200000}, .axes = {0}, .input = side, .output = side}};
  Signal signal(buffer_bytes(problem));
  signal.prepare(problem);
  const Reference reference = transform_reference(problem, signal);
  FixedResult result;
  result.load(signal);
  CHECK(reference.error(result) == 0);
  result.bytes[result.bytes.size() - (side.type == Scalar::float16 ? 2 : 4)] ^= std::byte{1};
  CHECK(reference.error(result) > 0);
  std::ranges::fill(std::span(result.bytes).last(2), std::byte{0xff});
  CHECK(std::isinf(reference.error(result)));
}

/// Writes the signal to the output as if the transform were a plain copy.
Library copier() {
  Library library = honest();
  library.plan = [plan = library.plan](Problem problem) {
    const std::size_t count = operands(problem.transform).output.bytes / 8;
    problem.transform = {.shape = {1}, .batch = count};
    return plan(problem);
  };
  return library;
}

TEST_CASE("bench: conversions, padding and filters are verified") {
  const auto status = [](const Transform& transform) {
    return measured(transform, {copier()})[0].status;
  };
  const Transform copy{.shape = {8, 8}, .axes = Axes::none(), .batch = 3};
  const auto with = [&](const Layout& input) {
    Transform transform = copy;
    transform.input = input;
    return transform;
  };
  CHECK(status(copy) == Status::ok);
  CHECK(status(with({.strides = {1, 8}})) == Status::wrong);
  CHECK(status(with({.planar = true})) == Status::wrong);
  CHECK(status(with({.type = Scalar::int32})) == Status::wrong);
  CHECK(status(with({.scale = 1.0001})) == Status::wrong);
  CHECK(status({.shape = {1}, .input = {.type = Scalar::int32}}) == Status::wrong);
  CHECK(status({.shape = {8}, .input = {.shape = {4}}}) == Status::wrong);
  CHECK(status({.shape = {8}, .filter = Filter{.shape = {8}, .mode = ConvolutionMode::circular}}) ==
        Status::wrong);
}

TEST_CASE("bench: a row of ten times the size is compared with the row before it") {
  Report report;
  for (const Problem& problem : make_suite(Suite::growth, 1, 512 << 20)) {
    const bool is_large = report.rows.size() % 2 == 1;
    report.rows.push_back(
        {.problem = problem, .results = {timed(is_large ? 12 : 1)}, .memory = Memory{}});
  }
  for (std::size_t row = 0; row < report.rows.size(); ++row) {
    const std::optional<Growth> growth = report.growth(report.rows[row]);
    REQUIRE(growth.has_value() == (row % 2 == 1));
    if (growth) CHECK((near(growth->time, 12) && near(growth->memory, 10)));
  }
  CHECK(near(report.growth(report.rows[1]).value_or(Growth{}).n_log_n, 10));
  CHECK(near(report.growth(report.rows[9]).value_or(Growth{}).n_log_n, 10.0 * 4 / 3));
}

TEST_CASE("bench: runs in place stay finite") {
  const Kind kind = GENERATE(Kind::complex, Kind::real_to_complex, Kind::dct1, Kind::dst2);
  bool finite = true;
  Library library = honest();
  library.plan = [&finite, plan = library.plan, space = library.workspace](const auto& problem) {
    return [&finite, space, launch = plan(problem)] {
      launch();
      float first = 0;
      space->read(Workspace::input, 0, std::as_writable_bytes(std::span(&first, 1)));
      finite = finite && std::isfinite(first);
    };
  };
  const Transform transform{.shape = {4, 8}, .kind = kind, .placement = Placement::in_place};
  CHECK(measured(transform, {library})[0].samples.size() == 3);
  CHECK(finite);
}

TEST_CASE("bench: the input of a transform from complex to real is Hermitian") {
  const Transform transform{.shape = {3, 4}, .batch = 2, .kind = Kind::complex_to_real};
  Signal signal(operands(transform).input.bytes);
  signal.prepare({transform});
  const auto* const second =
      reinterpret_cast<const std::complex<float>*>(signal.bytes().data()) + 9;
  for (const std::size_t column : {0U, 2U}) {
    CHECK(second[column].imag() == 0);
    CHECK(second[3 + column] == std::conj(second[6 + column]));
  }
  CHECK(second[3 + 1] != std::conj(second[6 + 1]));
}

}  // namespace
}  // namespace fftsmith::bench
