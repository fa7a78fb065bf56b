#include "tools/command/files/segments.hpp"

#include <algorithm>
#include <cstring>
#include <vector>

#include "tools/common/arithmetic.hpp"

namespace fftsmith::tools {
namespace {

using Index = std::ptrdiff_t;

constexpr std::size_t segment_bytes = std::size_t{1} << 20;
constexpr std::size_t piece_bytes = std::size_t{16} << 20;

/// Of samples or frames.
struct Range {
  Index begin = 0;
  Index end = 0;

  [[nodiscard]] std::size_t size() const { return static_cast<std::size_t>(end - begin); }
};

/// Overlapping stretches of the same number of frames, so that one plan serves them all. The last
/// is moved back to end with the frames.
///
/// Forward, a segment is not centred, and its reader supplies what lies beyond the signal. An
/// inverse one is centred as the whole is. So the first and last have the whole's ends, with their
/// fewer windows to divide by, and all other ends are dropped.
class Segments {
 public:
  Segments(const ArrayJob& job, std::size_t wanted_bytes)
      : whole_(job.problem.transform),
        stft_(whole_.stft.value()),
        lead_(stft_.center == Center::none ? 0 : stft_.length / 2),
        depth_(divide_up(stft_.length, stft_.hop)),
        samples_(whole_.shape.back()),
        frames_(stft_.frames.value_or(job.output.shape[whole_.shape.size() - 1])) {
    if (stft_.inverse) {
      // Beyond the frames are zeros, of which one is computed and then repeated.
      frames_ = std::min(frames_, divide_up(lead_ + samples_, stft_.hop));
      samples_ = std::min(samples_, (frames_ - 1) * stft_.hop + stft_.length - lead_ + 1);
    }
    const std::size_t overlap = stft_.inverse ? depth_ + 1 : 0;
    const std::size_t fitting = wanted_bytes / job.input.type.bytes() / (stft_.length + stft_.hop);
    const std::size_t most = std::max(fitting, 2 * overlap + 1);
    if (frames_ <= most) {
      each_ = step_ = frames_;
      return;
    }
    count_ = divide_up(frames_ - overlap, most - overlap);
    step_ = divide_up(frames_ - overlap, count_);
    each_ = step_ + overlap;
  }

  [[nodiscard]] std::size_t count() const { return count_; }

  /// The whole's, with an axis of segments ahead of time.
  [[nodiscard]] Transform transform() const {
    Transform transform = whole_;
    transform.shape.back() = count_;
    if (stft_.inverse) {
      transform.shape.push_back(samples_ - (frames_ - each_) * stft_.hop);
      transform.stft.value().frames = each_;
    } else {
      transform.shape.push_back(input(0).size());
      transform.stft.value().center = Center::none;
    }
    transform.axes = {whole_.shape.size()};
    for (Layout* const side : {&transform.input, &transform.output}) {
      for (std::size_t& axis : side->shifted) ++axis;
    }
    return transform;
  }

  /// What a segment reads. Forward that takes in any gap after its frames, so that memory bounds
  /// the range of several segments.
  [[nodiscard]] Range input(std::size_t segment) const {
    const std::size_t first = first_frame(segment);
    if (stft_.inverse) return range(first, first + each_, 0);
    const std::size_t last = count_ > 1 ? std::max(stft_.length, stft_.hop) : stft_.length;
    return range(first * stft_.hop, (first + each_ - 1) * stft_.hop + last, lead_);
  }

  /// The part of its own output that a segment gives to the whole.
  [[nodiscard]] Range kept(std::size_t segment) const {
    return range(boundary(segment), boundary(segment + 1),
                 first_frame(segment) * (stft_.inverse ? stft_.hop : 1));
  }

  /// How often the last value of a row is repeated.
  [[nodiscard]] std::size_t padding() const { return whole_.shape.back() - samples_; }

 private:
  static Range range(std::size_t begin, std::size_t end, std::size_t origin) {
    return {static_cast<Index>(begin) - static_cast<Index>(origin),
            static_cast<Index>(end) - static_cast<Index>(origin)};
  }

  [[nodiscard]] std::size_t first_frame(std::size_t segment) const {
    return std::min(segment * step_, frames_ - each_);
  }

  [[nodiscard]] std::size_t boundary(std::size_t segment) const {
    if (segment == count_) return stft_.inverse ? samples_ : frames_;
    if (segment == 0 || !stft_.inverse) return segment * step_;
    return (segment * step_ + depth_) * stft_.hop - lead_;
  }

  Transform whole_;
  Stft stft_;
  std::size_t lead_;
  /// The most frames that share a sample.
  std::size_t depth_;
  std::size_t samples_;
  std::size_t frames_;
  std::size_t count_ = 1;
  /// The frames of a segment, and from one segment to the next.
  std::size_t each_ = 0;
  std::size_t step_ = 0;
};

/// Holds a stretch of time of some rows of the input. It reads nothing twice as it moves along a
/// row, since a step back in an archive starts over.
class Stretch {
 public:
  Stretch(const ArrayJob& job, ArrayReader& input)
      : input_(input),
        staging_(job.input),
        time_(job.problem.transform.shape.size() - 1),
        total_(static_cast<Index>(input.layout().shape[time_])),
        width_(staging_.type.bytes()) {
    const Stft& stft = job.problem.transform.stft.value();
    if (stft.inverse) width_ *= input.layout().shape.back();
    if (!stft.inverse && stft.center == Center::reflect)
      reflected_ = static_cast<Index>(stft.length / 2);
  }

  /// `rows` is a box of the leading axes.
  void load(const Box& rows, Range wanted) {
    Range next{std::clamp<Index>(wanted.begin, 0, total_),
               std::clamp<Index>(wanted.end, 0, total_)};
    if (wanted.begin < 0) next.end = std::max(next.end, reflected_ + 1);
    if (wanted.end > total_) next.begin = std::min(next.begin, total_ - 1 - reflected_);
    const std::size_t count = checked_product(rows.shape);
    Range kept{next.begin, next.begin};
    if (count == 1 && rows.origin == origin_ && next.begin >= held_.begin &&
        next.begin < held_.end) {
      kept.end = std::min(held_.end, next.end);
      std::memmove(values_.data(), at(0, kept.begin), kept.size() * width_);
    }
    values_.resize(count * next.size() * width_);
    origin_ = rows.origin;
    held_ = next;
    if (kept.end == next.end) return;

    Box box{Shape(input_.layout().shape.size()), input_.layout().shape};
    std::ranges::copy(rows.origin, box.origin.begin());
    std::ranges::copy(rows.shape, box.shape.begin());
    box.origin[time_] = static_cast<std::size_t>(kept.end);
    box.shape[time_] = next.size() - kept.size();
    input_.read(box, {staging_.type, box.shape}, staging_.decoding, at(0, kept.end));
  }

  /// Copies from a row of the box, with reflections or zeros beyond its ends. Returns the end.
  std::byte* copy(std::size_t row, Range wanted, std::byte* to) {
    for (Index time = wanted.begin; time < wanted.end;) {
      const bool is_inside = time >= 0 && time < total_;
      const Range run{time, is_inside ? std::min(wanted.end, total_) : time + 1};
      if (time < -reflected_ || time >= total_ + reflected_) {
        std::memset(to, 0, width_);
      } else {
        const Index from = time < total_ ? std::abs(time) : 2 * (total_ - 1) - time;
        std::memcpy(to, at(row, from), run.size() * width_);
      }
      to += run.size() * width_;
      time = run.end;
    }
    return to;
  }

 private:
  char* at(std::size_t row, Index time) {
    return values_.data() + (row * held_.size() + Range{held_.begin, time}.size()) * width_;
  }

  ArrayReader& input_;
  Staging staging_;
  /// Its axis, its length, and the bytes of a sample or frame.
  std::size_t time_;
  Index total_;
  std::size_t width_;
  /// How far the signal is mirrored beyond each end.
  Index reflected_ = 0;
  Shape origin_;
  Range held_;
  std::vector<char> values_;
};

/// The rows and segments of a piece, which lie packed in that order.
struct Part {
  Part(const HostPiece& piece, std::size_t time)
      : rows{{&piece.origin[1], &piece.origin[time + 1]},
             {&piece.shape[1], &piece.shape[time + 1]}},
        row_count(checked_product(rows.shape)),
        first(piece.origin[time + 1]),
        end(first + piece.shape[time + 1]) {}

  Box rows;
  std::size_t row_count;
  std::size_t first;
  std::size_t end;
};

void run(const ArrayJob& job, const Segments& segments, ArrayReader& input,
         const Destination& destination, const ResultSink& sink, Progress& progress) {
  const std::size_t time = job.problem.transform.shape.size() - 1;
  Stretch stretch(job, input);
  const auto read = [&](const HostPiece& piece) {
    if (piece.index == 0) sink.open();
    progress.show(piece.index + 1, piece.count, "transforming");
    const Part part(piece, time);
    stretch.load(part.rows, {segments.input(part.first).begin, segments.input(part.end - 1).end});
    std::byte* to = piece.data;
    for (std::size_t row = 0; row < part.row_count; ++row) {
      for (std::size_t segment = part.first; segment < part.end; ++segment)
        to = stretch.copy(row, segments.input(segment), to);
    }
  };
  const auto write = [&](const HostPiece& piece) {
    const Part part(piece, time);
    const std::size_t width = job.output.strides[time] * job.output.type.bytes();
    const char* from = reinterpret_cast<const char*>(piece.data);
    for (std::size_t row = 0; row < part.row_count; ++row) {
      for (std::size_t segment = part.first; segment < part.end; ++segment) {
        const Range kept = segments.kept(segment);
        const std::string_view values(from + Range{0, kept.begin}.size() * width,
                                      kept.size() * width);
        sink.write(values);
        for (std::size_t i = 0; segment + 1 == segments.count() && i < segments.padding(); ++i)
          sink.write(values.substr(values.size() - width));
        from += piece.shape[time + 2] * width;
      }
    }
  };
  run_stream(job, segments.transform(), destination, piece_bytes, {read, write}, progress);
}

}  // namespace

void stream_short_time(const ArrayJob& job, ArrayReader& input, const Destination& destination,
                       const ResultSink& sink, Progress& progress) {
  if (job.output.bytes() == 0) return sink.open();
  // A refusal comes before any reading, and only that of the shortest segments is the user's.
  for (std::size_t bytes = segment_bytes;; bytes /= 4) {
    try {
      return run(job, Segments(job, bytes), input, destination, sink, progress);
    } catch (const PieceTooLarge&) {
      if (bytes == 0) throw;
    }
  }
}

}  // namespace fftsmith::tools
