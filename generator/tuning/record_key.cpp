#include "generator/tuning/record_json.hpp"

#include <array>
#include <cmath>

#include "generator/plan/planner.hpp"
#include "generator/plan/whole_transform.hpp"

namespace fftsmith {
namespace {

// These words are part of the stored format, so they are kept apart from those of messages. They
// are in the order of the enumerations.
constexpr std::array kind_words{"complex",
                                "real_to_complex",
                                "complex_to_real",
                                "dct1",
                                "dct2",
                                "dct3",
                                "dct4",
                                "dst1",
                                "dst2",
                                "dst3",
                                "dst4",
                                "real"};
constexpr std::array scalar_words{"boolean", "int8",   "uint8",   "int16",    "uint16",
                                  "int32",   "int64",  "float16", "bfloat16", "float32",
                                  "float64", "uint32", "uint64"};
constexpr std::array mode_words{"full", "same", "valid", "circular", "spectral"};

template <class Enum, std::size_t Count>
Json word_for(Enum value, const std::array<const char*, Count>& words) {
  return words.at(static_cast<std::size_t>(value));
}

Json only_if(bool is_set, Json value) { return is_set ? std::move(value) : Json(); }

Json to_json(const Access& access) {
  return without_unset(
      {{"neighbours", word_for(access.pattern, pattern_words)},
       {"axis", only_if(access.axis > 0, access.axis)},
       {"run", access.run},
       {"element_bytes", access.element_bytes},
       {"lines_adjoin", access.lines_adjoin},
       {"unaligned", !access.aligned},
       {"by_position", !access.uniform},
       {"joins", access.has_alias},
       {"sixteenths", only_if(access.traffic != 1, std::lround(16 * access.traffic))}});
}

Json to_json(const Layout& layout, const Array& array, bool has_callback) {
  return without_unset({{"strides", std::vector(array.strides.begin() + 1, array.strides.end())},
                        {"batch_stride", only_if(array.lengths.front() > 1, array.strides.front())},
                        {"shape", layout.shape},
                        {"shifted", layout.shifted},
                        {"modes", layout.modes},
                        {"planar", layout.planar},
                        {"type", layout.type ? word_for(*layout.type, scalar_words) : Json()},
                        {"callback", has_callback}});
}

/// Counts within a factor of two share a record, and so do all that fill the device twice over.
Json count_of(Int count, Int elements, Precision precision, const DeviceProfile& profile) {
  const double bytes = as_real(count) * as_real(elements * complex_bytes(precision));
  if (bytes >= 2 * as_real(profile.compute_units * profile.unit_local_bytes)) return "many";
  return coarse_count(count);
}

RecordKey key_of(const char* name, Json problem, const DeviceProfile& profile) {
  return one_line({{name, std::move(problem)}, {"schedule", name_of(profile.schedule)}});
}

Json optional_size(const std::optional<std::size_t>& size) { return size ? Json(*size) : Json(); }

}  // namespace

Json to_json(const KernelRole& role) {
  if (role == sharing_role()) return {{"shares_launches", true}};
  return without_unset({{"lengths", role.lengths},
                        {"real", role.real},
                        {"mirrored", role.mirrored},
                        {"convolves", role.convolves},
                        {"twiddled", role.twiddled},
                        {"fused", role.fused}});
}

Json to_json(const KernelShape& shape) {
  Json kernel = to_json(role_of(shape));
  kernel["precision"] = word_for(shape.precision, precision_words);
  kernel["lines"] = shape.lines;
  kernel["in"] = to_json(shape.in);
  kernel["out"] = to_json(shape.out);
  if (shape.reserved_bytes > 0) kernel["callback_local_bytes"] = shape.reserved_bytes;
  return kernel;
}

RecordKey kernel_key(const KernelShape& shape, const DeviceProfile& profile) {
  Json kernel = to_json(coarse_shape(shape));
  kernel["lines"] = count_of(shape.lines, product(shape.lengths) / (shape.real ? 2 : 1),
                             shape.precision, profile);
  return key_of("kernel", std::move(kernel), profile);
}

RecordKey transform_key(const Transform& transform, const Geometry& geometry, Direction direction,
                        const DeviceProfile& profile) {
  std::vector<std::size_t> axes = geometry.axes;
  for (std::size_t& axis : axes) --axis;
  const bool is_one_way = geometry.has_own_inverse();
  const Int batch = geometry.lengths.front();
  const Int elements =
      product(geometry.lengths) / batch / (transform.kind == Kind::complex ? 1 : 2);
  Json whole =
      without_unset({{"kind", word_for(transform.kind, kind_words)},
                     {"precision", word_for(transform.precision, precision_words)},
                     {"shape", transform.shape},
                     {"axes", axes},
                     {"batch", count_of(batch, elements, transform.precision, profile)},
                     {"inverse", (is_one_way || transform.stft) && direction == Direction::inverse},
                     {"windowed", !transform.windows.empty()},
                     {"measured", transform.quantity != Quantity::value},
                     {"in_place", transform.placement == Placement::in_place},
                     {"may_overwrite_input", transform.may_overwrite_input},
                     {"input", to_json(transform.input, geometry.input,
                                       transform.load_callback || transform.on_load)},
                     {"output", to_json(transform.output, geometry.output,
                                        transform.store_callback || transform.on_store)}});
  for (const Kind kind : transform.axis_kinds)
    whole["axis_kinds"].push_back(word_for(kind, kind_words));
  if (const std::optional<Framing>& framing = geometry.framing) {
    whole["stft"] = {{"length", framing->length},
                     {"hop", framing->hop},
                     {"frames", framing->frames},
                     {"lead", framing->lead}};
  }
  if (transform.on_spectrum) whole["on_spectrum"] = true;
  if (transform.filter) {
    whole["filter"] = {{"shape", transform.filter->shape},
                       {"mode", word_for(transform.filter->mode, mode_words)}};
  }
  return key_of("transform", std::move(whole), profile);
}

RecordKey within_limits(const RecordKey& key, const Options& options) {
  Json whole = Json::parse(key);
  const bool scratch_matters = whole.contains("transform");
  whole["limits"] = without_unset(
      {{"max_scratch_bytes", only_if(scratch_matters, optional_size(options.max_scratch_bytes))},
       {"split_threshold", optional_size(options.split_threshold)},
       {"max_local_bytes", optional_size(options.max_local_bytes)},
       {"max_group_size", optional_size(options.max_group_size)}});
  return one_line(without_unset(std::move(whole)));
}

}  // namespace fftsmith
