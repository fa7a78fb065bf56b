#include <fstream>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "library.hpp"

namespace fftsmith::clfft {
namespace {

std::vector<const Outline*> outlines(const Plan& plan) {
  if (plan.transform().kind != Kind::complex) return {&plan.outline()};
  return {&plan.outline(Direction::forward), &plan.outline(Direction::inverse)};
}

void write_program(const StepOutline& step, clfftPlanHandle number) {
  const std::string kind = step.lengths.empty() ? "Transpose" : "Stockham";
  std::ofstream file("clfft.kernel." + kind + std::to_string(number) + ".cl");
  file << step.source << std::flush;
  require(file.good(), CLFFT_FILE_CREATE_FAILURE);
}

}  // namespace

void Library::dump_programs(const Plan& plan, clfftPlanHandle handle) {
  std::set<std::string_view> seen;
  for (const Outline* outline : outlines(plan)) {
    for (const StepOutline& step : outline->steps) {
      if (!seen.insert(step.source).second) continue;
      write_program(step, seen.size() == 1 ? handle : fresh_number());
    }
  }
}

}  // namespace fftsmith::clfft
