#include <algorithm>

#include "generator/plan/division.hpp"
#include "generator/plan/strategies.hpp"

namespace fftsmith {
namespace {

constexpr Exact root_two{0x1.6a09e667f3bcdp+0, -0x1.bdd3413b26456p-54};

/// Type I is the real DFT of the even or odd continuation.
Problem type_1(Problem problem, bool sine, bool orthogonal) {
  const Int n = problem.axes.front().length;
  if (orthogonal && !sine) {
    for (const Int edge : {Int{0}, n - 1}) {
      link_in(problem, link::Weight{edge, root_two});
      link_out(problem, link::Weight{edge, 1 / root_two});
    }
  }
  link_in(problem, link::Extend{n, sine});
  if (sine) {
    link_out(problem, link::SineBins{n});
  } else {
    link_out(problem, link::Pad{n});
  }
  problem.axes.front().length = 2 * (sine ? n + 1 : n - 1);
  problem.real = true;
  return problem;
}

/// Makhoul's algorithm: reorder, take a real DFT of the same length, turn by a quarter sample.
/// Mirrored, it is type III. The sine transform negates odd samples and reverses the result.
Problem type_2(Problem problem, bool sine, bool orthogonal) {
  const Int n = problem.axes.front().length;
  if (sine) {
    link_in(problem, link::Alternate{});
    link_out(problem, link::Reverse{n});
  }
  if (orthogonal) link_out(problem, link::Weight{0, problem.mirrored ? root_two : 1 / root_two});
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

Problem as_dft(const Problem& problem, Kind kind, bool orthogonal) {
  const bool sine = kind >= Kind::dst1;
  if (kind == Kind::dct1 || kind == Kind::dst1) return type_1(problem, sine, orthogonal);
  if (kind == Kind::dct2 || kind == Kind::dst2) return type_2(problem, sine, orthogonal);
  if (kind == Kind::dct3 || kind == Kind::dst3) return type_2(mirror(problem), sine, orthogonal);
  return type_4(problem, sine);
}

}  // namespace

Attempt trigonometric(Planner& planner, const Problem& problem, Kind kind, bool orthogonal) {
  // Type I reads its input twice, so a load callback gets a copy of its own.
  const bool copies_first =
      problem.in.callback != nullptr && (kind == Kind::dct1 || kind == Kind::dst1);
  const auto dft_of = [&](Problem one_axis) {
    return as_dft(with_windows_linked(std::move(one_axis)), kind, orthogonal);
  };
  if (problem.axes.size() == 1 && !copies_first) return planner.solve(dft_of(problem));

  const auto divided = [&](std::size_t count) {
    const bool out_is_usable = problem.out.callback == nullptr && !problem.out.encoding &&
                               lines_are_independent(problem) && fits_out(problem, count) &&
                               !(copies_first && problem.in.shares_memory_with(problem.out));
    const bool in_is_usable =
        problem.in.buffer == Buffer::scratch && fits_in(problem, std::max<std::size_t>(count, 1));
    const Intermediate where = out_is_usable  ? Intermediate::at_out
                               : in_is_usable ? Intermediate::at_in
                                              : Intermediate::in_scratch;
    const auto [first, rest] = divide_axes(problem, count, where, Format::real);
    Attempt start = count == 0   ? planner.solve(first)
                    : count == 1 ? planner.solve(dft_of(first))
                                 : fused(planner, first, Format::real, dft_of);
    if (!start) return start;
    return joined(std::move(start), trigonometric(planner, rest, kind, orthogonal));
  };
  if (copies_first) return divided(0);
  Attempt best = divided(1);
  keep_better(best, fused(planner, problem, Format::real, dft_of));
  if (problem.axes.size() == most_axes_in_a_kernel) keep_better(best, divided(2));
  return best;
}

}  // namespace fftsmith
