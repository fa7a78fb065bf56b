#pragma once

#include <cstddef>
#include <initializer_list>
#include <numeric>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace fftsmith {

enum class Precision { float32, float64 };

/// Forward has the exponent sign -, inverse has +.
enum class Direction { forward, inverse };

enum class Placement { out_of_place, in_place };

/// The direction that carries the factor 1/N, as in NumPy. `none` scales neither.
enum class Norm { backward, ortho, forward, none };

enum class Kind {
  complex,
  /// Forward only. The last of `axes` is halved: n reals give n/2 + 1 complex values.
  real_to_complex,
  /// Inverse only. `shape` is that of the real output.
  complex_to_real,
  // Real to real, as scipy.fft.dctn and dstn; inverse is idctn and idstn.
  dct1,
  dct2,
  dct3,
  dct4,
  dst1,
  dst2,
  dst3,
  dst4,
  /// Real values on both sides: a conversion, with Axes::none(), a convolution, or a mix of DCTs
  /// and DSTs.
  real,
};

/// How a real number, or each part of a complex one, is stored. A boolean is a byte, and is for
/// conversions only.
enum class Scalar {
  boolean,
  int8,
  uint8,
  int16,
  uint16,
  int32,
  int64,
  float16,
  bfloat16,
  float32,
  float64,
  uint32,
  uint64,
};

/// Where the elements of one side lie. Strides count elements of that side: complex values if it is
/// interleaved, scalars if it is real or planar. They may be negative, and zero on the input.
struct Layout {
  /// One for each axis of the shape. Empty means packed and row-major; in place, the real side of a
  /// real transform has its halved axis padded to 2 (n/2 + 1) scalars.
  std::vector<std::ptrdiff_t> strides{};
  /// From one member of the batch to the next. By default, the largest stride times its length.
  std::optional<std::ptrdiff_t> batch_stride{};
  /// Real and imaginary parts lie in two buffers.
  bool planar = false;
  /// The side's own lengths, where they are not those that the transform reads or writes. Along a
  /// transformed axis, a shorter input is padded with zeros and a shorter output keeps the first
  /// values. A longer input is cropped. A half spectrum counts its complex values.
  std::vector<std::size_t> shape{};
  /// By default, the type of the transform's precision.
  std::optional<Scalar> type{};
  /// A stored number s stands for (s - bias) * scale. Only unsigned types take a bias.
  double scale = 1;
  double bias = 0;
  /// The transformed axes along which this side is centred, as after fftshift: of its n elements,
  /// the one at n/2 is position 0. `shape` then pads and crops about that one. Not a halved axis.
  std::vector<std::size_t> shifted{};
  /// In place of `shape`, for a side that is a spectrum: it is that of a signal of these lengths.
  /// It is padded or cropped about zero frequency, and its Nyquist term is split or joined as
  /// scipy.signal.resample does. A halved axis of m modes holds m/2 + 1 values.
  std::vector<std::size_t> modes{};

  bool operator==(const Layout&) const = default;
};

/// Which values a convolution yields. The linear ones are those of scipy.signal.fftconvolve.
enum class ConvolutionMode {
  full,
  same,
  valid,
  circular,
  /// The filter is given as a spectrum, in natural order: the result is the inverse transform of
  /// its product with the signal's. Of a real signal, the last Fourier axis is halved.
  spectral,
};

/// Makes a transform a convolution along its axes. Its direction is forward, and it takes no norm
/// that scales that.
struct Filter {
  /// Of the signal's rank. An axis that is looped over has length 1, or else the signal's length
  /// and so a filter for each of its points. The batch shares the filter. A
  /// spectrum may leave it empty, for one that serves all points.
  std::vector<std::size_t> shape{};
  ConvolutionMode mode = ConvolutionMode::full;
  /// As scipy.signal.correlate; if circular, out[k] is the sum of in[n + k] * conj(filter[n]).
  bool correlate = false;
  /// Of the filter's values. Taps are real or complex as the signal is.
  Layout layout{};
  /// In the mode `spectral`, its values are real. Those of a real signal with no Fourier axis are
  /// in any case.
  bool real_spectrum = false;

  bool operator==(const Filter&) const = default;
};

/// What is stored of a complex result z: z itself, or the real |z|, |z|^2 or 10 log10 |z|^2.
enum class Quantity { value, magnitude, power, decibels };

/// What lies beyond the ends of a signal, if its first frame is centred on its first sample.
/// With `none`, that frame begins there.
enum class Center { none, zeros, reflect };

/// Makes a transform a short-time one, as torch.stft and torch.istft. The Transform's shape is the
/// signal's, and its one axis the last. In the spectrum, frames x bins stand in that axis's place.
struct Stft {
  /// Of a frame, and of its window.
  std::size_t length = 0;
  std::size_t hop = 0;
  Center center = Center::reflect;
  /// From the spectrum to the signal, by overlap-add. The kind `complex_to_real` implies it.
  bool inverse = false;
  /// For the inverse: the spectrum's frames, if they are not as many as the signal would give.
  /// Samples beyond the last are zeros.
  std::optional<std::size_t> frames{};
  /// The inverse divides by the sum of the squared windows, and refuses one that comes to 0.
  bool normalize = true;

  bool operator==(const Stft&) const = default;
};

/// OpenCL C that replaces the load of each input element or the store of each output element.
/// With T the scalar type, T2 its pair, G `__global void*` and I `uint` or `ulong`:
///
///   interleaved  T2 name(G in, I index, G data)
///                void name(G out, I index, G data, T2 value)
///   planar       T2 name(G real, G imag, I index, G data)
///                void name(G real, G imag, I index, G data, T real_part, T imag_part)
///   real         T name(G in, I index, G data)
///                void name(G out, I index, G data, T value)
///
/// Pointers are the buffers' bases; `index` includes the strides and the offset given at enqueue.
struct Callback {
  std::string name{};
  std::string source{};
  /// If above 0, the function takes a last argument `__local void*` to this many bytes.
  std::size_t local_bytes = 0;

  bool operator==(const Callback&) const = default;
};

/// Some axes of a shape, in order: `{1}`, `{2, 0}`, or a vector, which if empty means none.
class Axes {
 public:
  /// All of them. `.axes = {}` is this too.
  Axes() = default;
  Axes(std::initializer_list<std::size_t> axes) : listed_(axes) {}
  Axes(std::vector<std::size_t> axes) : listed_(std::move(axes)) {}
  static Axes none() { return std::vector<std::size_t>{}; }

  /// The axes of a shape that has `rank` of them.
  [[nodiscard]] std::vector<std::size_t> of_rank(std::size_t rank) const {
    if (listed_) return *listed_;
    std::vector<std::size_t> all(rank);
    std::iota(all.begin(), all.end(), std::size_t{0});
    return all;
  }

  bool operator==(const Axes&) const = default;

 private:
  std::optional<std::vector<std::size_t>> listed_;
};

/// What to compute.
struct Transform {
  /// Row-major: the last axis is the fastest.
  std::vector<std::size_t> shape{};
  /// The axes to transform; all of them by default. The others are looped over. With Axes::none(),
  /// the plan converts from the input's type and layout to the output's.
  Axes axes{};
  std::size_t batch = 1;
  Kind kind = Kind::complex;
  Precision precision = Precision::float32;
  Placement placement = Placement::out_of_place;
  Norm norm = Norm::backward;
  /// Further factors, on top of the norm's.
  double forward_scale = 1;
  double inverse_scale = 1;
  /// The side that is read and the side that is written, in either direction. In place they
  /// describe one buffer, and but for a half spectrum an `output` without strides has those of
  /// `input`, and its planes.
  Layout input{};
  Layout output{};
  /// Lets an out-of-place transform work in its input, which can save scratch.
  bool may_overwrite_input = false;
  std::optional<Callback> load_callback{};
  std::optional<Callback> store_callback{};
  /// For the kinds `complex` and `real`; in the mode `spectral`, for DCTs and DSTs too.
  std::optional<Filter> filter{};
  /// For each of `axes`, `complex` for a Fourier transform, or a DCT or DST. `kind` then says only
  /// what the sides hold, and the halved axis is the last Fourier one. Without a filter, the kind
  /// `real` has no Fourier axis.
  std::vector<Kind> axis_kinds{};
  /// For each of `axes`, none or a weight for each element of the input's own length there, in the
  /// order of memory. An STFT has one for each sample of a frame. See window.hpp.
  std::vector<std::vector<double>> windows{};
  /// Unless this is `value`, the output is real. The norm and the scales apply to z.
  Quantity quantity = Quantity::value;
  /// For the kinds `real_to_complex`, `complex_to_real` and `complex`, out of place.
  std::optional<Stft> stft{};
  /// Callbacks that get a value and its place, and return the value to go on with:
  ///
  ///   V name(V value, fftsmith_place at, ...)
  ///
  /// V is the side's real or pair type. `at` has the longs `member`, `index[axis]` and
  /// `length[axis]`. Further parameters, `__global` pointers and numbers, are given by name at each
  /// enqueue. These two see each value as it is loaded and converted, and before it is stored.
  std::optional<Callback> on_load{};
  std::optional<Callback> on_store{};
  /// This one sees the signal's unscaled spectrum within a convolution, ahead of the filter. With
  /// no filter, the transform is a circular convolution whose filter is this callback alone.
  std::optional<Callback> on_spectrum{};

  [[nodiscard]] bool has_callbacks() const {
    return load_callback || store_callback || on_load || on_store || on_spectrum;
  }

  bool operator==(const Transform&) const = default;
};

}  // namespace fftsmith
