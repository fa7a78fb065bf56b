#include "boundary.hpp"

using namespace fftsmith;
using namespace fftsmith::c;

namespace {

fftsmith_status edit(fftsmith_transform* transform, const std::invocable<Transform&> auto& change) {
  return guarded([&] { change(pointee(transform, "transform")); });
}

Layout& layout(Transform& transform, fftsmith_side side) {
  if (side != FFTSMITH_FILTER) {
    return *choose(side, "fftsmith_side", std::array{&transform.input, &transform.output});
  }
  if (!transform.filter) refuse("there is no filter; call fftsmith_transform_set_filter() first");
  return transform.filter->layout;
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
    it.filter =
        Filter{.shape = to_vector(rank, shape, "shape"),
               .mode = to_enum(mode, "fftsmith_convolution_mode", ConvolutionMode::circular),
               .correlate = correlate,
               .layout = it.filter ? it.filter->layout : Layout{}};
  });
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
