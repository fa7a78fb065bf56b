#include "tools/command/files/array_job.hpp"

#include <fmt/format.h>

#include <stdexcept>
#include <vector>

namespace fftsmith::tools {
namespace {

using Axes = std::vector<std::size_t>;

void check_batch(const Shape& shape, std::size_t batch) {
  if (shape.size() > 1 && shape.front() == batch) return;
  throw std::invalid_argument(fmt::format(
      "--batch {0} needs an array of shape ({0}, ...), not ({1})", batch, fmt::join(shape, ", ")));
}

/// The axes of the array that are transformed.
Axes transformed_axes(const ArrayRequest& asked, const Shape& shape) {
  if (shape.empty()) throw std::invalid_argument("the array is 0-d: it has no axis to transform");
  if (asked.batched) check_batch(shape, asked.request.problem.transform.batch);
  const std::size_t first = asked.batched ? 1 : 0;
  Axes axes = asked.request.axes_for_rank(shape.size() - first);
  for (std::size_t& axis : axes) {
    axis += first;
    if (shape[axis] == 0) {
      throw std::invalid_argument(fmt::format("the array is empty: axis {} has length 0", axis));
    }
  }
  if (asked.request.real && axes.empty()) throw std::invalid_argument("--real needs an axis");
  return axes;
}

/// The length of the real data behind a half spectrum: even, unless the user knows better.
std::size_t real_length(std::size_t half, std::optional<std::size_t> given) {
  const std::size_t even = 2 * (half - 1);
  if (!given && half > 1) return even;
  if (given && *given / 2 + 1 == half) return *given;
  if (half == 1) throw std::invalid_argument("a half spectrum of one value needs --length 1");
  throw std::invalid_argument(
      fmt::format("--length {} does not suit a half spectrum of {} values; give {} or {}", *given,
                  half, even, even + 1));
}

/// Makes one side the real data, with this length on the halved axis, and the other its spectrum.
void halve(Transform& transform, std::size_t length, ArrayLayout& real, ArrayLayout& spectrum) {
  const std::size_t axis = transform.axes->back();
  const std::size_t half = length / 2 + 1;
  real.type = element_type(transform.precision, false);
  transform.shape[axis] = real.shape[axis] = length;
  real.padded_shape[axis] = transform.placement == Placement::in_place ? 2 * half : length;
  spectrum.shape[axis] = spectrum.padded_shape[axis] = half;
}

}  // namespace

ArrayJob make_array_job(const ArrayRequest& asked, const ElementType& type, const Shape& shape) {
  const Axes axes = transformed_axes(asked, shape);
  const Precision precision = asked.request.precision.value_or(type.precision);
  const ArrayLayout complex{element_type(precision, true), shape};
  ArrayJob job{asked.request.for_shape(shape), complex, complex};
  Transform& transform = job.problem.transform;
  transform.axes = axes;
  transform.batch = 1;  // A batch is one more looped axis.
  transform.precision = precision;
  transform.may_overwrite_input = true;

  if (transform.kind == Kind::real_to_complex) {
    if (type.is_complex()) {
      throw std::invalid_argument(fmt::format(
          "--real needs real data, not {}; to invert a half spectrum add --inverse", type.name));
    }
    halve(transform, shape[axes.back()], job.input, job.output);
  } else if (transform.kind == Kind::complex_to_real) {
    halve(transform, real_length(shape[axes.back()], asked.real_length), job.output, job.input);
  } else if (transform.kind != Kind::complex) {
    // As in SciPy, the real and imaginary parts are transformed apart: a last, looped axis.
    if (type.is_complex()) transform.shape.push_back(2);
    job.input.type = job.output.type = element_type(precision, type.is_complex());
  }
  return job;
}

}  // namespace fftsmith::tools
