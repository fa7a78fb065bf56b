#include "settings.hpp"

#include <algorithm>
#include <bit>
#include <span>

#include "status.hpp"

namespace fftsmith::clfft {
namespace {

/// The strides of a side that belong to an axis: the list may be longer.
std::span<const std::size_t> used_strides(const Side& side, const Sizes& lengths) {
  require(side.strides.size() >= lengths.size(), CLFFT_INVALID_PLAN);
  return std::span(side.strides).first(lengths.size());
}

void check_placement(const Settings& settings) {
  const auto input_strides = used_strides(settings.input, settings.lengths);
  const auto output_strides = used_strides(settings.output, settings.lengths);
  if (!settings.in_place()) return;
  if (settings.kind() != Kind::complex) {
    require(!settings.input.planar() && !settings.output.planar(), CLFFT_INVALID_PLAN);
    return;
  }
  require(std::ranges::equal(input_strides, output_strides), CLFFT_INVALID_PLAN);
  require(settings.input.distance == settings.output.distance, CLFFT_INVALID_PLAN);
  require(settings.input.layout == settings.output.layout, CLFFT_INVALID_ARG_VALUE);
}

void remove_unit_axes(Settings& settings) {
  for (auto axis = std::ssize(settings.lengths) - 1; axis >= 0; --axis) {
    if (settings.lengths.size() == 1 || settings.lengths.begin()[axis] != 1) continue;
    for (Sizes* list : {&settings.lengths, &settings.input.strides, &settings.output.strides}) {
      list->erase(list->begin() + axis);
    }
  }
}

bool transposable(const Settings& settings) {
  const Sizes& lengths = settings.lengths;
  if (settings.kind() != Kind::complex || lengths.size() != 2) return false;
  const auto packed = [&](const Side& side) {
    return side.strides[0] == 1 && side.strides[1] == lengths[0];
  };
  return std::has_single_bit(lengths[0]) && lengths[0] >= 64 && std::has_single_bit(lengths[1]) &&
         lengths[1] >= 32 && packed(settings.input) && packed(settings.output);
}

Layout to_layout(const Side& side, const Sizes& lengths) {
  const auto strides = used_strides(side, lengths);
  return {.strides = {strides.rbegin(), strides.rend()},
          .batch_stride = static_cast<std::ptrdiff_t>(side.distance),
          .planar = side.planar()};
}

}  // namespace

Kind Settings::kind() const {
  if (input.layout == CLFFT_REAL) return Kind::real_to_complex;
  return output.layout == CLFFT_REAL ? Kind::complex_to_real : Kind::complex;
}

std::size_t rank_of(clfftDim dim) {
  require(dim >= CLFFT_1D && dim <= CLFFT_3D, CLFFT_NOTIMPLEMENTED);
  return dim;
}

Sizes read_sizes(clfftDim dim, const std::size_t* values) {
  require(values != nullptr, CLFFT_INVALID_HOST_PTR);
  return {values, values + rank_of(dim)};
}

void check_lengths(const Sizes& lengths) {
  require(std::ranges::count(lengths, 0U) == 0, CLFFT_INVALID_ARG_VALUE);
}

Settings default_settings(const Sizes& lengths) {
  Side packed{.distance = 1};
  for (const std::size_t length : lengths) {
    packed.strides.push_back(packed.distance);
    packed.distance *= length;
  }
  return {.lengths = lengths,
          .input = packed,
          .output = packed,
          .backward_scale = 1 / static_cast<double>(packed.distance)};
}

void settle(Settings& settings) {
  check_placement(settings);
  if (settings.kind() == Kind::complex) remove_unit_axes(settings);
  require(settings.transposed == CLFFT_NOTRANSPOSE || transposable(settings),
          CLFFT_TRANSPOSED_NOTIMPLEMENTED);
}

Transform to_transform(const Settings& settings) {
  const Sizes& lengths = settings.lengths;
  Transform transform{
      .shape = {lengths.rbegin(), lengths.rend()},
      .batch = std::max<std::size_t>(settings.batch, 1),
      .kind = settings.kind(),
      .precision = settings.precision == CLFFT_SINGLE ? Precision::float32 : Precision::float64,
      .placement = settings.in_place() ? Placement::in_place : Placement::out_of_place,
      .norm = Norm::none,
      .forward_scale = settings.forward_scale,
      .inverse_scale = settings.backward_scale,
      .input = to_layout(settings.input, lengths),
      .output = to_layout(settings.output, lengths)};
  if (settings.transposed != CLFFT_NOTRANSPOSE) {
    transform.output.strides = {1, static_cast<std::ptrdiff_t>(lengths[1])};
  }
  return transform;
}

}  // namespace fftsmith::clfft
