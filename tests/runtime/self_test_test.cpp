#include "tests/runtime/fixture.hpp"
#include "tools/common/flags.hpp"
#include "tools/verify/callbacks.hpp"

namespace fftsmith::test {

TEST_CASE("The self-test reaches every template and every way to memory in both schedules") {
  const auto expect_reached = [](const char* profile, std::vector<std::string> marks) {
    std::string sources;
    for (Problem problem : tools::listed_suite("self-test", 1)) {
      problem.options.profile = profile;
      for (const StepOutline& step :
           outline(verify::with_callbacks(problem), problem.options).steps)
        sources += step.source;
    }
    marks.insert(marks.end(), {"convert_chunk(",  "#define WIDTH 1\n",  "#define DEPTH 3\n",
                               "swap_lines(",     "move_tile(",         "fftsmith_load(",
                               "fftsmith_store(", "io->in_imag[at]",    "io->out_imag[at]",
                               "vstore_half",     "tile_put(",          "tile_get(",
                               "Rader",           "load_chirped(",      "twiddle_split(",
                               "io->between[at]", "index_t n1",         "return n < 50 ?",
                               "run_pass(",       "switch (side->type)"});
    for (const std::string& mark : marks) {
      CAPTURE(profile, mark);
      CHECK(sources.find(mark) != std::string::npos);
    }
  };
  expect_reached("gpu",
                 {"#define IN_WIDTH 2\n", "swizzled(", ", from memory", ", to memory", "vload"});
  expect_reached("cpu",
                 {"#define BLOCK_Y 8\n", "#define BLOCK_X 3\n", "next_ticket(", "#define LANES 4\n",
                  "#define LANES 8\n", "read_rows(", "write_rows(", "v = from_pairs(",
                  "vstore8(first_pairs(", "join_lanes(pairs)", "fetch_ahead(io"});
}

}  // namespace fftsmith::test
