#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "fftsmith/options.hpp"
#include "fftsmith/transform.hpp"
#include "fftsmith/window.hpp"
#include "tools/common/numbers.hpp"

namespace fftsmith::tools {

/// Of a check's callbacks: those that replace the access to memory, or those that are told a place.
enum class CallbackForm { none, memory, place };

/// All that it takes to repeat a run of a transform.
struct Problem {
  Transform transform{};
  Options options{};
  /// Unused elements before each side's data. The input's serves a filter too, and in place both
  /// sides.
  std::size_t input_offset = 0;
  std::size_t output_offset = 0;
  /// For a check: further unused elements at both ends of every buffer. With none, the buffers are
  /// as short as they may be, so that a simulator sees any access beyond them.
  std::size_t guard = 256;
  /// Of a check's input.
  std::uint64_t seed = 1;
  /// Checked with no copy on the host.
  bool on_device = false;
  CallbackForm callbacks = CallbackForm::none;

  /// The one that the options name, or else the first that the kind has.
  [[nodiscard]] Direction direction() const {
    const bool returns =
        transform.kind == Kind::complex_to_real || (transform.stft && transform.stft->inverse);
    return options.only_direction.value_or(returns ? Direction::inverse : Direction::forward);
  }
};

constexpr bool is_real_to_real(Kind kind) { return kind >= Kind::dct1 && kind <= Kind::dst4; }
constexpr bool is_half_complex(Kind kind) {
  return kind == Kind::real_to_complex || kind == Kind::complex_to_real;
}

/// The transformed axes, in the order given.
inline Shape axes_of(const Transform& transform) {
  return transform.axes.of_rank(transform.shape.size());
}
inline bool is_transformed(const Transform& transform, std::size_t axis) {
  return std::ranges::count(axes_of(transform), axis) > 0;
}
/// `complex` for a Fourier axis and for one that is looped over, or else its DCT or DST.
Kind kind_along(const Transform& transform, std::size_t axis);
/// The last Fourier axis, which a real signal's spectrum halves; the rank if there is none.
std::size_t halved_axis(const Transform& transform);
inline bool is_conversion(const Transform& transform) { return transform.axes == Axes::none(); }
/// Whether it is packed, and holds the transform's own type and shape.
bool is_plain(const Layout& layout, Precision precision);
/// Whether it has kinds by axis, shifts, modes, windows, a quantity, frames or a filter's spectrum.
bool has_spectral_features(const Transform& transform);
/// Whether it is a transform and nothing else: none of those, and no conversion, filter or layout.
bool is_plain(const Transform& transform);

/// The axes that `flag` lists, or all of them, for a shape of this rank. Negative ones count from
/// the end. Throws if one is out of range or repeated.
std::vector<std::size_t> resolve_axes(std::string_view flag,
                                      const std::optional<std::vector<std::ptrdiff_t>>& axes,
                                      std::size_t rank);

/// Transform::windows for one kind, or for one along each transformed axis.
std::vector<std::vector<double>> windows_of(const Transform& transform,
                                            std::vector<WindowKind> kinds);

/// What the flags ask for, before the shape is known.
struct Request {
  struct Shift {
    /// Along all transformed axes but a halved one.
    bool is_asked = false;
    std::optional<std::vector<std::ptrdiff_t>> axes{};
  };

  /// The fields that flags set directly.
  Problem problem{};
  /// Real to complex or back; with a filter or no axes, real on both sides.
  bool real = false;
  /// Negative axes count from the end.
  std::optional<std::vector<std::ptrdiff_t>> axes{};
  std::optional<Precision> precision{};
  double scale = 1;
  /// Makes the problem a convolution, once it has a shape.
  Filter filter{};
  /// Makes it a short-time transform, once it has a length.
  Stft stft{};
  Shift input_shift{};
  Shift output_shift{};
  /// One for all transformed axes, or one for each.
  std::vector<WindowKind> windows{};

  [[nodiscard]] std::vector<std::size_t> axes_for_rank(std::size_t rank) const {
    return resolve_axes("--axes", axes, rank);
  }
  /// The problem for a shape, to be baked in its one direction.
  [[nodiscard]] Problem for_shape(Shape shape) const;
};

/// The shape and flags that give `problem` back, less callbacks, tuning records, the cache and
/// what only a check takes: "64x64 --real --batch 3".
std::string to_arguments(const Problem& problem);

/// In words: "forward real transform of 64x64, single precision, batch 3".
std::string describe(const Problem& problem);

constexpr Scalar scalar_of(Precision precision) {
  return precision == Precision::float32 ? Scalar::float32 : Scalar::float64;
}

/// "complex", "real", "DCT-2".
std::string family_of(Kind kind);

/// The words that stand for an enumeration's values on the command line.
template <class Enum, std::size_t Count>
using Names = std::array<std::pair<std::string_view, Enum>, Count>;

inline constexpr Names<Precision, 4> precision_names{{{"single", Precision::float32},
                                                      {"double", Precision::float64},
                                                      {"float32", Precision::float32},
                                                      {"float64", Precision::float64}}};
inline constexpr Names<Direction, 2> direction_names{
    {{"forward", Direction::forward}, {"inverse", Direction::inverse}}};
inline constexpr Names<Norm, 4> norm_names{{{"backward", Norm::backward},
                                            {"ortho", Norm::ortho},
                                            {"forward", Norm::forward},
                                            {"none", Norm::none}}};
inline constexpr Names<Schedule, 3> schedule_names{{{"auto", Schedule::automatic},
                                                    {"cooperative", Schedule::cooperative},
                                                    {"lanes", Schedule::lanes}}};
inline constexpr Names<Effort, 4> effort_names{{{"estimate", Effort::estimate},
                                                {"measure", Effort::measure},
                                                {"quick", Effort::quick},
                                                {"adaptive", Effort::adaptive}}};
inline constexpr Names<ConvolutionMode, 5> mode_names{{{"full", ConvolutionMode::full},
                                                       {"same", ConvolutionMode::same},
                                                       {"valid", ConvolutionMode::valid},
                                                       {"circular", ConvolutionMode::circular},
                                                       {"spectral", ConvolutionMode::spectral}}};
inline constexpr Names<Quantity, 4> quantity_names{{{"value", Quantity::value},
                                                    {"magnitude", Quantity::magnitude},
                                                    {"power", Quantity::power},
                                                    {"decibels", Quantity::decibels}}};
inline constexpr Names<CallbackForm, 2> callback_form_names{
    {{"memory", CallbackForm::memory}, {"place", CallbackForm::place}}};
inline constexpr Names<Center, 3> center_names{
    {{"none", Center::none}, {"zeros", Center::zeros}, {"reflect", Center::reflect}}};
/// SciPy's names, after the first.
inline constexpr Names<WindowKind, 9> window_names{{{"none", WindowKind::rectangular},
                                                    {"rectangular", WindowKind::rectangular},
                                                    {"boxcar", WindowKind::rectangular},
                                                    {"hann", WindowKind::hann},
                                                    {"hamming", WindowKind::hamming},
                                                    {"blackman", WindowKind::blackman},
                                                    {"blackmanharris", WindowKind::blackman_harris},
                                                    {"flattop", WindowKind::flat_top},
                                                    {"bartlett", WindowKind::bartlett}}};
inline constexpr Names<Kind, 9> axis_kind_names{{{"fourier", Kind::complex},
                                                 {"dct1", Kind::dct1},
                                                 {"dct2", Kind::dct2},
                                                 {"dct3", Kind::dct3},
                                                 {"dct4", Kind::dct4},
                                                 {"dst1", Kind::dst1},
                                                 {"dst2", Kind::dst2},
                                                 {"dst3", Kind::dst3},
                                                 {"dst4", Kind::dst4}}};
/// NumPy's names.
inline constexpr Names<Scalar, 13> scalar_names{{{"bool", Scalar::boolean},
                                                 {"int8", Scalar::int8},
                                                 {"uint8", Scalar::uint8},
                                                 {"int16", Scalar::int16},
                                                 {"uint16", Scalar::uint16},
                                                 {"int32", Scalar::int32},
                                                 {"uint32", Scalar::uint32},
                                                 {"int64", Scalar::int64},
                                                 {"uint64", Scalar::uint64},
                                                 {"float16", Scalar::float16},
                                                 {"bfloat16", Scalar::bfloat16},
                                                 {"float32", Scalar::float32},
                                                 {"float64", Scalar::float64}}};
inline constexpr Names<Kind, 4> dct_names{
    {{"1", Kind::dct1}, {"2", Kind::dct2}, {"3", Kind::dct3}, {"4", Kind::dct4}}};
inline constexpr Names<Kind, 4> dst_names{
    {{"1", Kind::dst1}, {"2", Kind::dst2}, {"3", Kind::dst3}, {"4", Kind::dst4}}};

/// The word for a value; empty if it has none.
template <class Enum, std::size_t Count>
constexpr std::string_view name_of(Enum value, const Names<Enum, Count>& names) {
  for (const auto& [name, named] : names) {
    if (named == value) return name;
  }
  return {};
}

}  // namespace fftsmith::tools
