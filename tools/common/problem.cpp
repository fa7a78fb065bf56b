#include "tools/common/problem.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>
#include <stdexcept>

#include "fftsmith/operands.hpp"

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

bool is_real(Kind kind) { return kind == Kind::real || is_half_complex(kind); }

std::string format_axes(const Transform& transform) {
  return is_conversion(transform) ? "none" : fmt::to_string(fmt::join(axes_of(transform), ","));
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
  line.option(!layout.shape.empty(), side + "-shape", format_shape(layout.shape));
  if (layout.type) line.option(true, side + "-type", name_of(*layout.type, scalar_names));
  line.option(layout.scale != 1, side + "-scale", layout.scale);
  line.option(layout.bias != 0, side + "-bias", layout.bias);
  line.option(!layout.shifted.empty(), side + "-shifted",
              fmt::to_string(fmt::join(layout.shifted, ",")));
  line.option(!layout.modes.empty(), side + "-modes", format_shape(layout.modes));
}

void add_filter(Arguments& line, const Filter& filter) {
  line.option(true, "filter", format_shape(filter.shape));
  line.option(filter.mode != ConvolutionMode::full, "mode", name_of(filter.mode, mode_names));
  line.flag(filter.correlate, "correlate");
  line.flag(filter.real_spectrum, "real-spectrum");
  add_layout(line, "filter", filter.layout);
}

void add_stft(Arguments& line, const Stft& stft) {
  line.option(true, "stft", stft.length);
  line.option(true, "hop", stft.hop);
  line.option(stft.center != Center::reflect, "center", name_of(stft.center, center_names));
  line.option("frames", stft.frames);
  line.flag(!stft.normalize, "no-normalize");
}

std::string format_axis_kinds(const Transform& transform) {
  std::vector<std::string_view> names(transform.axis_kinds.size());
  std::ranges::transform(transform.axis_kinds, names.begin(),
                         [](Kind kind) { return name_of(kind, axis_kind_names); });
  return fmt::to_string(fmt::join(names, ","));
}

std::string format_windows(const Transform& transform) {
  std::vector<std::string_view> names(transform.windows.size());
  std::ranges::transform(transform.windows, names.begin(), [](const std::vector<double>& weights) {
    const auto* const known = std::ranges::find_if(window_names, [&](const auto& named) {
      return window(named.second, weights.size()) == weights;
    });
    return known != window_names.end() ? known->first : "unnamed";
  });
  return fmt::to_string(fmt::join(names, ","));
}

std::vector<std::size_t> shifted_axes(const Transform& transform, const Request::Shift& shift,
                                      bool is_output) {
  const bool is_spectrum = transform.stft && is_output != transform.stft->inverse;
  if (shift.axes) {
    return resolve_axes(is_output ? "--output-shifted" : "--input-shifted", shift.axes,
                        transform.shape.size() + (is_spectrum ? 1 : 0));
  }
  std::vector<std::size_t> axes = shift.is_asked ? axes_of(transform) : Shape{};
  if (shift.is_asked && axes.empty())
    throw std::invalid_argument("a shift is along transformed axes, and there are none");
  if (transform.kind == (is_output ? Kind::real_to_complex : Kind::complex_to_real))
    std::erase(axes, halved_axis(transform));
  if (is_spectrum && !axes.empty()) ++axes.front();
  return axes;
}

void add_options(Arguments& line, const Options& options) {
  line.option(options.schedule != Schedule::automatic, "schedule",
              name_of(options.schedule, schedule_names));
  line.option(!options.profile.empty(), "profile", options.profile);
  line.option("max-scratch", options.max_scratch_bytes);
  line.option("split-threshold", options.split_threshold);
  line.option("max-local", options.max_local_bytes);
  line.option("max-group-size", options.max_group_size);
  line.flag(!options.share_launches, "separate-launches");
  line.flag(!options.default_tuning, "no-default-tuning");
  const bool has_budget = options.budget_seconds != Options{}.budget_seconds;
  line.option(options.effort != Effort::estimate || has_budget, "effort",
              name_of(options.effort, effort_names));
  line.option(has_budget, "budget", options.budget_seconds);
}

std::string describe_operation(const Problem& problem) {
  const Transform& transform = problem.transform;
  const std::string family = family_of(transform.kind);
  if (const auto& filter = transform.filter) {
    return fmt::format("{} {} {}", name_of(filter->mode, mode_names), family,
                       filter->correlate ? "correlation" : "convolution");
  }
  if (is_conversion(transform)) return fmt::format("{} conversion", family);
  if (transform.stft) {
    return fmt::format("{} {} STFT, by frames of {} at a hop of {},",
                       name_of(problem.direction(), direction_names), family,
                       transform.stft->length, transform.stft->hop);
  }
  return fmt::format("{} {}{}", name_of(problem.direction(), direction_names), family,
                     is_real_to_real(transform.kind) ? "" : " transform");
}

/// ", from int16 of 100", or nothing for a side of the default type and shape.
std::string describe_side(std::string_view preposition, const Layout& side) {
  std::vector<std::string> facts;
  if (side.type) facts.emplace_back(name_of(*side.type, scalar_names));
  if (!side.shape.empty()) facts.push_back(format_shape(side.shape));
  if (!side.modes.empty()) facts.push_back(format_shape(side.modes) + " modes");
  return facts.empty() ? "" : fmt::format(", {} {}", preposition, fmt::join(facts, " of "));
}

}  // namespace

bool is_plain(const Layout& layout, Precision precision) {
  const Scalar own = scalar_of(precision);
  return layout.type.value_or(own) == own && layout.scale == 1 && layout.bias == 0 &&
         layout.shape.empty() && layout.strides.empty() && !layout.batch_stride && !layout.planar;
}

Kind kind_along(const Transform& transform, std::size_t axis) {
  const Shape axes = axes_of(transform);
  const auto place = static_cast<std::size_t>(std::ranges::find(axes, axis) - axes.begin());
  if (place < transform.axis_kinds.size() && place < axes.size())
    return transform.axis_kinds[place];
  return place < axes.size() && is_real_to_real(transform.kind) ? transform.kind : Kind::complex;
}

std::size_t halved_axis(const Transform& transform) {
  std::size_t last = transform.shape.size();
  for (const std::size_t axis : axes_of(transform)) {
    if (kind_along(transform, axis) == Kind::complex) last = axis;
  }
  return last;
}

bool has_spectral_features(const Transform& transform) {
  const auto is_moved = [](const Layout& side) {
    return !side.shifted.empty() || !side.modes.empty();
  };
  return !transform.axis_kinds.empty() || is_moved(transform.input) || is_moved(transform.output) ||
         !transform.windows.empty() || transform.quantity != Quantity::value || transform.stft ||
         (transform.filter && transform.filter->mode == ConvolutionMode::spectral);
}

bool is_plain(const Transform& transform) {
  return !has_spectral_features(transform) && !is_conversion(transform) && !transform.filter &&
         is_plain(transform.input, transform.precision) &&
         is_plain(transform.output, transform.precision);
}

std::string family_of(Kind kind) {
  if (kind == Kind::complex) return "complex";
  if (is_real(kind)) return "real";
  const std::string_view dct = name_of(kind, dct_names);
  return dct.empty() ? fmt::format("DST-{}", name_of(kind, dst_names)) : fmt::format("DCT-{}", dct);
}

std::vector<std::size_t> resolve_axes(std::string_view flag,
                                      const std::optional<std::vector<std::ptrdiff_t>>& axes,
                                      std::size_t rank) {
  std::vector<std::size_t> resolved(axes ? 0 : rank);
  std::iota(resolved.begin(), resolved.end(), 0);
  const auto end = static_cast<std::ptrdiff_t>(rank);
  for (const std::ptrdiff_t axis : axes.value_or(std::vector<std::ptrdiff_t>{})) {
    if (axis < -end || axis >= end) {
      throw std::invalid_argument(
          fmt::format("{}: there is no axis {} in a shape of rank {}", flag, axis, rank));
    }
    const auto index = static_cast<std::size_t>(axis < 0 ? axis + end : axis);
    if (std::ranges::count(resolved, index) != 0) {
      throw std::invalid_argument(fmt::format("{}: axis {} is given twice", flag, index));
    }
    resolved.push_back(index);
  }
  return resolved;
}

std::vector<std::vector<double>> windows_of(const Transform& transform,
                                            std::vector<WindowKind> kinds) {
  const Shape axes = axes_of(transform);
  if (kinds.size() == 1) kinds = std::vector(axes.size(), kinds.front());
  if (kinds.size() != axes.size() || axes.empty()) {
    throw std::invalid_argument(fmt::format(
        "--window: there are {} transformed axes; give one window, or one for each", axes.size()));
  }
  const Shape lengths = transform.stft ? Shape{} : operands(transform).input.shape;
  std::vector<std::vector<double>> windows(axes.size());
  for (std::size_t i = 0; i < axes.size(); ++i) {
    if (kinds[i] != WindowKind::rectangular)
      windows[i] = window(kinds[i], transform.stft ? transform.stft->length : lengths[axes[i]]);
  }
  return windows;
}

Problem Request::for_shape(Shape shape) const {
  Problem result = problem;
  Transform& transform = result.transform;
  const bool forward = result.direction() == Direction::forward;
  if (stft.length > 0) {
    transform.stft = stft;
    transform.stft->inverse = !forward;
    transform.axes = {shape.size() - 1};
  }
  if (axes) transform.axes = axes_for_rank(shape.size());
  if (!filter.shape.empty()) transform.filter = filter;
  if (real) transform.kind = forward ? Kind::real_to_complex : Kind::complex_to_real;
  transform.shape = std::move(shape);
  if (real && (transform.filter || halved_axis(transform) == transform.shape.size()))
    transform.kind = Kind::real;
  transform.precision = precision.value_or(transform.precision);
  (forward ? transform.forward_scale : transform.inverse_scale) = scale;
  transform.input.shifted = shifted_axes(transform, input_shift, false);
  transform.output.shifted = shifted_axes(transform, output_shift, true);
  if (!windows.empty()) transform.windows = windows_of(transform, windows);
  result.options.only_direction = result.direction();
  return result;
}

std::string to_arguments(const Problem& problem) {
  const Transform& transform = problem.transform;
  const bool inverse = problem.direction() == Direction::inverse;
  const double scale = inverse ? transform.inverse_scale : transform.forward_scale;
  Arguments line(format_shape(transform.shape));
  add_kind(line, transform.kind);
  line.flag(inverse, "inverse");
  line.option(transform.precision != Precision::float32, "precision",
              name_of(transform.precision, precision_names));
  line.option(transform.axes != Axes(), "axes", format_axes(transform));
  line.option(transform.norm != Norm::backward, "norm", name_of(transform.norm, norm_names));
  line.option(scale != 1, "scale", scale);
  line.option(transform.batch != 1, "batch", transform.batch);
  line.flag(transform.placement == Placement::in_place, "in-place");
  line.flag(transform.may_overwrite_input, "overwrite-input");
  add_layout(line, "input", transform.input);
  add_layout(line, "output", transform.output);
  if (transform.filter) add_filter(line, *transform.filter);
  if (transform.stft) add_stft(line, *transform.stft);
  line.option(!transform.axis_kinds.empty(), "axis-kinds", format_axis_kinds(transform));
  line.option(!transform.windows.empty(), "window", format_windows(transform));
  line.option(transform.quantity != Quantity::value, "quantity",
              name_of(transform.quantity, quantity_names));
  add_options(line, problem.options);
  return line.text();
}

std::string describe(const Problem& problem) {
  const Transform& transform = problem.transform;
  std::string text =
      fmt::format("{} of {}", describe_operation(problem), format_shape(transform.shape));
  if (transform.filter) text += " with " + format_shape(transform.filter->shape);
  if (transform.axes != Axes() && !is_conversion(transform))
    text += " over axes " + format_axes(transform);
  if (!transform.axis_kinds.empty()) text += " as " + format_axis_kinds(transform);
  if (transform.quantity != Quantity::value)
    text += fmt::format(", its {}", name_of(transform.quantity, quantity_names));
  text += describe_side("from", transform.input) + describe_side("to", transform.output);
  text += fmt::format(", {} precision", name_of(transform.precision, precision_names));
  if (transform.batch != 1) text += fmt::format(", batch {}", transform.batch);
  if (transform.placement == Placement::in_place) text += ", in place";
  return text;
}

}  // namespace fftsmith::tools
