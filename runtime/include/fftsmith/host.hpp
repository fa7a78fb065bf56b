#pragma once

// Transforms of host arrays: spans, vectors and other contiguous ranges of float, double and their
// std::complex. The element types give the precision and the kind.

#include <complex>
#include <concepts>
#include <cstddef>
#include <optional>
#include <ranges>
#include <span>
#include <type_traits>
#include <vector>

#include "fftsmith/export.hpp"
#include "fftsmith/operands.hpp"
#include "fftsmith/untyped.hpp"
#include "fftsmith/window.hpp"

namespace fftsmith {
namespace detail {

template <class T, class Real>
concept MadeOf = std::same_as<T, Real> || std::same_as<T, std::complex<Real>>;

template <class In, class Out>
concept OfOnePrecision = (MadeOf<In, float> && MadeOf<Out, float>) ||
                         (MadeOf<In, double> && MadeOf<Out, double>);

/// Real to complex is forward only, and complex to real inverse only.
template <class In, class Out>
concept GoesForward = OfOnePrecision<In, Out> && sizeof(In) <= sizeof(Out);

template <class Range>
using Element = std::ranges::range_value_t<Range>;

template <class Range>
concept Readable = std::convertible_to<const Range&, std::span<const Element<Range>>>;

template <class Range>
concept Writable = std::convertible_to<Range, std::span<Element<Range>>>;

struct ElementTypes {
  Precision precision;
  bool complex_input;
  bool complex_output;
};

template <class In, class Out>
constexpr ElementTypes element_types{MadeOf<In, float> ? Precision::float32 : Precision::float64,
                                     !std::floating_point<In>, !std::floating_point<Out>};

/// The transform with the precision and kind of the types. Throws if it has others.
FFTSMITH_EXPORT Transform typed(Transform transform, ElementTypes types);

/// The same, with what the arrays of one call tell of its shapes and placement.
FFTSMITH_EXPORT Transform typed(Transform transform, ElementTypes types, const HostArrays& arrays);

template <class In, class Out>
void call(Direction direction, std::span<const In> input, std::span<const std::byte> filter,
          std::span<Out> output, const Transform& transform, const HostOptions& options) {
  const HostArrays arrays{std::as_bytes(input), std::as_writable_bytes(output), filter};
  transform_bytes(typed(transform, element_types<In, Out>, arrays), direction, arrays, options);
}

}  // namespace detail

/// Complex to complex, real to a half spectrum, or real to real with the kind of a DCT or DST.
/// Without a shape, the arrays are `batch` lines. Given one array twice, it works in place.
template <detail::Readable Input, detail::Writable Output>
requires detail::GoesForward<detail::Element<Input>, detail::Element<Output>>
void forward(const Input& input, Output&& output, const Transform& transform = {},
             const HostOptions& options = {}) {
  detail::call<detail::Element<Input>, detail::Element<Output>>(Direction::forward, input, {},
                                                                output, transform, options);
}

/// The way back. From a half spectrum, the lengths are those of the real output.
template <detail::Readable Input, detail::Writable Output>
requires detail::GoesForward<detail::Element<Output>, detail::Element<Input>>
void inverse(const Input& input, Output&& output, const Transform& transform = {},
             const HostOptions& options = {}) {
  detail::call<detail::Element<Input>, detail::Element<Output>>(Direction::inverse, input, {},
                                                                output, transform, options);
}

/// The three arrays have one type. Without Transform::filter, it is the full convolution of lines.
template <detail::Readable Input, detail::Writable Output, class T = detail::Element<Input>>
requires detail::OfOnePrecision<T, T> && std::same_as<T, detail::Element<Output>>
void convolve(const Input& input, std::type_identity_t<std::span<const T>> filter, Output&& output,
              Transform transform = {}, const HostOptions& options = {}) {
  if (!transform.filter) transform.filter = Filter{};
  detail::call<T, T>(Direction::forward, input, std::as_bytes(filter), output, transform, options);
}

/// The inverse transform of the product of the input's spectrum and `spectrum`, which is in natural
/// order and real or complex. See ConvolutionMode::spectral.
template <detail::Readable Input, detail::Readable Spectrum, detail::Writable Output,
          class T = detail::Element<Input>>
requires detail::OfOnePrecision<T, detail::Element<Spectrum>> &&
    std::same_as<T, detail::Element<Output>>
void multiply_spectrum(const Input& input, const Spectrum& spectrum, Output&& output,
                       Transform transform = {}, const HostOptions& options = {}) {
  using Factor = detail::Element<Spectrum>;
  Filter& filter = transform.filter ? *transform.filter : transform.filter.emplace();
  filter.mode = ConvolutionMode::spectral;
  filter.real_spectrum = std::floating_point<Factor>;
  detail::call<T, T>(Direction::forward, input, std::as_bytes(std::span<const Factor>(spectrum)),
                     output, transform, options);
}

/// The forward transform's Transform::quantity, which by default is its power.
template <detail::Readable Input, detail::Writable Output>
requires detail::OfOnePrecision<detail::Element<Input>, detail::Element<Output>> &&
    std::floating_point<detail::Element<Output>>
void power_spectrum(const Input& input, Output&& output, Transform transform = {},
                    const HostOptions& options = {}) {
  if (transform.quantity == Quantity::value) transform.quantity = Quantity::power;
  detail::call<detail::Element<Input>, detail::Element<Output>>(Direction::forward, input, {},
                                                                output, transform, options);
}

/// A transform baked for repeated calls, each with any `batch` up to its own, which is the default.
/// Copies share it, and any thread may use it: calls run one after another.
template <class In, class Out = In>
requires detail::OfOnePrecision<In, Out>
class HostPlan {
 public:
  using Batch = std::optional<std::size_t>;

  explicit HostPlan(const Transform& transform, const HostOptions& options = {})
      : plan_(detail::typed(transform, detail::element_types<In, Out>), options) {}

  void forward(std::span<const In> input, std::span<Out> output,
               Batch batch = {}) const requires detail::GoesForward<In, Out> {
    run(Direction::forward, input, {}, output, batch);
  }

  void inverse(std::span<const In> input, std::span<Out> output,
               Batch batch = {}) const requires detail::GoesForward<Out, In> {
    run(Direction::inverse, input, {}, output, batch);
  }

  void convolve(std::span<const In> input, std::span<const In> filter, std::span<Out> output,
                Batch batch = {}) const requires std::same_as<In, Out> {
    run(Direction::forward, input, std::as_bytes(filter), output, batch);
  }

  /// For a filter in the mode `spectral`, whose `real_spectrum` must suit the values.
  template <detail::Readable Spectrum>
  requires std::same_as<In, Out> && detail::OfOnePrecision<In, detail::Element<Spectrum>>
  void multiply_spectrum(std::span<const In> input, const Spectrum& spectrum, std::span<Out> output,
                         Batch batch = {}) const {
    const std::span<const detail::Element<Spectrum>> factors(spectrum);
    // That of DCTs and DSTs alone is real whatever the flag says.
    const std::optional<Operand> values = operands(transform()).filter;
    const std::optional<Filter>& filter = transform().filter;
    if (filter && values &&
        (filter->mode != ConvolutionMode::spectral ||
         values->complex == std::floating_point<detail::Element<Spectrum>>))
      throw Error(ErrorCode::invalid_argument,
                  "the filter needs the mode spectral, and real_spectrum if the values are real");
    run(Direction::forward, input, std::as_bytes(factors), output, batch);
  }

  /// For a transform with a quantity.
  void power_spectrum(std::span<const In> input, std::span<Out> output,
                      Batch batch = {}) const requires std::floating_point<Out> {
    if (transform().quantity == Quantity::value)
      throw Error(ErrorCode::invalid_argument,
                  "the plan has no Transform::quantity; bake it with one");
    run(Direction::forward, input, {}, output, batch);
  }

  /// With its precision and kind filled in.
  [[nodiscard]] const Transform& transform() const { return plan_.transform(); }

 private:
  void run(Direction direction, std::span<const In> input, std::span<const std::byte> filter,
           std::span<Out> output, Batch batch) const {
    plan_.run(direction, {std::as_bytes(input), std::as_writable_bytes(output), filter, batch});
  }

  UntypedHostPlan plan_;
};

}  // namespace fftsmith
