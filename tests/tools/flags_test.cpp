#include "tools/common/flags.hpp"

#include <CLI/CLI.hpp>
#include <tuple>

#include "tests/support/catch.hpp"
#include "tests/tools/fuzz.hpp"

namespace fftsmith::tools {
namespace {

Problem parse(const std::string& line) {
  CLI::App app;
  Shape shape;
  Request request;
  add_shape(app, shape);
  add_problem_flags(app, request);
  add_bake_flags(app, request.problem.options);
  app.parse(line);
  return request.for_shape(shape);
}

auto fields(const Layout& l) {
  return std::tuple(l.strides, l.batch_stride, l.planar, l.shape, l.type, l.scale, l.bias);
}

auto fields(const Problem& problem) {
  const Transform& t = problem.transform;
  const Options& o = problem.options;
  const Filter f = t.filter.value_or(Filter{});
  return std::tuple(problem.direction(), t.shape, t.axes, t.batch, t.kind, t.precision, t.placement,
                    t.norm, t.forward_scale, t.inverse_scale, fields(t.input), fields(t.output),
                    t.may_overwrite_input, f.shape, f.mode, f.correlate, fields(f.layout),
                    o.schedule, o.max_scratch_bytes, o.profile, o.split_threshold,
                    o.max_local_bytes, o.max_group_size, o.effort, o.budget_seconds,
                    o.default_tuning);
}

Layout random_layout(Fuzz& fuzz, std::size_t rank, bool of_filter = false) {
  const auto stride = [&] { return static_cast<std::ptrdiff_t>(fuzz.below(200)) - 100; };
  Layout layout{.planar = fuzz.coin(),
                .scale = fuzz.coin() ? 1 : -1 / 127.5,
                .bias = fuzz.coin() ? 0 : 127.5};
  if (fuzz.coin()) std::generate_n(std::back_inserter(layout.strides), rank, stride);
  if (fuzz.coin()) layout.type = static_cast<Scalar>(fuzz.below(scalar_names.size()));
  if (!of_filter && fuzz.coin()) layout.batch_stride = stride();
  if (!of_filter && fuzz.coin()) layout.shape.assign(rank, 1 + fuzz.below(99));
  return layout;
}

Transform random_transform(Fuzz& fuzz) {
  const std::size_t rank = 1 + fuzz.below(3);
  Transform transform{.batch = 1 + fuzz.below(3),
                      .kind = static_cast<Kind>(fuzz.below(11)),
                      .precision = static_cast<Precision>(fuzz.below(2)),
                      .placement = static_cast<Placement>(fuzz.below(2)),
                      .norm = static_cast<Norm>(fuzz.below(4)),
                      .input = random_layout(fuzz, rank),
                      .output = random_layout(fuzz, rank),
                      .may_overwrite_input = fuzz.coin()};
  std::vector<std::size_t> axes;
  for (std::size_t axis = rank; axis-- > 0;) {
    transform.shape.push_back(1 + fuzz.below(5000));
    if (fuzz.coin()) axes.push_back(axis);
  }
  if (fuzz.coin()) transform.axes = axes;
  if (fuzz.coin()) {
    transform.filter = {Shape(rank, 1 + fuzz.below(9)), static_cast<ConvolutionMode>(fuzz.below(4)),
                        fuzz.coin(), random_layout(fuzz, rank, true)};
  }
  if (transform.filter || is_conversion(transform)) {
    transform.kind = fuzz.coin() ? Kind::real : Kind::complex;
  }
  return transform;
}

Problem random_problem(Fuzz& fuzz) {
  const auto maybe = [&](std::size_t n) { return fuzz.coin() ? std::optional(n) : std::nullopt; };
  Problem problem{.transform = random_transform(fuzz),
                  .options = {.schedule = static_cast<Schedule>(fuzz.below(3)),
                              .max_scratch_bytes = maybe(0),
                              .profile = fuzz.coin() ? "tiny-gpu" : "",
                              .split_threshold = maybe(64),
                              .max_local_bytes = maybe(1024),
                              .max_group_size = maybe(32),
                              .effort = static_cast<Effort>(fuzz.below(2)),
                              .budget_seconds = fuzz.coin() ? 10 : 0.25,
                              .default_tuning = fuzz.coin()}};
  Transform& transform = problem.transform;
  const bool inverse = transform.kind == Kind::complex_to_real ||
                       (transform.kind != Kind::real_to_complex && fuzz.coin());
  if (inverse) problem.options.only_direction = Direction::inverse;
  if (fuzz.coin()) (inverse ? transform.inverse_scale : transform.forward_scale) = -1 / 3e7;
  return problem;
}

}  // namespace

TEST_CASE("any problem can be written as a command line") {
  Fuzz fuzz(2);
  for (int round = 0; round < 300; ++round) {
    const Problem problem = random_problem(fuzz);
    const std::string line = to_arguments(problem);
    CAPTURE(line);
    const Problem parsed = parse(line);
    REQUIRE((fields(parsed) == fields(problem)));
    REQUIRE((parsed.options.only_direction == problem.direction()));
  }
}

TEST_CASE("a command line leaves out the defaults") {
  CHECK(to_arguments(parse("64,32 --batch 1 --norm backward --precision single")) == "64x32");
  CHECK(to_arguments(parse("4x5x6 --inverse --axes -1,0 --real")) ==
        "4x5x6 --real --inverse --axes 2,0");
}

TEST_CASE("words and numbers are read in any case and with spaces around") {
  CHECK(to_arguments(parse("8 --norm ' Ortho' --axes None --scale ' 1 / 2 '")) ==
        "8 --axes none --norm ortho --scale 0.5");
  CHECK(parse_words("Ortho, none", norm_names) == std::vector{Norm::ortho, Norm::none});
}

// An element of a std::vector<bool> is a proxy, which must not outlive the vector.
TEST_CASE("a choice may stand for true or false") {
  static constexpr Names<bool, 2> orders{{{"c", false}, {"f", true}}};
  const bool expected = GENERATE(false, true);
  bool fortran = !expected;
  CLI::App app;
  add_choice(app, "--order", "C|F", "", fortran, orders);
  app.parse(expected ? "--order F" : "--order C");
  CHECK(fortran == expected);
}

TEST_CASE("a problem is described in words") {
  CHECK(describe(parse("128 --input-type int16 --input-shape 100")) ==
        "forward complex transform of 128, from int16 of 100, single precision");
  CHECK(describe(parse("8 --dst 3 --inverse")) == "inverse DST-3 of 8, single precision");
  CHECK(describe(parse("8x8 --real --axes none --output-type float16")) ==
        "real conversion of 8x8, to float16, single precision");
  CHECK(describe(parse("4x64 --filter 1x5 --axes 1 --mode same --correlate")) ==
        "same complex correlation of 4x64 with 1x5 over axes 1, single precision");
}

TEST_CASE("wrong flags are refused with their cause") {
  CHECK_THROWS_WITH(parse("8x8 --axes 2"), ContainsSubstring("no axis 2"));
  CHECK_THROWS_WITH(parse("8x8 --axes -3"), ContainsSubstring("no axis -3"));
  CHECK_THROWS_WITH(parse("8x8 --axes 1,-1"), ContainsSubstring("axis 1 is given twice"));
  CHECK_THROWS_WITH(parse("8 --dct 5"), ContainsSubstring("1, 2, 3, 4"));
  CHECK_THROWS_WITH(parse("8 --dct 2 --dst 2"), ContainsSubstring("excludes"));
  CHECK_THROWS_WITH(parse("8 --real --dct 2"), ContainsSubstring("excludes"));
  CHECK_THROWS_WITH(parse("8 --batch -1"), ContainsSubstring("--batch"));
  CHECK_THROWS_WITH(parse("8 --scale nan"), ContainsSubstring("finite"));
  CHECK_THROWS(parse("8 --scale 1e-999"));
  CHECK_THROWS(parse("8 --scale 1e999"));
  CHECK_THROWS_WITH(parse("8 --input-scale 1/0"), ContainsSubstring("finite"));
  CHECK_THROWS_WITH(parse("8 --input-type short"), ContainsSubstring("int16, uint16"));
  CHECK_THROWS_WITH(parse("8 --mode same"), ContainsSubstring("requires --filter"));
  CHECK_THROWS_WITH(parse("8 --budget -1"), ContainsSubstring("negative"));
  CHECK_THROWS_WITH(parse("8 --precision half"), ContainsSubstring("single, double"));
}

}  // namespace fftsmith::tools
