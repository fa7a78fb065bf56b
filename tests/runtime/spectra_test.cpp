// Kinds by axis, shifts, modes, windows, quantities, spectral filters and frames. Random problems,
// quick ones and Oclgrind's, cover their combinations; tests/python compares with SciPy and torch.

#include "tests/runtime/fixture.hpp"
#include "tools/verify/random_problem.hpp"

namespace fftsmith::test {

TEST_CASE("Random problems of every feature have kernels in every profile") {
  using enum verify::Feature;
  verify::ProblemSpace space{.kinds = {Kind::complex, Kind::real_to_complex, Kind::complex_to_real,
                                       Kind::dct1, Kind::dst3},
                             .features = {types, padding, convolution, mixed, shifts, modes,
                                          windows, power, spectral, stft},
                             .precisions = {Precision::float32},
                             .max_length = 5000};
  std::uint64_t index = 0;
  for (const std::string& profile : profile_names()) {
    space.options.profile = profile;
    for (int count = 0; count < 25; ++count) {
      const Problem problem = verify::random_problem(space, 1, index++);
      INFO(tools::to_arguments(problem));
      CHECK_NOTHROW(outline(problem.transform, problem.options));
    }
  }
}

TEST_CASE("A load callback sees each element once, though links load some twice") {
  const Callback count{"count", R"(float2 count(__global void* in, uint i, __global void* data) {
    atomic_inc((__global int*)data + i);
    return ((__global float2*)in)[i]; })"};
  Transform transform = GENERATE(Transform{.shape = {12}, .input = {.modes = {8}}},
                                 Transform{.shape = {8}, .axis_kinds = {Kind::dct2}});
  transform.load_callback = count;
  const Plan plan = bake({transform, {.only_direction = forward}});
  const cl::Buffer counts = zeros(8 * sizeof(int));
  plan.enqueue(queue(), forward,
               {.input = upload(noise(16)), .output = zeros(96), .load_data = counts})
      .wait();
  CHECK(download<int>(counts) == std::vector(8, 1));
}

TEST_CASE("In place, a narrow spectrum with more rows than its signal overwrites no other line") {
  Transform transform{.shape = {300, 4, 16},
                      .axes = {1, 2},
                      .kind = Kind::real_to_complex,
                      .placement = in_place,
                      .input = {.strides = {16, 4793, 1}, .shape = {300, 1, 16}},
                      .output = {.strides = {16, 4793, 1}}};
  if (GENERATE(false, true)) {
    transform.quantity = Quantity::magnitude;
  } else {
    transform.output.type = Scalar::float16;
  }
  expect_right({transform});
}

TEST_CASE("Magnitudes and decibels keep their digits where the power is out of range") {
  const Options options{.only_direction = forward,
                        .effort = GENERATE(Effort::estimate, Effort::quick)};
  const std::vector<float> input{3e30F, 4e30F, 3e-30F, 4e-30F, 0, 0};
  const auto stored = [&](Quantity quantity) {
    return apply<float>(bake({{.shape = {1}, .batch = 3, .quantity = quantity}, options}), forward,
                        input);
  };
  const std::vector<float> magnitudes = stored(Quantity::magnitude);
  CHECK(std::abs(magnitudes[0] / 5e30F - 1) < 1e-6);
  CHECK(std::abs(magnitudes[1] / 5e-30F - 1) < 1e-6);
  const std::vector<float> decibels = stored(Quantity::decibels);
  CHECK(std::abs(decibels[1] + 586.0206F) < 1e-3);
  CHECK(decibels[2] == -std::numeric_limits<float>::infinity());
}

TEST_CASE("Host arrays take spectral filters, quantities and frames") {
  using Complex = std::complex<float>;
  const HostOptions quick{.bake = {.effort = Effort::quick}};
  const auto expect_near = [](const std::vector<float>& found, const std::vector<float>& wanted) {
    CHECK(
        std::ranges::equal(found, wanted, [](float a, float b) { return std::abs(a - b) < 1e-5; }));
  };
  const std::vector<float> signal{1, 2, 3, 4};
  std::vector<float> result(4);
  multiply_spectrum(signal, std::vector<Complex>{1, {0, -1}, -1}, result, {}, quick);
  expect_near(result, {4, 1, 2, 3});
  multiply_spectrum(signal, std::vector<float>{1, 0, 0, 0}, result, {.kind = Kind::dct2}, quick);
  expect_near(result, {2.5, 2.5, 2.5, 2.5});
  power_spectrum(std::vector<Complex>{1, {0, 1}, -1, {0, -1}}, result, {}, quick);
  expect_near(result, {0, 16, 0, 0});

  // Each channel is a piece of its own.
  const std::vector<float> sound = noise(3000);
  const HostOptions capped{.max_device_bytes = 50'000, .bake = quick.bake};
  const Transform frames{.shape = {3, 1000},
                         .axes = {1},
                         .windows = {window(WindowKind::hann, 64)},
                         .stft = Stft{64, 20}};
  std::vector<Complex> spectra(std::size_t{3} * 51 * 33);
  std::vector<float> back(sound.size());
  fftsmith::forward(sound, spectra, frames, capped);
  fftsmith::inverse(spectra, back, frames, capped);
  expect_near(back, sound);
}

}  // namespace fftsmith::test
