#include "generator/model/framing.hpp"

#include <algorithm>
#include <cmath>

#include "generator/model/exact.hpp"
#include "generator/model/fail.hpp"
#include "generator/model/geometry.hpp"

namespace fftsmith {
namespace {

Int checked_count(std::size_t count, const char* name) {
  if (count == 0 || count > as_size(max_elements))
    fail(ErrorCode::invalid_transform, "the STFT's {} is {}; it must be 1 to {}", name, count,
         max_elements);
  return static_cast<Int>(count);
}

void check_company(const Transform& transform, bool is_inverse) {
  if (transform.kind != Kind::complex && !has_half_spectrum(transform.kind))
    fail(ErrorCode::invalid_transform,
         "an STFT needs the kind real_to_complex, complex_to_real or complex");
  if (is_inverse && transform.kind == Kind::real_to_complex)
    fail(ErrorCode::invalid_transform, "an inverse STFT needs the kind complex_to_real or complex");
  const std::size_t rank = transform.shape.size();
  if (transform.axes.of_rank(rank) != std::vector{rank - 1})
    fail(ErrorCode::invalid_transform, "an STFT runs along the last axis alone; set the axes to {}",
         rank - 1);
  if (transform.filter || transform.on_spectrum || !transform.axis_kinds.empty())
    fail(ErrorCode::invalid_transform, "an STFT takes no filter and no kinds for its axes");
  if (transform.placement == Placement::in_place)
    fail(ErrorCode::invalid_transform,
         "an STFT cannot be in place, since its frames share samples");
  if (is_inverse && transform.quantity != Quantity::value)
    fail(ErrorCode::invalid_transform,
         "an inverse STFT stores its samples as they are, and takes no other quantity");
  const Layout& signal = is_inverse ? transform.output : transform.input;
  if (!signal.shape.empty() || !signal.modes.empty() || !signal.shifted.empty())
    fail(ErrorCode::invalid_transform,
         "the signal of an STFT takes no shape, modes or shifted axes");
}

}  // namespace

std::vector<double> Framing::envelope(const std::vector<double>& weights) const {
  const Int reach = (frames - spare_frames()) * hop;
  // Running sums of every hop-th square. Their differences keep enough of an Exact's digits.
  std::vector<Exact> sums(as_size(reach - hop + length));
  std::vector<double> all(sums.size());
  for (Int place = 0; place < std::ssize(sums); ++place) {
    const auto before = [&](Int by) { return place >= by ? sums[as_size(place - by)] : 0; };
    const Exact weight = place >= length ? 0 : weights.empty() ? 1 : weights[as_size(place)];
    sums[as_size(place)] = before(hop) + weight * weight;
    all[as_size(place)] = static_cast<double>(before(0) - before(reach));
  }
  return all;
}

Framing framing_of(const Transform& transform, const Stft& stft) {
  check_enumerator(stft.center, Center::reflect, ErrorCode::invalid_transform, "Center");
  Framing framing{.samples = static_cast<Int>(transform.shape.back()),
                  .length = checked_count(stft.length, "length"),
                  .hop = checked_count(stft.hop, "hop"),
                  .reflects = stft.center == Center::reflect,
                  .is_inverse = stft.inverse || transform.kind == Kind::complex_to_real};
  check_company(transform, framing.is_inverse);
  if (stft.center != Center::none) framing.lead = framing.length / 2;
  if (stft.frames && !framing.is_inverse)
    fail(ErrorCode::invalid_transform,
         "a forward STFT's frames follow from its signal; leave them unset");
  if (framing.reflects && !framing.is_inverse && framing.samples <= framing.lead) {
    fail(ErrorCode::invalid_transform,
         "a signal of length {} is too short to reflect for frames of {}; it needs {}, or "
         "centring with zeros",
         framing.samples, framing.length, framing.lead + 1);
  }

  const Int spare = framing.samples + 2 * framing.lead - framing.length;
  if (!stft.frames && spare < 0) {
    fail(ErrorCode::invalid_transform, "a signal of length {} is shorter than a frame of {}",
         framing.samples, framing.length);
  }
  framing.frames =
      stft.frames ? checked_count(*stft.frames, "number of frames") : 1 + spare / framing.hop;
  if (framing.frames == 1) framing.hop = framing.length;
  if (framing.frames > max_reach / framing.hop) {
    fail(ErrorCode::invalid_transform,
         "{} frames with a hop of {} reach past the limit of {} samples", framing.frames,
         framing.hop, max_reach);
  }
  return framing;
}

void check_invertible(const Framing& framing, const std::vector<double>& weights,
                      Precision precision) {
  double peak = weights.empty() ? 1 : 0;
  for (const double weight : weights) peak = std::max(peak, std::abs(weight));
  const double limit = precision == Precision::float32 ? 1e12 : 1e140;
  if (peak > limit || (peak > 0 && peak < 1 / limit)) {
    fail(ErrorCode::invalid_transform,
         "the window's peak is {}; in this precision, an inverse STFT needs one from {} to {}",
         peak, 1 / limit, limit);
  }

  const std::vector<double> envelope = framing.envelope(weights);
  const Int end = std::min(framing.lead + framing.samples, framing.span());
  const Int repeating = framing.lead + (framing.depth() + 1) * framing.hop;
  for (Int place = framing.lead; place < end; ++place) {
    if (place == repeating) place = std::max(place, (framing.frames - 1) * framing.hop);
    const Int row = place / framing.hop;
    const Int skipped = std::clamp<Int>(row - framing.depth() + 1, 0, framing.spare_frames());
    const std::size_t index = as_size(place - skipped * framing.hop);
    // torch.istft's limit, for a window whose peak is 1.
    if (place >= end || (index < envelope.size() && envelope[index] > 1e-11 * peak * peak))
      continue;
    fail(ErrorCode::invalid_transform,
         "this window of {} with a hop of {} cannot be inverted: its frames give sample {} next to "
         "no weight. Use {}, or a window that does not fall to 0",
         framing.length, framing.hop, place - framing.lead,
         place == 0 ? "centring" : "a shorter hop");
  }
}

}  // namespace fftsmith
