#include "runtime/bake/known_answers.hpp"

#include <algorithm>
#include <complex>
#include <cstdint>
#include <limits>
#include <map>
#include <mutex>
#include <numbers>
#include <random>

#include "fftsmith/version.h"
#include "generator/model/fail.hpp"
#include "runtime/plan/build.hpp"

namespace fftsmith {
namespace {

/// A device with a profile, which holds the schedule that is tested.
struct Bench {
  const driver::Device& device;
  DeviceProfile profile;
  Effort effort = Effort::estimate;
};

/// Whole numbers below 1000, which every type holds exactly.
template <class Number>
std::vector<Number> noise(std::size_t count) {
  std::minstd_rand engine;
  std::vector<Number> numbers(count);
  for (Number& number : numbers)
    number = static_cast<Number>(static_cast<int>(engine() % 1999) - 999);
  return numbers;
}

/// On a queue of its own, since the user's may be waiting for an event.
template <class Out, class In>
std::vector<Out> computed(Bench bench, const Transform& transform, const std::vector<In>& input,
                          std::size_t count) {
  Plan::State plan(bench.device, transform, ProgramCache::of(bench.device));
  build(plan, bench.profile,
        {.only_direction = Direction::forward, .effort = bench.effort, .default_tuning = false});
  std::vector<Out> output(count);
  const driver::Memory from = bench.device.upload(std::as_bytes(std::span(input)), true);
  const driver::Memory to = bench.device.upload(std::as_bytes(std::span(output)), true);
  const auto queue = bench.device.own_queue(true);
  // A launch that fails must throw, and not pass for a wrong result.
  for (const auto& launch : enqueue_timed(plan, *queue, Direction::forward, {from, to}))
    launch->wait();
  queue->read(to.get(), std::as_writable_bytes(std::span(output)));
  return output;
}

/// Compares a batch of complex or real-to-complex lines with the definition of the DFT.
template <class Real>
bool matches_dft(const Bench& bench, Kind kind, std::size_t length, std::size_t batch) {
  const std::size_t parts = kind == Kind::complex ? 2 : 1;
  const std::size_t bins = kind == Kind::complex ? length : length / 2 + 1;
  const Precision precision = sizeof(Real) == 4 ? Precision::float32 : Precision::float64;
  const std::vector<Real> input = noise<Real>(batch * length * parts);
  const auto output = computed<std::complex<Real>>(
      bench, {.shape = {length}, .batch = batch, .kind = kind, .precision = precision}, input,
      batch * bins);

  const auto points = static_cast<double>(length);
  // Far above rounding, and far below one wrong term.
  const double slack = 100 * std::numeric_limits<Real>::epsilon() * 1000 * std::sqrt(points);
  for (std::size_t i = 0; i < output.size(); ++i) {
    std::complex<double> error = output[i];
    for (std::size_t n = 0; n < length; ++n) {
      const Real* const x = &input[(i / bins * length + n) * parts];
      const double turns = static_cast<double>(i % bins * n % length) / points;
      error -= std::complex<double>(x[0], parts == 2 ? x[1] : 0) *
               std::polar(1.0, -2 * std::numbers::pi * turns);
    }
    if (!(std::abs(error) <= slack)) return false;
  }
  return true;
}

/// One kernel of rows; then a split, for columns, twiddles, a half spectrum and groups part full.
template <class Real>
bool transforms_right(const Bench& bench) {
  Bench splitting = bench;
  splitting.profile.max_kernel_length = 32;
  return matches_dft<Real>(bench, Kind::complex, 64, 16) &&
         matches_dft<Real>(splitting, Kind::real_to_complex, 360, 3);
}

/// The general kernel has all of its paths in one text, so a prime adds those of a convolution.
template <class Real>
bool general_kernel_is_right(const Bench& bench) {
  Bench quick = bench;
  quick.effort = Effort::quick;
  return transforms_right<Real>(quick) && matches_dft<Real>(quick, Kind::complex, 191, 3);
}

/// Integers to floats by vectors: in tiles that transpose, and in rows.
bool converts_right(const Bench& bench) {
  constexpr std::size_t rows = 136;
  constexpr std::size_t columns = 200;
  const std::vector<std::int16_t> input = noise<std::int16_t>(rows * columns);
  Transform transform{.shape = {rows, columns},
                      .axes = Axes::none(),
                      .kind = Kind::real,
                      .input = {.type = Scalar::int16}};
  if (!std::ranges::equal(computed<float>(bench, transform, input, input.size()), input))
    return false;
  transform.output.strides = {1, rows};
  const std::vector<float> output = computed<float>(bench, transform, input, input.size());
  for (std::size_t i = 0; i < input.size(); ++i) {
    if (output[i % columns * rows + i / columns] != input[i]) return false;
  }
  return true;
}

/// These share so little text that each has its own verdict, and a bake pays only for its own.
struct Test {
  const char* name;
  bool (*passes)(const Bench&);
};

/// Those that the driver has not passed for us. A quick plan may yet need a kernel of its own, or
/// change to one.
std::vector<Test> tests_for(const driver::Device& device, const Transform& transform,
                            Effort effort) {
  std::vector<Test> tests;
  if (device.traits.is_verified(device.identity)) return tests;
  const bool converts = validate(transform).axes.empty();
  const bool is_double = transform.precision == Precision::float64 && device.profile().has_double;
  tests.push_back(converts    ? Test{"conversions", converts_right}
                  : is_double ? Test{"double-precision transforms", transforms_right<double>}
                              : Test{"single-precision transforms", transforms_right<float>});
  if (starts_quick(effort) && !converts) {
    tests.push_back(
        is_double ? Test{"quick double-precision transforms", general_kernel_is_right<double>}
                  : Test{"quick single-precision transforms", general_kernel_is_right<float>});
  }
  return tests;
}

/// Runs a test once for each process or folder. One that ends in an error has no verdict.
bool passes(const Test& test, const Bench& bench, const DiskCache& disk) {
  struct Verdicts {
    std::mutex mutex;
    std::map<std::string, Bytes> by_key;
  };
  // Never destroyed: other threads, and clients' destructors, may bake while the process exits.
  static auto& verdicts = *new Verdicts;
  const Bytes right{std::byte{1}};
  const std::string key =
      fmt::format("fftsmith {} known answers\n{}\n{}\n{}", fftsmith_version(),
                  bench.device.identity.compiler, test.name, name_of(bench.profile.schedule));

  const std::lock_guard lock(verdicts.mutex);
  const Bytes stored = disk.load(key);
  Bytes& verdict = verdicts.by_key[key];
  if (verdict.empty()) verdict = stored;
  try {
    if (verdict.empty()) verdict = test.passes(bench) ? right : Bytes{std::byte{0}};
  } catch (const Error& error) {
    throw Error(error.code(), fmt::format("in the known-answer test: {}", error.what()),
                error.opencl_status());
  }
  if (stored.empty() && disk.make_ready()) disk.store(key, verdict);
  return verdict == right;
}

}  // namespace

Schedule sound_schedule(const driver::Device& device, const Transform& transform, Schedule wanted,
                        const Options& options) {
  const driver::Identity& identity = device.identity;
  const std::vector<Test> tests = tests_for(device, transform, options.effort);
  if (tests.empty()) return wanted;

  Bench bench{device, device.profile()};
  const DiskCache disk(options);
  const char* last_run = "";
  const auto is_sound = [&](Schedule schedule) {
    bench.profile.schedule = schedule;
    return std::ranges::all_of(tests, [&](const Test& test) {
      last_run = test.name;
      return passes(test, bench, disk);
    });
  };
  if (wanted == Schedule::automatic && is_sound(Schedule::cooperative) && is_sound(Schedule::lanes))
    return wanted;
  const bool is_chosen = options.schedule != Schedule::automatic;
  const Schedule first = wanted == Schedule::lanes ? wanted : Schedule::cooperative;
  const Schedule other = wanted == Schedule::lanes ? Schedule::cooperative : Schedule::lanes;
  if (is_sound(first)) return first;
  if (!is_chosen && is_sound(other)) return other;
  fail(ErrorCode::wrong_results, "the driver {} {} computes {} wrongly on {} in {}",
       identity.platform, identity.driver_version, last_run, identity.device,
       is_chosen ? fmt::format("the {} schedule; leave the schedule automatic", name_of(wanted))
                 : "both schedules; use another driver, or another version of it");
}

}  // namespace fftsmith
