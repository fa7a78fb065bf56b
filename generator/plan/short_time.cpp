// The short-time transform: its frames are a loop, whose lines overlap in the signal.

#include <utility>

#include "generator/model/axis_links.hpp"
#include "generator/plan/division.hpp"
#include "generator/plan/strategies.hpp"

namespace fftsmith {
namespace {

Attempt forward(Planner& planner, Problem problem, const Framing& framing) {
  Dim& axis = problem.axes.front();
  Dim& frames = problem.loops.back();
  const Int stride = axis.in.stride;
  problem.in.writable = false;
  frames.in = {stride * framing.hop};
  if (framing.lead > 0) {
    // The window and the DFT's own links go by the place in the frame, which stays apart.
    problem.in.position_strides = {stride, stride};
    axis.in = {.position = 1, .axis = 0};
    frames.in = {.position = framing.hop, .axis = 1};
    problem.in.links.push_back({link::Frames{framing}, 1});
  }
  return planner.solve(problem);
}

/// Each sample gathers its frames from scratch, in one order, and so has the same bits on any run.
Attempt inverse(Planner& planner, const Problem& problem, const Framing& framing, bool normalizes) {
  // Scratch is laid out in the order of the input's strides, and a frame is best kept together.
  Problem ordered = problem;
  ordered.real = false;
  ordered.axes.front().in = {0};
  auto [frames, sum] = divide_axes(ordered, 1, Intermediate::in_scratch,
                                   problem.real ? Format::real : Format::interleaved);
  frames.real = problem.real;
  frames.axes.front().in = problem.axes.front().in;

  const link::Overlap overlap{framing, sum.loops.back().in.stride, normalizes,
                              problem.axes.front().extent.out.weights};
  sum.loops.pop_back();
  sum.axes = {sum.loops.front()};
  sum.loops.erase(sum.loops.begin());
  sum.axes.front().length = framing.samples;
  link_in(sum, overlap);
  if (const Int covered = framing.span() - framing.lead; covered < framing.samples)
    link_in(sum, link::Pad{covered});
  return joined(planner.solve(problem.real ? mirror(frames) : frames),
                planner.solve(as_copy(std::move(sum))));
}

}  // namespace

Attempt short_time(Planner& planner, Problem problem, const Framing& framing, bool normalizes) {
  if (framing.frames == 1) problem.loops.emplace_back();
  return framing.is_inverse ? inverse(planner, problem, framing, normalizes)
                            : forward(planner, std::move(problem), framing);
}

}  // namespace fftsmith
