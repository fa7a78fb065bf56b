#include "generator/emit/summary.hpp"

#include <algorithm>

#include "generator/model/format.hpp"
#include "generator/model/mirror.hpp"

namespace fftsmith {

bool is_copy(const Problem& problem) {
  const auto rotates = [](const AxisLink& one) {
    return std::holds_alternative<link::Rotate>(one.link);
  };
  return product(lengths_of(problem.axes)) == 1 && !problem.filter &&
         std::ranges::none_of(problem.out.links, rotates);
}

std::string summary_of(const Problem& problem, const std::vector<Int>& rader_radices) {
  const std::string lengths = fmt::to_string(fmt::join(lengths_of(problem.axes), " x "));
  const char* precision = problem.precision == Precision::float32 ? "single" : "double";
  if (is_copy(problem)) {
    const bool adds = std::ranges::any_of(problem.in.links, [](const AxisLink& one) {
      return std::holds_alternative<link::Overlap>(one.link);
    });
    return format("{} in {} precision.", adds ? "Overlaps and adds frames" : "Copies values",
                  precision);
  }

  const char* what = "Complex transform";
  if (problem.real)
    what = loaded(problem).is_halved() ? "Complex-to-real transform" : "Real-to-complex transform";
  if (problem.filter) what = problem.real ? "Real convolution" : "Complex convolution";
  if (problem.filter && problem.filter->chirp) what = "Bluestein convolution";
  std::string summary = format("{}s of length {} in {} precision", what, lengths, precision);
  if (!rader_radices.empty())
    summary += format(", by Rader's algorithm over {}", fmt::join(rader_radices, " x "));
  if (problem.resolved > 1)
    summary +=
        format(", with the twiddles of length {}", problem.resolved * problem.axes.front().length);
  return summary + ".";
}

}  // namespace fftsmith
