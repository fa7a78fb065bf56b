#include "tools/common/problem.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <stdexcept>

namespace fftsmith::tools {
namespace {

/// A command line under construction.
class Arguments {
 public:
  explicit Arguments(std::string first) : text_(std::move(first)) {}

  void flag(bool present, std::string_view name) {
    if (present) text_ += fmt::format(" --{}", name);
  }
  template <class Value>
  void option(bool present, std::string_view name, const Value& value) {
    if (present) text_ += fmt::format(" --{} {}", name, value);
  }
  template <class Value>
  void option(std::string_view name, const std::optional<Value>& value) {
    if (value) option(true, name, *value);
  }
  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  std::string text_;
};

bool is_real(Kind kind) { return kind == Kind::real_to_complex || kind == Kind::complex_to_real; }

std::string format_axes(const std::vector<std::size_t>& axes) {
  return axes.empty() ? "none" : fmt::to_string(fmt::join(axes, ","));
}

void add_kind(Arguments& line, Kind kind) {
  const std::string_view dct = name_of(kind, dct_names);
  const std::string_view dst = name_of(kind, dst_names);
  line.flag(is_real(kind), "real");
  line.option(!dct.empty(), "dct", dct);
  line.option(!dst.empty(), "dst", dst);
}

void add_layout(Arguments& line, const std::string& side, const Layout& layout) {
  line.option(!layout.strides.empty(), side + "-strides",
              fmt::to_string(fmt::join(layout.strides, ",")));
  line.option(side + "-batch-stride", layout.batch_stride);
  line.flag(layout.planar, side + "-planar");
}

void add_options(Arguments& line, const Options& options) {
  line.option(options.schedule != Schedule::automatic, "schedule",
              name_of(options.schedule, schedule_names));
  line.option(!options.profile.empty(), "profile", options.profile);
  line.option("max-scratch", options.max_scratch_bytes);
  line.option("split-threshold", options.split_threshold);
  line.option("max-local", options.max_local_bytes);
  line.option("max-group-size", options.max_group_size);
}

std::string describe(Kind kind) {
  if (kind == Kind::complex) return "complex transform";
  if (is_real(kind)) return "real transform";
  const std::string_view dct = name_of(kind, dct_names);
  return dct.empty() ? fmt::format("DST-{}", name_of(kind, dst_names)) : fmt::format("DCT-{}", dct);
}

}  // namespace

std::vector<std::size_t> Request::axes_for_rank(std::size_t rank) const {
  std::vector<std::size_t> resolved(axes ? 0 : rank);
  std::iota(resolved.begin(), resolved.end(), 0);
  const auto end = static_cast<std::ptrdiff_t>(rank);
  for (const std::ptrdiff_t axis : axes.value_or(std::vector<std::ptrdiff_t>{})) {
    if (axis < -end || axis >= end) {
      throw std::invalid_argument(
          fmt::format("--axes: there is no axis {} in a shape of rank {}", axis, rank));
    }
    const auto index = static_cast<std::size_t>(axis < 0 ? axis + end : axis);
    if (std::ranges::count(resolved, index) != 0) {
      throw std::invalid_argument(fmt::format("--axes: axis {} is given twice", index));
    }
    resolved.push_back(index);
  }
  return resolved;
}

Problem Request::for_shape(Shape shape) const {
  Problem result = problem;
  Transform& transform = result.transform;
  const bool forward = result.direction == Direction::forward;
  if (axes) transform.axes = axes_for_rank(shape.size());
  if (real) transform.kind = forward ? Kind::real_to_complex : Kind::complex_to_real;
  transform.shape = std::move(shape);
  transform.precision = precision.value_or(transform.precision);
  (forward ? transform.forward_scale : transform.inverse_scale) = scale;
  result.options.only_direction = result.direction;
  return result;
}

std::string to_arguments(const Problem& problem) {
  const Transform& transform = problem.transform;
  const bool inverse = problem.direction == Direction::inverse;
  const double scale = inverse ? transform.inverse_scale : transform.forward_scale;
  Arguments line(format_shape(transform.shape));
  add_kind(line, transform.kind);
  line.flag(inverse, "inverse");
  line.option(transform.precision != Precision::float32, "precision",
              name_of(transform.precision, precision_names));
  if (transform.axes) line.option(true, "axes", format_axes(*transform.axes));
  line.option(transform.norm != Norm::backward, "norm", name_of(transform.norm, norm_names));
  line.option(scale != 1, "scale", scale);
  line.option(transform.batch != 1, "batch", transform.batch);
  line.flag(transform.placement == Placement::in_place, "in-place");
  line.flag(transform.may_overwrite_input, "overwrite-input");
  add_layout(line, "input", transform.input);
  add_layout(line, "output", transform.output);
  add_options(line, problem.options);
  return line.text();
}

std::string describe(const Problem& problem) {
  const Transform& transform = problem.transform;
  std::string text =
      fmt::format("{} {} of {}", problem.direction == Direction::forward ? "forward" : "inverse",
                  describe(transform.kind), format_shape(transform.shape));
  if (transform.axes) text += fmt::format(" over axes {}", format_axes(*transform.axes));
  text += fmt::format(", {} precision", name_of(transform.precision, precision_names));
  if (transform.batch != 1) text += fmt::format(", batch {}", transform.batch);
  if (transform.placement == Placement::in_place) text += ", in place";
  return text;
}

}  // namespace fftsmith::tools
