// FFTW on the host: with measured plans on every core, or with estimated ones on one.

#include <fftw3.h>
#include <fmt/format.h>

#include <array>
#include <utility>

#include "tools/bench/libraries/host_workspace.hpp"
#include "tools/bench/libraries/libraries.hpp"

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

fftw_r2r_kind real_to_real_kind(Kind kind, Direction direction) {
  constexpr std::array forward{FFTW_REDFT00, FFTW_REDFT10, FFTW_REDFT01, FFTW_REDFT11,
                               FFTW_RODFT00, FFTW_RODFT10, FFTW_RODFT01, FFTW_RODFT11};
  constexpr std::array inverse{FFTW_REDFT00, FFTW_REDFT01, FFTW_REDFT10, FFTW_REDFT11,
                               FFTW_RODFT00, FFTW_RODFT01, FFTW_RODFT10, FFTW_RODFT11};
  return (direction == Direction::forward ? forward : inverse)
      .at(static_cast<std::size_t>(kind) - static_cast<std::size_t>(Kind::dct1));
}

template <class Real>
Launch make_plan(const Problem& problem, Real* input, Real* output, unsigned rigour) {
  using Fftw = Api<Real>;
  const Transform& transform = problem.transform;
  const Operands sides = operands(transform);
  const auto along = [&](std::size_t axis) -> fftw_iodim64 {
    return {static_cast<std::ptrdiff_t>(transform.shape[axis]), sides.input.strides[axis],
            sides.output.strides[axis]};
  };
  std::vector<fftw_iodim64> axes;
  for (const std::size_t axis : tools::axes_of(transform)) axes.push_back(along(axis));
  std::vector<fftw_iodim64> loops{{static_cast<std::ptrdiff_t>(transform.batch),
                                   sides.input.batch_stride, sides.output.batch_stride}};
  for (std::size_t axis = 0; axis < transform.shape.size(); ++axis) {
    if (!tools::is_transformed(transform, axis)) loops.push_back(along(axis));
  }
  const auto plan = [&](auto planner, auto... arguments) -> Launch {
    auto* const made = planner(static_cast<int>(axes.size()), axes.data(),
                               static_cast<int>(loops.size()), loops.data(), arguments..., rigour);
    if (made == nullptr) throw Refusal("FFTW has no plan for it");
    return [made, owner = std::shared_ptr<void>(made, Fftw::destroy_plan)] { Fftw::execute(made); };
  };
  auto* const complex_input = reinterpret_cast<typename Fftw::Complex*>(input);
  auto* const complex_output = reinterpret_cast<typename Fftw::Complex*>(output);
  switch (transform.kind) {
    case Kind::complex:
      return plan(Fftw::plan_c2c, complex_input, complex_output,
                  problem.direction() == Direction::forward ? FFTW_FORWARD : FFTW_BACKWARD);
    case Kind::real_to_complex:
      return plan(Fftw::plan_r2c, input, complex_output);
    case Kind::complex_to_real:
      return plan(Fftw::plan_c2r, complex_input, output);
    default:
      std::vector<fftw_r2r_kind> kinds;
      for (const std::size_t axis : tools::axes_of(transform))
        kinds.push_back(real_to_real_kind(tools::kind_along(transform, axis), problem.direction()));
      return plan(Fftw::plan_r2r, input, output, kinds.data());
  }
}

/// FFTW has no one plan for this. Its DCTs and DSTs are fastest on packed reals, so those come
/// first.
template <class Real>
Launch make_mixed_plans(const Problem& problem, Real* input, Real* output, unsigned rigour) {
  const Transform& whole = problem.transform;
  if (whole.kind != Kind::real_to_complex || whole.placement == Placement::in_place)
    throw Refusal("mixed kinds are benchmarked from reals and out of place only");
  Problem fourier = problem;
  Problem others{{.shape = whole.shape, .batch = whole.batch, .kind = Kind::real}, problem.options};
  std::array<std::vector<std::size_t>, 2> axes;
  for (const std::size_t axis : tools::axes_of(whole)) {
    const Kind kind = tools::kind_along(whole, axis);
    axes.at(kind == Kind::complex ? 0 : 1).push_back(axis);
    if (kind != Kind::complex) others.transform.axis_kinds.push_back(kind);
  }
  fourier.transform.axes = axes[0];
  fourier.transform.axis_kinds.clear();
  others.transform.axes = axes[1];
  const auto between =
      std::make_shared<std::vector<Real>>(tools::checked_product(whole.shape, whole.batch));
  return [between, first = make_plan(others, input, between->data(), rigour),
          second = make_plan(fourier, between->data(), output, rigour)] {
    first();
    second();
  };
}

template <class Real>
Launch plan(HostWorkspace& space, const Problem& problem, std::size_t threads, unsigned rigour) {
  Transform plain = problem.transform;
  const bool is_mixed = !std::exchange(plain.axis_kinds, {}).empty() && plain.kind != Kind::real;
  require_plain(plain);
  using Fftw = Api<Real>;
  if (Fftw::init_threads() == 0) throw std::runtime_error("FFTW cannot start its threads");
  Fftw::plan_with_nthreads(static_cast<int>(threads));
  Fftw::set_timelimit(planning_limit_seconds);
  Fftw::forget_wisdom();
  Real* const input = space.at<Real>(Workspace::input);
  Real* const output = space.at<Real>(result_slot(problem.transform));
  return is_mixed ? make_mixed_plans(problem, input, output, rigour)
                  : make_plan(problem, input, output, rigour);
}

Library library_of(const char* name, const Platform& platform, std::size_t threads,
                   unsigned rigour) {
  const auto space = std::make_shared<HostWorkspace>(platform.capacity);
  const std::string_view version = fftw_version;
  return {name,
          fmt::format("{} with {} thread{}", version.substr(version.find('-') + 1), threads,
                      threads == 1 ? "" : "s"),
          Library::Role::peer, space, [=](const Problem& problem) {
            return problem.transform.precision == Precision::float32
                       ? plan<float>(*space, problem, threads, rigour)
                       : plan<double>(*space, problem, threads, rigour);
          }};
}

}  // namespace

Library make_fftw(const Platform& platform) {
  return library_of("FFTW", platform, platform.host_threads(), FFTW_MEASURE);
}

Library make_fftw_estimate(const Platform& platform) {
  return library_of("FFTW-est", platform, 1, FFTW_ESTIMATE);
}

}  // namespace fftsmith::bench
