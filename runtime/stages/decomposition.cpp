#include "runtime/stages/decomposition.hpp"

#include <cstdlib>
#include <utility>

namespace fftsmith::stages {
namespace {

Form form_of(Shape shape, const Operand& elements) {
  return {std::move(shape), elements.type, elements.complex, elements.element_bytes};
}

Operand elements_between(const Transform& whole, const Operands& sides,
                         std::optional<Scalar> type) {
  return operands({.shape = {1},
                   .kind = sides.input.complex || whole.kind == Kind::real_to_complex
                               ? Kind::complex
                               : Kind::dct2,
                   .precision = whole.precision,
                   .input = {.type = type}})
      .input;
}

}  // namespace

Decomposition::Decomposition(const Transform& whole, std::optional<Scalar> between)
    : whole_(whole), sides_(operands(whole)), between_(elements_between(whole, sides_, between)) {
  const std::size_t batch = whole.batch;
  dimensions_.push_back({batch,
                         {batch, batch, sides_.input.batch_stride},
                         {batch, batch, sides_.output.batch_stride}});
  const Dims axes = whole.axes.of_rank(whole.shape.size());
  for (std::size_t axis = 0; axis < whole.shape.size(); ++axis) {
    const std::size_t length = whole.shape[axis];
    const auto end_of = [&](const Operand& side, const Layout& layout) {
      // Along a looped axis, a longer input is cropped.
      return End{contains(axes, axis) ? side.shape[axis] : length,
                 layout.modes.empty() ? length : layout.modes[axis], side.strides[axis],
                 contains(layout.shifted, axis)};
    };
    dimensions_.push_back(
        {length, end_of(sides_.input, whole.input), end_of(sides_.output, whole.output)});
  }
  for (std::size_t i = 0; i < axes.size(); ++i) {
    Dimension& dimension = dimensions_[axes_.emplace_back(axes[i] + 1)];
    if (!whole.axis_kinds.empty()) dimension.kind = whole.axis_kinds[i];
    if (!whole.windows.empty()) dimension.window = whole.windows[i];
  }
}

std::optional<std::size_t> Decomposition::halved() const {
  if (whole_.kind != Kind::real_to_complex && !is_mirrored()) return std::nullopt;
  return *std::find_if(axes_.rbegin(), axes_.rend(),
                       [&](std::size_t dim) { return dimensions_[dim].kind == Kind::complex; });
}

bool Decomposition::can_split(std::size_t dim) const {
  const Dimension& axis = dimensions_[dim];
  const bool is_halved = dim == halved();
  const auto is_plain = [&](const End& end, const Operand& side) {
    const bool is_half = is_halved && side.complex;
    return !end.is_shifted && end.modes == axis.length &&
           end.length == (is_half ? axis.length / 2 + 1 : axis.length) &&
           (!is_half || (side.type == between_.type && end.stride != 0));
  };
  // The mirror image of a term would lie elsewhere along the other axes too.
  if (is_halved && (axes_.size() > 1 || whole_.quantity != Quantity::value)) return false;
  return between_.complex && axis.kind == Kind::complex && axis.window.empty() &&
         is_plain(axis.input, sides_.input) && is_plain(axis.output, sides_.output);
}

bool Decomposition::split_longest_axis() {
  if (axes_.empty()) return false;
  const std::size_t dim =
      std::ranges::max(axes_, {}, [&](std::size_t axis) { return dimensions_[axis].length; });
  const Dimension whole = dimensions_[dim];
  std::size_t n1 = 1;
  for (std::size_t factor = 2; factor * factor <= whole.length; ++factor) {
    if (whole.length % factor == 0) n1 = factor;
  }
  if (n1 == 1 || !can_split(dim)) return false;

  const std::size_t n2 = whole.length / n1;
  Dimension columns{n1, {n1, n1, whole.input.stride}, {n1, n1, whole.output.stride}};
  Dimension rows{n2, {n2, n2, whole.input.stride}, {n2, n2, whole.output.stride}};
  const auto signal = is_mirrored() ? &Dimension::output : &Dimension::input;
  const auto spectrum = is_mirrored() ? &Dimension::input : &Dimension::output;
  (columns.*signal).stride *= static_cast<std::ptrdiff_t>(n2);
  (rows.*spectrum).stride *= static_cast<std::ptrdiff_t>(n1);
  if (dim == halved()) (columns.*spectrum).length = n1 / 2 + 1;

  dimensions_[dim] = rows;
  dimensions_.insert(dimensions_.begin() + static_cast<std::ptrdiff_t>(dim), columns);
  for (std::size_t& axis : axes_) axis += axis > dim ? 1 : 0;
  // The columns come later, so that they are what is halved.
  axes_.insert(std::ranges::find(axes_, dim), dim + 1);
  columns_ = dim;
  return true;
}

std::optional<Split> Decomposition::split() const {
  if (columns_ == 0) return std::nullopt;
  return Split(dimensions_[columns_].length, dimensions_[columns_ + 1].length, whole_.precision);
}

Dims Decomposition::order() const {
  Dims dims = slowest_first(is_mirrored() ? output_strides() : input_strides());
  std::erase_if(dims, [&](std::size_t dim) { return !contains(axes_, dim); });
  std::ranges::reverse(dims);
  std::ranges::stable_partition(dims, [&](std::size_t dim) { return dim == halved(); });
  if (columns_ > 0) {
    const auto columns = std::ranges::find(dims, columns_);
    const auto rows = std::ranges::find(dims, columns_ + 1);
    if (rows < columns) std::iter_swap(rows, columns);
  }
  return dims;
}

// NOLINTNEXTLINE(misc-no-recursion): once for each group.
std::vector<std::vector<Dims>> Decomposition::groupings(const Dims& dims, std::size_t count) const {
  if (count == 0) return std::vector<std::vector<Dims>>(dims.empty() ? 1 : 0);
  std::vector<std::vector<Dims>> found;
  for (auto cut = dims.end(); cut != dims.begin(); --cut) {
    const Dims first(dims.begin(), cut);
    if (contains(first, columns_) && contains(first, columns_ + 1)) continue;
    for (std::vector<Dims>& rest : groupings({cut, dims.end()}, count - 1)) {
      rest.insert(rest.begin(), first);
      found.push_back(std::move(rest));
    }
  }
  return found;
}

std::vector<Stage> Decomposition::stages(std::vector<Dims> groups) const {
  if (is_mirrored()) std::ranges::reverse(groups);
  std::vector<Stage> stages;
  Form form = form_of(each(&Dimension::input, &End::length), sides_.input);
  for (const Dims& dims : groups) {
    const bool is_last = &dims == &groups.back();
    Shape shape = form.shape;
    for (const std::size_t dim : dims) shape[dim] = dimensions_[dim].output.length;
    stages.push_back(
        {.dims = dims,
         .input = form,
         .output = form_of(shape, is_last ? sides_.output : between_),
         .is_first = stages.empty(),
         .is_last = is_last,
         .twiddles = columns_ > 0 && contains(dims, columns_ + (is_mirrored() ? 1 : 0))});
    form = stages.back().output;
  }
  return stages;
}

Transform Decomposition::part(const Stage& stage, const Shape& shape, const Dims& dims,
                              const Strides& input, const Strides& output) const {
  const auto layout_of = [&](const Layout& whole, End Dimension::*side, bool is_outer,
                             const Strides& strides) {
    Layout layout{.batch_stride = strides[dims.front()], .type = between_.type};
    if (is_outer) {
      layout.type = whole.type;
      layout.scale = whole.scale;
      layout.bias = whole.bias;
    }
    for (std::size_t axis = 0; axis + 1 < dims.size(); ++axis) {
      const std::size_t dim = dims[axis + 1];
      const End end =
          contains(stage.dims, dim) ? dimensions_[dim].*side : End{shape[dim], shape[dim], 0};
      layout.strides.push_back(strides[dim]);
      whole.modes.empty() ? layout.shape.push_back(end.length) : layout.modes.push_back(end.modes);
      if (end.is_shifted) layout.shifted.push_back(axis);
    }
    return layout;
  };
  const std::optional<std::size_t> half = halved();
  Transform part{.batch = shape[dims.front()],
                 .kind = half && !contains(stage.dims, *half) ? Kind::complex : whole_.kind,
                 .precision = whole_.precision,
                 .norm = whole_.norm,
                 .input = layout_of(whole_.input, &Dimension::input, stage.is_first, input),
                 .output = layout_of(whole_.output, &Dimension::output, stage.is_last, output)};
  if (stage.is_last) {
    part.forward_scale = whole_.forward_scale;
    part.inverse_scale = whole_.inverse_scale;
    part.quantity = whole_.quantity;
  }
  for (const std::size_t dim : std::span(dims).subspan(1))
    part.shape.push_back(contains(stage.dims, dim) ? dimensions_[dim].length : shape[dim]);
  Dims axes;
  for (const std::size_t dim : axes_) {
    if (!contains(stage.dims, dim)) continue;
    axes.push_back(static_cast<std::size_t>(std::ranges::find(dims, dim) - dims.begin() - 1));
    if (!whole_.axis_kinds.empty()) part.axis_kinds.push_back(dimensions_[dim].kind);
    if (!whole_.windows.empty()) part.windows.push_back(dimensions_[dim].window);
  }
  part.axes = axes;
  return part;
}

}  // namespace fftsmith::stages
