#include "generator/model/framing.hpp"

#include <algorithm>

#include "generator/model/exact.hpp"
#include "generator/model/fail.hpp"
#include "generator/model/geometry.hpp"

namespace fftsmith {
namespace {

constexpr ErrorCode invalid = ErrorCode::invalid_transform;

Int checked_count(std::size_t count, const char* name) {
  if (count == 0 || count > as_size(max_elements))
    fail(invalid, "the STFT's {} is {}; it must be 1 to {}", name, count, max_elements);
  return static_cast<Int>(count);
}

void check_company(const Transform& transform, bool is_inverse) {
  if (transform.kind != Kind::complex && !has_half_spectrum(transform.kind))
    fail(invalid, "an STFT needs the kind real_to_complex, complex_to_real or complex");
  if (is_inverse && transform.kind == Kind::real_to_complex)
    fail(invalid, "an inverse STFT needs the kind complex_to_real or complex");
  const std::size_t rank = transform.shape.size();
  if (transform.axes.of_rank(rank) != std::vector{rank - 1})
    fail(invalid, "an STFT runs along the last axis alone; set the axes to {}", rank - 1);
  if (transform.filter || !transform.axis_kinds.empty())
    fail(invalid, "an STFT takes no filter and no kinds for its axes");
  if (transform.placement == Placement::in_place)
    fail(invalid, "an STFT cannot be in place, since its frames share samples");
  if (is_inverse && transform.quantity != Quantity::value)
    fail(invalid, "an inverse STFT stores its samples as they are, and takes no other quantity");
  const Layout& signal = is_inverse ? transform.output : transform.input;
  if (!signal.shape.empty() || !signal.modes.empty() || !signal.shifted.empty())
    fail(invalid, "the signal of an STFT takes no shape, modes or shifted axes");
}

}  // namespace

double Framing::envelope(const std::vector<double>& weights, Int position) const {
  Exact sum = 0;
  for (Int frame = std::min(position / hop, frames - 1);
       frame >= 0 && position - frame * hop < length; --frame) {
    const Exact weight = weights.empty() ? 1 : weights[as_size(position - frame * hop)];
    sum = sum + weight * weight;
  }
  return static_cast<double>(sum);
}

Framing framing_of(const Transform& transform, const Stft& stft) {
  check_enumerator(stft.center, Center::reflect, invalid, "Center");
  Framing framing{.samples = static_cast<Int>(transform.shape.back()),
                  .length = checked_count(stft.length, "length"),
                  .hop = checked_count(stft.hop, "hop"),
                  .reflects = stft.center == Center::reflect,
                  .is_inverse = stft.inverse || transform.kind == Kind::complex_to_real};
  check_company(transform, framing.is_inverse);
  if (stft.center != Center::none) framing.lead = framing.length / 2;
  if (stft.frames && !framing.is_inverse)
    fail(invalid, "a forward STFT's frames follow from its signal; leave them unset");
  if (framing.reflects && !framing.is_inverse && framing.samples <= framing.lead) {
    fail(invalid,
         "a signal of {} samples is too short to reflect for frames of {}; it needs {}, or "
         "centring with zeros",
         framing.samples, framing.length, framing.lead + 1);
  }

  const Int spare = framing.samples + 2 * framing.lead - framing.length;
  if (!stft.frames && spare < 0) {
    fail(invalid, "a signal of {} samples is shorter than a frame of {}", framing.samples,
         framing.length);
  }
  framing.frames =
      stft.frames ? checked_count(*stft.frames, "number of frames") : 1 + spare / framing.hop;
  if (framing.frames == 1) framing.hop = framing.length;
  if (framing.frames > max_reach / framing.hop) {
    fail(invalid, "{} frames with a hop of {} reach past the limit of {} samples", framing.frames,
         framing.hop, max_reach);
  }
  return framing;
}

void check_invertible(const Framing& framing, const std::vector<double>& weights) {
  // torch.istft's limit, for a window whose peak is 1.
  double least = weights.empty() ? 1e-11 : 0;
  for (const double weight : weights) least = std::max(least, 1e-11 * weight * weight);
  const Int end = std::min(framing.lead + framing.samples, framing.span());
  // Between the ends, the sums repeat with each hop.
  const Int repeating = framing.lead + (framing.depth() + 1) * framing.hop;
  for (Int position = framing.lead; position < end; ++position) {
    if (position == repeating) position = std::max(position, (framing.frames - 1) * framing.hop);
    if (position < end && framing.envelope(weights, position) <= least) {
      fail(invalid,
           "this window of {} with a hop of {} cannot be inverted: no frame gives sample {} any "
           "weight. Use {}a shorter hop or a window that does not fall to 0",
           framing.length, framing.hop, position - framing.lead, position == 0 ? "centring, " : "");
    }
  }
}

}  // namespace fftsmith
