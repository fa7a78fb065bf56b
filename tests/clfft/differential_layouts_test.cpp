// Random layouts must give the same values in both libraries.
// FFTSMITH_DIFFERENTIAL_SEEDS="first last" runs more of them.

#include <algorithm>
#include <cstdlib>
#include <numeric>
#include <sstream>

#include "tests/clfft/differential.hpp"
#include "tests/support/catch.hpp"
#include "tools/verify/geometry.hpp"
#include "tools/verify/reference.hpp"

using namespace fftsmith;
using verify::Side;
using Values = verify::Values<double>;

namespace {

/// Nests the batch and the axes in any order, with gaps.
Layout random_layout(Dice& dice, const Side& side) {
  Sizes order(side.lengths.size());
  std::iota(order.rbegin(), order.rend(), 0);
  if (dice.one_in(2)) std::swap(order.front(), order[dice.between(0, order.size() - 1)]);
  std::vector<std::ptrdiff_t> strides(order.size());
  size_t next = dice.pick<size_t>({1, 1, 2, 3});
  for (const size_t axis : order) {
    strides[axis] = static_cast<std::ptrdiff_t>(next);
    next = next * side.lengths[axis] + dice.pick<size_t>({0, 0, 1, 5});
  }
  return {{strides.begin() + 1, strides.end()}, strides.front(), side.complex && dice.one_in(3)};
}

Transform random_transform(Dice& dice, Kind kind) {
  Transform transform{.shape = Sizes(dice.pick<size_t>({1, 1, 2, 2, 3})),
                      .batch = dice.between(1, 4),
                      .kind = kind,
                      .precision = dice.pick({Precision::float32, Precision::float64}),
                      .placement = dice.one_in(3) ? Placement::in_place : Placement::out_of_place,
                      .norm = dice.pick({Norm::backward, Norm::none})};
  for (size_t& length : transform.shape) length = dice.between(2, 16);
  if (transform.shape.size() == 1) transform.shape[0] *= dice.pick<size_t>({1, 5, 64, 1024});
  if (transform.norm == Norm::none) {
    transform.forward_scale = 0.375;
    transform.inverse_scale = 3;
  }
  // In place, a real transform keeps the padded rows that clFFT demands.
  const bool in_place = transform.placement == Placement::in_place;
  if (in_place && kind != Kind::complex) return transform;
  transform.input = random_layout(dice, verify::input_side(transform));
  transform.output =
      in_place ? transform.input : random_layout(dice, verify::output_side(transform));
  return transform;
}

Values random_input(Dice& dice, const Transform& transform) {
  Values values(transform.batch * verify::product(transform.shape));
  const auto scalar = [&] { return static_cast<double>(dice.between(0, 2000)) / 1000 - 1; };
  for (auto& value : values) value = {scalar(), transform.kind == Kind::complex ? scalar() : 0};
  if (transform.kind != Kind::complex_to_real) return values;
  // clFFT needs input that is truly Hermitian.
  const Transform forward{
      .shape = transform.shape, .batch = transform.batch, .kind = Kind::real_to_complex};
  return verify::reference(forward, Direction::forward, values);
}

/// The two planes of a side, on the host and on the device. The second may go unused.
template <class Real>
class Planes {
 public:
  Planes(const cl::Context& context, size_t scalars) : scalars_(scalars) {
    for (cl::Buffer& buffer : buffers_)
      buffer = {context, CL_MEM_READ_WRITE, scalars * sizeof(Real)};
    handles = {buffers_[0](), buffers_[1]()};
  }

  void write(const cl::CommandQueue& queue, const Side& side, const Values& values) {
    std::vector<Real> host(2 * scalars_);
    auto value = values.begin();
    for (const size_t place : side.places(0)) {
      host[place * side.width()] = static_cast<Real>(value->real());
      if (side.complex) host[imaginary_place(side, place)] = static_cast<Real>(value->imag());
      ++value;
    }
    cl::copy(queue, host.data(), host.data() + scalars_, buffers_[0]);
    cl::copy(queue, host.data() + scalars_, host.data() + host.size(), buffers_[1]);
  }

  [[nodiscard]] Values read(const cl::CommandQueue& queue, const Side& side) const {
    std::vector<Real> host(2 * scalars_);
    cl::copy(queue, buffers_[0], host.data(), host.data() + scalars_);
    cl::copy(queue, buffers_[1], host.data() + scalars_, host.data() + host.size());
    Values values;
    for (const size_t place : side.places(0)) {
      values.emplace_back(host[place * side.width()],
                          side.complex ? host[imaginary_place(side, place)] : 0);
    }
    return values;
  }

  std::array<cl_mem, 2> handles{};

 private:
  [[nodiscard]] size_t imaginary_place(const Side& side, size_t place) const {
    return side.planar ? scalars_ + place : 2 * place + 1;
  }

  size_t scalars_;
  std::array<cl::Buffer, 2> buffers_;
};

template <class Real>
Values run(Client& client, const Api& api, const Transform& transform, clfftDirection direction,
           const Values& values) {
  const Side input = verify::input_side(transform);
  const Side output = verify::output_side(transform);
  const size_t scalars = 2 * std::max(input.reach_forward(), output.reach_forward());
  Planes<Real> inputs(client.context, scalars);
  Planes<Real> outputs(client.context, scalars);
  inputs.write(client.queue, input, values);
  clfftPlanHandle plan = client.describe(transform, api);
  REQUIRE(api.EnqueueTransform(plan, direction, 1, &client.queue(), 0, nullptr, nullptr,
                               inputs.handles.data(), outputs.handles.data(),
                               nullptr) == CLFFT_SUCCESS);
  REQUIRE(api.DestroyPlan(&plan) == CLFFT_SUCCESS);
  return (transform.placement == Placement::in_place ? inputs : outputs).read(client.queue, output);
}

std::pair<size_t, size_t> seeds() {
  const char* text = std::getenv("FFTSMITH_DIFFERENTIAL_SEEDS");
  std::pair<size_t, size_t> range;
  REQUIRE(std::istringstream(text != nullptr ? text : "1 6") >> range.first >> range.second);
  return range;
}

}  // namespace

TEST_CASE_METHOD(Differential, "clFFT: random layouts agree with the real library") {
  const std::array kinds{Kind::complex, Kind::real_to_complex, Kind::complex_to_real};
  const auto range = seeds();
  for (size_t seed = range.first; seed <= range.second; ++seed) {
    Dice dice(seed, 0);
    const Transform transform = random_transform(dice, kinds[seed % kinds.size()]);
    const auto direction = dice.pick({CLFFT_FORWARD, CLFFT_BACKWARD});
    const Values input = random_input(dice, transform);
    const auto result = transform.precision == Precision::float32 ? run<float> : run<double>;
    const Values our_result = result(*this, ours, transform, direction, input);
    const Values real_result = result(*this, real, transform, direction, input);

    // Should they differ, the host's result tells which one is wrong.
    const bool forward = transform.kind == Kind::complex ? direction == CLFFT_FORWARD
                                                         : transform.kind == Kind::real_to_complex;
    const Values exact =
        verify::reference(transform, forward ? Direction::forward : Direction::inverse, input);
    const double our_error = verify::relative_error(our_result, exact);
    const double real_error = verify::relative_error(real_result, exact);
    CAPTURE(seed, transform.shape, transform.input.strides, transform.output.strides, our_error,
            real_error);
    CHECK(verify::relative_error(our_result, real_result) <= 2 * verify::error_bound(transform));
  }
}
