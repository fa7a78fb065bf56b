#include "tools/bench/fftw_plan.hpp"

#include <fftw3.h>

#include <algorithm>
#include <array>
#include <memory>
#include <vector>

#include "tools/bench/geometry.hpp"
#include "tools/bench/library.hpp"

namespace fftsmith::bench {
namespace {

constexpr double planning_limit_seconds = 4;

template <class Real>
struct Api;

#define FFTSMITH_FFTW_API(Real, prefix)                                     \
  template <>                                                               \
  struct Api<Real> {                                                        \
    using Complex = prefix##_complex;                                       \
    static constexpr auto init_threads = prefix##_init_threads;             \
    static constexpr auto plan_with_nthreads = prefix##_plan_with_nthreads; \
    static constexpr auto set_timelimit = prefix##_set_timelimit;           \
    static constexpr auto forget_wisdom = prefix##_forget_wisdom;           \
    static constexpr auto plan_c2c = prefix##_plan_guru64_dft;              \
    static constexpr auto plan_r2c = prefix##_plan_guru64_dft_r2c;          \
    static constexpr auto plan_c2r = prefix##_plan_guru64_dft_c2r;          \
    static constexpr auto plan_r2r = prefix##_plan_guru64_r2r;              \
    static constexpr auto execute = prefix##_execute;                       \
    static constexpr auto destroy_plan = prefix##_destroy_plan;             \
  }
FFTSMITH_FFTW_API(float, fftwf);
FFTSMITH_FFTW_API(double, fftw);
FFTSMITH_FFTW_API(long double, fftwl);

struct Dimensions {
  explicit Dimensions(const Transform& transform) {
    const Geometry geometry(transform);
    const auto along = [&](std::size_t axis) {
      return dimension(transform.shape[axis], geometry.input.strides[axis],
                       geometry.output.strides[axis]);
    };
    for (const std::size_t axis : geometry.axes) transformed.push_back(along(axis));
    looped.push_back(dimension(transform.batch, geometry.input.distance, geometry.output.distance));
    for (std::size_t axis = 0; axis < transform.shape.size(); ++axis) {
      if (std::ranges::count(geometry.axes, axis) == 0) looped.push_back(along(axis));
    }
  }

  static fftw_iodim64 dimension(std::size_t length, std::size_t in, std::size_t out) {
    return {static_cast<std::ptrdiff_t>(length), static_cast<std::ptrdiff_t>(in),
            static_cast<std::ptrdiff_t>(out)};
  }

  std::vector<fftw_iodim64> transformed;
  std::vector<fftw_iodim64> looped;
};

fftw_r2r_kind real_to_real_kind(Kind kind, Direction direction) {
  constexpr std::array forward{FFTW_REDFT00, FFTW_REDFT10, FFTW_REDFT01, FFTW_REDFT11,
                               FFTW_RODFT00, FFTW_RODFT10, FFTW_RODFT01, FFTW_RODFT11};
  constexpr std::array inverse{FFTW_REDFT00, FFTW_REDFT01, FFTW_REDFT10, FFTW_REDFT11,
                               FFTW_RODFT00, FFTW_RODFT01, FFTW_RODFT10, FFTW_RODFT11};
  return (direction == Direction::forward ? forward : inverse)
      .at(static_cast<std::size_t>(kind) - static_cast<std::size_t>(Kind::dct1));
}

template <class Real>
auto make_plan(const Problem& problem, Real* input, Real* output, unsigned flags) {
  using Fftw = Api<Real>;
  const Dimensions dimensions(problem.transform);
  const auto plan = [&dimensions, flags](auto planner, auto... arguments) {
    return planner(static_cast<int>(dimensions.transformed.size()), dimensions.transformed.data(),
                   static_cast<int>(dimensions.looped.size()), dimensions.looped.data(),
                   arguments..., flags);
  };
  auto* const complex_input = reinterpret_cast<typename Fftw::Complex*>(input);
  auto* const complex_output = reinterpret_cast<typename Fftw::Complex*>(output);
  switch (problem.transform.kind) {
    case Kind::complex:
      return plan(Fftw::plan_c2c, complex_input, complex_output,
                  problem.direction == Direction::forward ? FFTW_FORWARD : FFTW_BACKWARD);
    case Kind::real_to_complex:
      return plan(Fftw::plan_r2c, input, complex_output);
    case Kind::complex_to_real:
      return plan(Fftw::plan_c2r, complex_input, output);
    default:
      const std::vector kinds(dimensions.transformed.size(),
                              real_to_real_kind(problem.transform.kind, problem.direction));
      return plan(Fftw::plan_r2r, input, output, kinds.data());
  }
}

}  // namespace

template <class Real>
std::function<void()> plan_fftw(const Problem& problem, Real* input, Real* output, Effort effort,
                                std::size_t threads) {
  using Fftw = Api<Real>;
  if (Fftw::init_threads() == 0) throw std::runtime_error("FFTW cannot start its threads");
  Fftw::plan_with_nthreads(static_cast<int>(threads));
  Fftw::set_timelimit(planning_limit_seconds);
  Fftw::forget_wisdom();
  auto* const plan =
      make_plan(problem, input, output, effort == Effort::measure ? FFTW_MEASURE : FFTW_ESTIMATE);
  if (plan == nullptr) throw Refusal("FFTW has no plan for it");
  return [plan, owner = std::shared_ptr<void>(plan, Fftw::destroy_plan)] { Fftw::execute(plan); };
}

template Launch plan_fftw(const Problem&, float*, float*, Effort, std::size_t);
template Launch plan_fftw(const Problem&, double*, double*, Effort, std::size_t);
template Launch plan_fftw(const Problem&, long double*, long double*, Effort, std::size_t);

}  // namespace fftsmith::bench
