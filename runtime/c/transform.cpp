#include "boundary.hpp"

using namespace fftsmith;
using namespace fftsmith::c;

namespace {

fftsmith_status edit(fftsmith_transform* transform, const std::invocable<Transform&> auto& change) {
  return guarded([&] { change(pointee(transform, "transform")); });
}

Filter& filter_of(Transform& transform) {
  if (!transform.filter) refuse("there is no filter; call fftsmith_transform_set_filter() first");
  return *transform.filter;
}

Layout& layout(Transform& transform, fftsmith_side side) {
  if (side == FFTSMITH_FILTER) return filter_of(transform).layout;
  return *choose(side, "fftsmith_side", std::array{&transform.input, &transform.output});
}

fftsmith_status set_stft(fftsmith_transform* transform, Stft stft, fftsmith_center center) {
  return edit(transform, [&](Transform& it) {
    stft.center = to_enum(center, "fftsmith_center", Center::reflect);
    it.stft = stft.length > 0 ? std::optional(stft) : std::nullopt;
  });
}

std::optional<Scalar> to_scalar(fftsmith_scalar type) {
  using enum Scalar;
  static constexpr std::array<std::optional<Scalar>, 14> scalars{
      std::nullopt, boolean, int8,     uint8,   int16,   uint16, int32,
      int64,        float16, bfloat16, float32, float64, uint32, uint64};
  return choose(type, "fftsmith_scalar", scalars);
}

}  // namespace

fftsmith_status fftsmith_transform_create(size_t rank, const size_t* shape,
                                          fftsmith_transform** transform) {
  return hand_out(transform, "transform", [&] {
    return new fftsmith_transform{{.shape = to_vector(rank, shape, "shape")}};
  });
}

void fftsmith_transform_destroy(fftsmith_transform* transform) { delete transform; }

fftsmith_status fftsmith_transform_set_shape(fftsmith_transform* transform, size_t rank,
                                             const size_t* shape) {
  return edit(transform, [&](Transform& it) { it.shape = to_vector(rank, shape, "shape"); });
}

fftsmith_status fftsmith_transform_set_axes(fftsmith_transform* transform, size_t count,
                                            const size_t* axes) {
  return edit(transform, [&](Transform& it) { it.axes = to_vector(count, axes, "axes"); });
}

fftsmith_status fftsmith_transform_set_batch(fftsmith_transform* transform, size_t batch) {
  return edit(transform, [&](Transform& it) { it.batch = batch; });
}

fftsmith_status fftsmith_transform_set_kind(fftsmith_transform* transform, fftsmith_kind kind) {
  return edit(transform,
              [&](Transform& it) { it.kind = to_enum(kind, "fftsmith_kind", Kind::real); });
}

fftsmith_status fftsmith_transform_set_precision(fftsmith_transform* transform,
                                                 fftsmith_precision precision) {
  return edit(transform, [&](Transform& it) { it.precision = to_precision(precision); });
}

fftsmith_status fftsmith_transform_set_placement(fftsmith_transform* transform,
                                                 fftsmith_placement placement) {
  return edit(transform, [&](Transform& it) { it.placement = to_placement(placement); });
}

fftsmith_status fftsmith_transform_set_norm(fftsmith_transform* transform, fftsmith_norm norm) {
  return edit(transform,
              [&](Transform& it) { it.norm = to_enum(norm, "fftsmith_norm", Norm::none); });
}

fftsmith_status fftsmith_transform_set_scale(fftsmith_transform* transform,
                                             fftsmith_direction direction, double scale) {
  return edit(transform, [&](Transform& it) {
    (to_direction(direction) == Direction::forward ? it.forward_scale : it.inverse_scale) = scale;
  });
}

fftsmith_status fftsmith_transform_set_strides(fftsmith_transform* transform, fftsmith_side side,
                                               size_t count, const ptrdiff_t* strides) {
  return edit(transform, [&](Transform& it) {
    layout(it, side).strides = to_vector(count, strides, "strides");
  });
}

fftsmith_status fftsmith_transform_set_batch_stride(fftsmith_transform* transform,
                                                    fftsmith_side side, ptrdiff_t stride) {
  return edit(transform, [&](Transform& it) { layout(it, side).batch_stride = stride; });
}

fftsmith_status fftsmith_transform_set_planar(fftsmith_transform* transform, fftsmith_side side,
                                              bool planar) {
  return edit(transform, [&](Transform& it) { layout(it, side).planar = planar; });
}

fftsmith_status fftsmith_transform_set_side_shape(fftsmith_transform* transform, fftsmith_side side,
                                                  size_t rank, const size_t* shape) {
  return edit(transform,
              [&](Transform& it) { layout(it, side).shape = to_vector(rank, shape, "shape"); });
}

fftsmith_status fftsmith_transform_set_storage(fftsmith_transform* transform, fftsmith_side side,
                                               fftsmith_scalar type, double scale, double bias) {
  return edit(transform, [&](Transform& it) {
    Layout& stored = layout(it, side);
    stored.type = to_scalar(type);
    stored.scale = scale;
    stored.bias = bias;
  });
}

fftsmith_status fftsmith_transform_set_filter(fftsmith_transform* transform, size_t rank,
                                              const size_t* shape, fftsmith_convolution_mode mode,
                                              bool correlate) {
  return edit(transform, [&](Transform& it) {
    if (rank == 0) return it.filter.reset();
    it.filter = Filter{
        .shape = to_vector(rank, shape, "shape"),
        .mode = to_enum(mode, "fftsmith_convolution_mode", ConvolutionMode::spectral),
        .correlate = correlate,
        .layout = it.filter ? it.filter->layout : Layout{},
        .real_spectrum = it.filter && it.filter->real_spectrum && mode == FFTSMITH_MODE_SPECTRAL};
  });
}

fftsmith_status fftsmith_transform_set_real_spectrum(fftsmith_transform* transform, bool is_real) {
  return edit(transform, [&](Transform& it) { filter_of(it).real_spectrum = is_real; });
}

fftsmith_status fftsmith_transform_set_axis_kinds(fftsmith_transform* transform, size_t count,
                                                  const fftsmith_kind* kinds) {
  return edit(transform, [&](Transform& it) {
    std::vector<Kind> own;
    for (const fftsmith_kind kind : to_vector(count, kinds, "kinds"))
      own.push_back(to_enum(kind, "fftsmith_kind", Kind::real));
    it.axis_kinds = std::move(own);
  });
}

fftsmith_status fftsmith_transform_set_shifted(fftsmith_transform* transform, fftsmith_side side,
                                               size_t count, const size_t* axes) {
  return edit(transform,
              [&](Transform& it) { layout(it, side).shifted = to_vector(count, axes, "axes"); });
}

fftsmith_status fftsmith_transform_set_modes(fftsmith_transform* transform, fftsmith_side side,
                                             size_t rank, const size_t* modes) {
  return edit(transform,
              [&](Transform& it) { layout(it, side).modes = to_vector(rank, modes, "modes"); });
}

fftsmith_status fftsmith_transform_set_windows(fftsmith_transform* transform, size_t count,
                                               const size_t* lengths, const double* weights) {
  return edit(transform, [&](Transform& it) {
    std::vector<std::vector<double>> windows;
    for (const size_t length : to_vector(count, lengths, "lengths")) {
      windows.push_back(to_vector(length, weights, "weights"));
      weights += length;
    }
    it.windows = std::move(windows);
  });
}

fftsmith_status fftsmith_window(fftsmith_window_kind kind, bool periodic, size_t length,
                                double* weights) {
  return guarded([&] {
    const WindowKind own = to_enum(kind, "fftsmith_window_kind", WindowKind::bartlett);
    if (length > 0) std::ranges::copy(window(own, length, periodic), &pointee(weights, "weights"));
  });
}

fftsmith_status fftsmith_transform_set_quantity(fftsmith_transform* transform,
                                                fftsmith_quantity quantity) {
  return edit(transform, [&](Transform& it) {
    it.quantity = to_enum(quantity, "fftsmith_quantity", Quantity::decibels);
  });
}

fftsmith_status fftsmith_transform_set_stft(fftsmith_transform* transform, size_t length,
                                            size_t hop, fftsmith_center center) {
  return set_stft(transform, {.length = length, .hop = hop}, center);
}

fftsmith_status fftsmith_transform_set_inverse_stft(fftsmith_transform* transform, size_t length,
                                                    size_t hop, fftsmith_center center,
                                                    size_t frames, bool normalize) {
  Stft stft{.length = length, .hop = hop, .inverse = true, .normalize = normalize};
  if (frames > 0) stft.frames = frames;
  return set_stft(transform, stft, center);
}

fftsmith_status fftsmith_transform_set_may_overwrite_input(fftsmith_transform* transform,
                                                           bool allowed) {
  return edit(transform, [&](Transform& it) { it.may_overwrite_input = allowed; });
}

fftsmith_status fftsmith_transform_set_callback(fftsmith_transform* transform, fftsmith_side side,
                                                const char* name, const char* source,
                                                size_t local_bytes) {
  return edit(transform, [&](Transform& it) {
    if (side == FFTSMITH_FILTER) refuse("a filter takes no callback");
    auto& callback =
        *choose(side, "fftsmith_side", std::array{&it.load_callback, &it.store_callback});
    if (name == nullptr) {
      callback.reset();
    } else {
      callback = Callback{name, &pointee(source, "source"), local_bytes};
    }
  });
}

fftsmith_status fftsmith_transform_set_place_callback(fftsmith_transform* transform,
                                                      fftsmith_side side, const char* name,
                                                      const char* source) {
  return edit(transform, [&](Transform& it) {
    *choose(side, "fftsmith_side", std::array{&it.on_load, &it.on_store, &it.on_spectrum}) =
        name == nullptr ? std::nullopt : std::optional(Callback{name, &pointee(source, "source")});
  });
}
