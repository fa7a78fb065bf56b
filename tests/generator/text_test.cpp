// What the generator hands out: kernel text, outlines and their JSON.

#include <algorithm>
#include <locale>
#include <map>
#include <nlohmann/json.hpp>
#include <regex>
#include <set>
#include <sstream>

#include "generator/program.hpp"
#include "tests/generator/support.hpp"

namespace fftsmith::test {
namespace {

bool mentions(const StepOutline& step, const std::string& text) {
  return step.source.find(text) != std::string::npos;
}

/// The word that follows the first `start` in the source, or "" if there is none.
std::string word_after(const std::string& source, const std::string& start) {
  std::string word;
  if (const std::size_t at = source.find(start); at != std::string::npos) {
    std::istringstream(source.substr(at + start.size(), 32)) >> word;
  }
  return word;
}

/// Adds up the lines of the form `__local type name[count];`.
std::size_t declared_local_bytes(const std::string& source, Precision precision) {
  const std::size_t pair = precision == Precision::float32 ? 8 : 16;
  const std::string lanes = word_after(source, "#define LANES ");
  const std::map<std::string, std::size_t> type_bytes{
      {"real_t", pair / 2},
      {"pair_t", pair},
      {"complex_t", pair * (lanes.empty() ? 1 : std::stoul(lanes))},
      {"uint", 4},
      {"long16", 128}};
  std::size_t bytes = 0;
  std::istringstream lines(source.substr(source.find("__kernel")));
  for (std::string line; std::getline(lines, line);) {
    if (!line.starts_with("  __local ")) continue;
    bytes +=
        type_bytes.at(word_after(line, "__local ")) * std::stoul(line.substr(line.find('[') + 1));
  }
  return bytes;
}

/// Each step must declare what the outline says, and that must be within the limits.
void expect_within_limits(const Transform& transform, const Options& options) {
  INFO(options.profile << ": " << describe(transform));
  const DeviceProfile limits = named_profile(options.profile);
  for (const StepOutline& step : outline(transform, options).steps) {
    CAPTURE(step.kernel);
    CHECK(step.local_bytes == declared_local_bytes(step.source, transform.precision));
    CHECK(step.local_bytes <= as_size(limits.local_bytes));
    CHECK(step.local_bytes <= options.max_local_bytes.value_or(step.local_bytes));
    CHECK(step.group_size == std::stoul(word_after(step.source, "reqd_work_group_size(")));
    CHECK(step.group_size <= as_size(limits.max_group_size));
    CHECK(step.group_size <= options.max_group_size.value_or(step.group_size));
  }
}

void expect_all_within_limits(Precision precision, Options options) {
  for (const Transform& transform : assorted_transforms(precision)) {
    expect_within_limits(transform, options);
  }
  options.max_scratch_bytes = 0;
  expect_within_limits({.shape = {354294}, .precision = precision, .placement = in_place}, options);
}

std::size_t wide_steps(const Outline& plan) {
  return as_size(std::ranges::count_if(
      plan.steps, [](const StepOutline& step) { return mentions(step, "typedef long index_t"); }));
}

std::string text_of(const Outline& plan) {
  std::string text = to_json(plan);
  for (const StepOutline& step : plan.steps) text += step.source;
  return text;
}

/// Writes 1234.5 as 1.234,5.
struct DecimalComma : std::numpunct<char> {
  [[nodiscard]] char do_decimal_point() const override { return ','; }
  [[nodiscard]] char do_thousands_sep() const override { return '.'; }
  [[nodiscard]] std::string do_grouping() const override { return "\3"; }
};

}  // namespace

TEST_CASE("Kernels declare what their outline says and stay within each profile's limits") {
  const std::string profile = each_profile();
  expect_all_within_limits(each_precision(profile), {.profile = profile});
}

TEST_CASE("Kernels stay within a lowered work-group limit") {
  const std::size_t items = GENERATE(1U, 32U, 256U);
  CAPTURE(items);
  expect_all_within_limits(each_precision("hopper"),
                           {.profile = "hopper", .max_group_size = items});
}

TEST_CASE("Kernels stay within a lowered local memory limit") {
  const std::string profile = GENERATE("hopper", "cpu");
  const std::size_t bytes = GENERATE(1024U, 16384U);
  CAPTURE(bytes);
  expect_all_within_limits(each_precision(profile), {.profile = profile, .max_local_bytes = bytes});
}

TEST_CASE("A tile of 32 KiB takes no more than that") {
  const std::string profile = GENERATE("gpu", "amd", "intel", "apple", "mali");
  const Precision precision = each_precision(profile);
  const std::size_t length = precision == Precision::float32 ? 4096 : 2048;
  const Transform lines{.shape = {length}, .batch = 1000, .precision = precision};
  CAPTURE(profile, length);
  for (const std::size_t limit : {32768U, 65536U}) {
    const Outline plan = outline(lines, {.profile = profile, .max_local_bytes = limit});
    CHECK(plan.split_threshold >= length);
    REQUIRE(plan.steps.size() == 1);
    CHECK(plan.steps.front().local_bytes == 32768);
    CHECK(mentions(plan.steps.front(), "swizzled("));
  }
}

TEST_CASE("No kernel keeps values in a struct, whose copies Rusticl loses") {
  std::vector<Transform> transforms = assorted_transforms(Precision::float32);
  transforms.push_back({.shape = {512, 512},
                        .axes = Axes::none(),
                        .kind = Kind::real,
                        .input = {.type = Scalar::int16},
                        .output = {.strides = {1, 512}}});
  const Options options{.profile = GENERATE("gpu", "cpu")};
  const std::regex definition(R"(typedef struct \{[^}]*\} (\w+);)");
  for (const Transform& transform : transforms) {
    const std::string source = outline(transform, options).steps.front().source;
    for (std::sregex_iterator found(source.begin(), source.end(), definition), end; found != end;
         ++found)
      CHECK(std::set<std::string>{"io_t", "line_t", "turn_t"}.contains((*found)[1]));
  }
}

TEST_CASE("A kernel only calls its bodies, and its program holds no function that goes uncalled") {
  const Options options{.profile = GENERATE("gpu", "cpu")};
  const std::regex definition(R"((?:INLINE|BODY) \w+ (\w+)\()");
  for (const Transform& transform : assorted_transforms(Precision::float32)) {
    for (const StepOutline& step : outline(transform, options).steps) {
      const std::string& text = step.source;
      CAPTURE(options.profile, step.kernel);
      CHECK(text.find("// Radix", text.find("__kernel")) == std::string::npos);
      for (std::sregex_iterator found(text.begin(), text.end(), definition), end; found != end;
           ++found) {
        CAPTURE(found->str());
        CHECK(text.find(found->str(1) + "(", as_size(found->position() + found->length())) !=
              std::string::npos);
      }
    }
  }
}

TEST_CASE("Either schedule can be forced and the lanes' transforms have no barrier") {
  const std::string profile = GENERATE("gpu", "cpu");
  for (const Transform& transform : assorted_transforms(Precision::float32)) {
    INFO(profile << ": " << describe(transform));
    const Outline plan = outline(transform, {.schedule = Schedule::lanes, .profile = profile});
    CHECK(plan.schedule == Schedule::lanes);
    for (const StepOutline& step : plan.steps) CHECK_FALSE(mentions(step, "barrier("));
  }
  const Outline plan =
      outline({.shape = {1024}}, {.schedule = Schedule::cooperative, .profile = profile});
  CHECK(plan.schedule == Schedule::cooperative);
  CHECK(mentions(plan.steps.front(), "barrier("));
}

TEST_CASE("A lone work-item turns away the second that pocl 7.1 may run, and has no barrier") {
  const std::string profile = GENERATE("gpu", "cpu");
  std::vector<Transform> transforms = assorted_transforms(Precision::float32);
  transforms.push_back(
      {.shape = {200}, .axes = Axes::none(), .placement = in_place, .output = {.scale = 2}});
  for (const Transform& transform : transforms) {
    INFO(profile << ": " << describe(transform));
    for (const StepOutline& step :
         outline(transform, {.profile = profile, .max_group_size = 1}).steps) {
      CHECK(mentions(step, "  if (get_local_id(0) > 0) return;"));
      CHECK_FALSE(mentions(step, "  barrier("));
    }
  }
}

TEST_CASE("Steps run from input to output and leave the input alone") {
  const std::string profile = GENERATE("gpu", "tiny-cpu");
  for (const Transform& transform : assorted_transforms(Precision::float32)) {
    INFO(profile << ": " << describe(transform));
    const Outline plan = outline(transform, {.profile = profile});
    std::string holder = "input";
    std::set<std::string> written;
    std::set<std::string> kernels;
    for (const StepOutline& step : plan.steps) {
      CHECK(step.reads == holder);
      holder = step.writes;
      written.insert(holder);
      CHECK(kernels.insert(step.kernel).second);
      CHECK(mentions(step, "void " + step.kernel + "("));
    }
    const bool is_in_place = transform.placement == in_place;
    CHECK(holder == (is_in_place ? "input" : "output"));
    CHECK(written.contains("input") == is_in_place);
    if (written.contains("scratch")) CHECK(plan.scratch_bytes > 0);
  }
}

TEST_CASE("Indices have 64 bits only where 32 would not do") {
  const Options options{.max_scratch_bytes = GENERATE(std::size_t{0}, ~std::size_t{0}),
                        .profile = GENERATE("gpu", "cpu")};
  constexpr std::ptrdiff_t far = std::ptrdiff_t{1} << 31;
  for (const Transform& narrow :
       {Transform{.shape = {1024}, .batch = 1 << 20},
        // These are taken in pieces.
        Transform{.shape = {1024}, .batch = (1 << 21) + 1},
        Transform{.shape = {8}, .batch = 2, .input = {.batch_stride = far}},
        Transform{.shape = {1 << 30}, .placement = in_place},
        Transform{.shape = {8}, .batch = 2, .input = {.batch_stride = far / 2}}}) {
    INFO(describe(narrow));
    CHECK(wide_steps(outline(narrow, options)) == 0);
  }
  for (const Transform& wide :
       {Transform{.shape = {2},
       .batch = std::size_t{1} << 31,
       .input = {.strides = {far}, .batch_stride = 1}},
        Transform{.shape = {std::size_t{1} << 33}, .placement = in_place},
        Transform{.shape = {8}, .output = {.strides = {-far / 4}}},
        Transform{.shape = {8}, .kind = Kind::dct2, .input = {.strides = {far / 4}}}}) {
    INFO(describe(wide));
    const Outline plan = outline(wide, options);
    CHECK(wide_steps(plan) == plan.steps.size());
  }
}

TEST_CASE("Padding may reach past 64 bits without narrowing the indices") {
  const Layout far{.strides = {std::ptrdiff_t{1} << 45}, .shape = {1}};
  CHECK(mentions(outline({.shape = {1 << 20}, .input = far}, {.profile = "hopper"}).steps.front(),
                 "typedef long index_t"));
}

TEST_CASE("No kernel relies on the device's sine or cosine") {
  const std::string profile = GENERATE("gpu", "cpu");
  for (const Transform& transform : assorted_transforms(Precision::float32)) {
    INFO(profile << ": " << describe(transform));
    for (const StepOutline& step : outline(transform, {.profile = profile}).steps) {
      for (const char* call : {"sin(", "cos(", "sinpi(", "cospi(", "native_"})
        CHECK_FALSE(mentions(step, call));
    }
  }
}

TEST_CASE("A kernel opens by naming the whole transform") {
  const Outline plan = outline({.shape = {2}, .batch = 5, .kind = Kind::dct4}, {.profile = "gpu"});
  CHECK(plan.steps.front().source.starts_with("// Written by fftsmith for a DCT-IV of 2.\n"));
  CHECK_FALSE(mentions(plan.steps.front(), "Copies"));
}

TEST_CASE("The text is the same under a decimal-comma locale") {
  const Options options{.profile = GENERATE("gpu", "cpu")};
  const auto all_text = [&] {
    std::string text;
    for (const Transform& transform : assorted_transforms(Precision::float64)) {
      text += text_of(outline(transform, options));
    }
    return text;
  };
  const std::string usual = all_text();
  const std::locale before = std::locale::global({std::locale(), new DecimalComma});
  CHECK((std::ostringstream() << 1234.5).str() == "1.234,5");
  const bool is_same = all_text() == usual;
  std::locale::global(before);
  CHECK(is_same);
}

TEST_CASE("A callback's source may hold a word of any length") {
  const std::string source = "// " + std::string(200'000, 'a');
  const Outline plan =
      outline({.shape = {8}, .load_callback = Callback{"get", source}}, {.profile = "gpu"});
  const bool is_kept = mentions(plan.steps.front(), source);
  CHECK(is_kept);
}

TEST_CASE("An outline gives the bytes that each buffer needs") {
  const Outline real =
      outline({.shape = {5, 7}, .batch = 2, .kind = Kind::real_to_complex}, {.profile = "gpu"});
  CHECK(real.input_bytes == 2 * 5 * 7 * sizeof(float));
  CHECK(real.output_bytes == 2 * 5 * 4 * 2 * sizeof(float));
  const Outline shared =
      outline({.shape = {12, 15}, .kind = Kind::real_to_complex, .placement = Placement::in_place},
              {.profile = "gpu"});
  CHECK(shared.input_bytes == 12 * 8 * 2 * sizeof(float));
  CHECK(shared.output_bytes == shared.input_bytes);
  const Outline strided = outline({.shape = {8},
                                   .precision = Precision::float64,
                                   .input = {.strides = {3}, .planar = true},
                                   .output = {.strides = {-1}}},
                                  {.profile = "gpu"});
  CHECK(strided.input_bytes == (7 * 3 + 1) * sizeof(double));
  CHECK(strided.output_bytes == 2 * sizeof(double));
}

TEST_CASE("What the runtime is told of a kernel does not depend on a callback's comments") {
  const auto code_of = [](const Transform& transform, const char* profile) {
    return generate(transform, named_profile(profile), {}).lists.front().launches.at(0).code;
  };
  const KernelCode columns = code_of({.shape = {1024, 4096}, .axes = {0}}, "hopper");
  CHECK(columns.nvidia_options.starts_with("-cl-nv-maxrregcount="));
  CHECK(columns.has_barrier);

  const std::string comments = "// Build options for NVIDIA: -Dx\n/* barrier(0);\n#include <a> */";
  const KernelCode quiet = code_of({.shape = {4}, .load_callback = Callback{"f", comments}}, "cpu");
  CHECK(quiet.nvidia_options.empty());
  CHECK_FALSE(quiet.has_barrier);
  CHECK_FALSE(quiet.includes_files);
  for (const char* directive : {"#include <a>", "  # /* b */ include \"a\"", "#inc\\\r\nlude <a>"})
    CHECK(code_of({.shape = {4}, .load_callback = Callback{"f", directive}}, "cpu").includes_files);
}

TEST_CASE("Only the kernel whose callback has a barrier runs in groups of one") {
  const auto steps_with = [](const char* source) {
    return outline({.shape = {1 << 16}, .batch = 8, .store_callback = Callback{"put", source, 64}},
                   {.profile = "gpu"})
        .steps;
  };
  const std::vector<StepOutline> steps = steps_with(GENERATE("barrier (0);", "#include <put.h>"));
  CHECK(steps.front().group_size > 1);
  CHECK(steps.back().group_size == 1);
  CHECK(steps_with("// barrier(0);\n\"barrier\"; my_barrier;").back().group_size > 1);
}

TEST_CASE("The pieces of a batch share their steps") {
  const Transform transform{.shape = {100003}, .batch = 2001};
  Options options{.max_scratch_bytes = 4 << 20, .profile = "hopper", .fold_pieces = true};
  const Outline folded = outline(transform, options);
  options.fold_pieces = false;
  const Outline whole = outline(transform, options);
  std::size_t launches = 0;
  for (const StepOutline& step : folded.steps) launches += step.repeats;
  CHECK(folded.steps.size() <= 6);
  CHECK(launches >= 2000);
  CHECK(whole.steps.size() == launches);
  CHECK(whole.steps.back().source == folded.steps.back().source);
  const bool is_same = to_json(folded) == to_json(whole);
  CHECK(is_same);
}

TEST_CASE("The JSON holds every field but the source") {
  const Outline plan{.device = "a \"quoted\"\n\xff name",
                     .schedule = Schedule::lanes,
                     .split_threshold = 1,
                     .input_bytes = 2,
                     .output_bytes = 3,
                     .scratch_bytes = std::size_t{1} << 40,
                     .table_bytes = 5,
                     .steps = {{.kernel = "k",
                                .summary = "s",
                                .lengths = {6, 7},
                                .radices = {{3, 2}, {7}},
                                .reads = "input",
                                .writes = "scratch",
                                .transforms_per_group = 8,
                                .group_size = 9,
                                .groups = 10,
                                .local_bytes = 11,
                                .source = "text"}}};
  CHECK(nlohmann::json::parse(to_json(plan)).dump() == nlohmann::json::parse(R"({
    "device": "a \"quoted\"\n\ufffd name", "schedule": "lanes", "split_threshold": 1,
    "input_bytes": 2, "output_bytes": 3, "scratch_bytes": 1099511627776, "table_bytes": 5,
    "input_shape": [], "output_shape": [], "spectrum_bytes": 0, "filter_steps": [],
    "steps": [{"kernel": "k", "summary": "s", "lengths": [6, 7], "radices": [[3, 2], [7]],
               "reads": "input", "writes": "scratch", "transforms_per_group": 8, "group_size": 9,
               "groups": 10, "local_bytes": 11, "shares_launch": false}]})")
                                                           .dump());
}

}  // namespace fftsmith::test
