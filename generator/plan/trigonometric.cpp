#include <algorithm>

#include "generator/model/axis_links.hpp"
#include "generator/plan/division.hpp"
#include "generator/plan/strategies.hpp"

namespace fftsmith {
namespace {

/// Makhoul's algorithm: reorder, take a real DFT of the same length, turn by a quarter sample.
/// Mirrored, it is type III. The sine transform negates odd samples and reverses the result.
Problem type_2(Problem problem, bool sine) {
  const Int n = problem.axes.front().length;
  if (sine) {
    link_in(problem, link::Alternate{});
    link_out(problem, link::Reverse{n});
  }
  if (problem.is_orthogonal)
    link_out(problem, link::Weight{0, problem.mirrored ? root_two : 1 / root_two});
  link_in(problem, link::EvenOdd{n});
  link_out(problem, link::HalfComplex{n});
  link_out(problem, link::Rotate{n / 2 + 1, 1, 0, 4 * n});
  if (!problem.mirrored) link_out(problem, link::Scale{{.factor = 2}, {.factor = 2}});
  problem.real = true;
  return problem;
}

/// Type IV is a complex DFT between two rotations, of half the length if that is even.
Problem type_4(Problem problem, bool sine) {
  const Int n = problem.axes.front().length;
  if (sine) {
    link_in(problem, link::Reverse{n});
    link_out(problem, link::Alternate{});
  }
  if (n % 2 == 0) {
    link_in(problem, link::Pair{n});
    link_in(problem, link::Rotate{n / 2, 4, 1, 8 * n});
    link_out(problem, link::Pair{n});
    link_out(problem, link::Rotate{n / 2, 1, 0, 2 * n});
    problem.axes.front().length = n / 2;
  } else {
    link_in(problem, link::Alternate{});
    link_in(problem, link::EvenOdd{n});
    link_in(problem, link::Rotate{n, 1, 0, 2 * n});
    link_out(problem, link::Rotate{n, 2, 1, 8 * n});
  }
  link_out(problem, link::Scale{{.factor = 2}, {.factor = 2}});
  return problem;
}

Problem as_dft(Problem problem) {
  const Kind kind = problem.axes.front().kind;
  // Type I has no shorter way than the real DFT of its continuation.
  const bool continues = kind == Kind::dct1 || kind == Kind::dst1;
  if (!continues) problem.axes.front().kind = Kind::complex;
  problem = with_axes_linked(std::move(problem));
  if (kind == Kind::dct2 || kind == Kind::dst2) return type_2(problem, is_sine(kind));
  if (kind == Kind::dct3 || kind == Kind::dst3) return type_2(mirror(problem), is_sine(kind));
  if (!continues) return type_4(problem, is_sine(kind));
  problem.real = true;
  return problem;
}

}  // namespace

Attempt trigonometric(Planner& planner, const Problem& problem) {
  // Type I reads its input twice, so a load callback gets a copy of its own.
  const Kind leading = problem.axes.front().kind;
  const bool copies_first =
      problem.in.callback != nullptr && (leading == Kind::dct1 || leading == Kind::dst1);
  if (problem.axes.size() == 1 && !copies_first) return planner.solve(as_dft(problem));

  const auto divided = [&](std::size_t count) {
    const auto [first, rest] =
        divide_axes(problem, count, intermediate_for_reals(problem, count), Format::real);
    Attempt start = count == 0   ? planner.solve(first)
                    : count == 1 ? planner.solve(as_dft(first))
                                 : fused(planner, first, Format::real, as_dft);
    if (!start) return start;
    return joined(std::move(start), trigonometric(planner, rest));
  };
  if (copies_first) return divided(0);
  Attempt best = divided(1);
  keep_better(best, fused(planner, problem, Format::real, as_dft));
  if (problem.axes.size() == most_axes_in_a_kernel) keep_better(best, divided(2));
  return best;
}

}  // namespace fftsmith
