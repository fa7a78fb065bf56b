#include "tools/command/files/sound.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <climits>
#include <cmath>
#include <sndfile.hh>
#include <stdexcept>
#include <vector>

namespace fftsmith::tools {
namespace {

namespace fs = std::filesystem;

/// The values of all channels that are coded at a time.
constexpr sf_count_t block_values = sf_count_t{1} << 20;

// Reading

[[noreturn]] void fail_samples(std::string_view cause) {
  throw std::runtime_error(fmt::format(
      "it is cut short or damaged: its samples are truncated or unreadable ({})", cause));
}

SndfileHandle opened(const fs::path& path, int mode = SFM_READ, int format = 0, int channels = 0,
                     int rate = 0) {
  SndfileHandle file(path.c_str(), mode, format, channels, rate);
  if (file.rawHandle() != nullptr) return file;
  throw std::runtime_error(
      mode == SFM_READ
          ? fmt::format("it is cut short, damaged or not a sound file ({})", file.strError())
          : file.strError());
}

template <class Real>
sf_count_t read_frames(SndfileHandle& file, Real* values, sf_count_t most) {
  const sf_count_t count = file.readf(values, most);
  if (file.error() != SF_ERR_NO_ERROR) fail_samples(file.strError());
  return count;
}

template <class Real>
class ChannelBuffer final : public std::streambuf {
 public:
  ChannelBuffer(const SndfileHandle& file, sf_count_t frames) : file_(file), frames_(frames) {}

 private:
  /// Keeps all channels, so that a short file is decoded only once.
  void decode_from(sf_count_t frame) {
    if (frame != first_ + count_ && file_.seek(frame, SEEK_SET) != frame)
      fail_samples("a seek failed");
    first_ = frame;
    count_ = std::min(frames_ - frame, block_values / file_.channels());
    block_.resize(static_cast<std::size_t>(count_ * file_.channels()));
    if (read_frames(file_, block_.data(), count_) != count_) fail_samples("they end early");
  }

  int_type underflow() override {
    if (next_ >= frames_ * file_.channels()) return traits_type::eof();
    const sf_count_t frame = next_ % frames_;
    if (frame < first_ || frame >= first_ + count_) decode_from(frame);
    run_.resize(static_cast<std::size_t>(std::min<sf_count_t>(first_ + count_ - frame, 1024)));
    const sf_count_t channels = file_.channels();
    const Real* const values = block_.data() + (frame - first_) * channels + next_ / frames_;
    for (sf_count_t i = 0; i < std::ssize(run_); ++i) run_.data()[i] = values[i * channels];
    next_ += std::ssize(run_);
    char* const bytes = reinterpret_cast<char*>(run_.data());
    setg(bytes, bytes, bytes + run_.size() * sizeof(Real));
    return traits_type::to_int_type(*bytes);
  }

  /// From where it stands, by whole samples: all that ArrayReader asks for.
  pos_type seekoff(off_type offset, std::ios::seekdir from, std::ios::openmode) override {
    constexpr off_type width = sizeof(Real);
    const off_type target = next_ * width - (egptr() - gptr()) + offset;
    if (from != std::ios::cur || target < 0 || target % width != 0) return -1;
    next_ = target / width;
    setg(nullptr, nullptr, nullptr);
    return target;
  }

  SndfileHandle file_;
  sf_count_t frames_;
  /// The block's frames.
  sf_count_t first_ = 0;
  sf_count_t count_ = 0;
  std::vector<Real> block_;
  /// A part of one channel, and the element of the array that follows it.
  std::vector<Real> run_;
  sf_count_t next_ = 0;
};

/// Decodes a FLAC file whose header does not say, as after a pipe.
sf_count_t count_frames(SndfileHandle file) {
  std::vector<float> values(block_values);
  sf_count_t frames = 0;
  while (const sf_count_t count = read_frames(file, values.data(), block_values / file.channels()))
    frames += count;
  return frames;
}

/// Before any work, and even if the work needs only the beginning.
void check_last_frame(SndfileHandle file) {
  std::vector<float> values(static_cast<std::size_t>(file.channels()));
  if (file.seek(file.frames() - 1, SEEK_SET) < 0 || read_frames(file, values.data(), 1) != 1)
    fail_samples(fmt::format("its header promises {}", file.frames()));
}

/// Opens the samples as bare ones, since libsndfile would believe the header's size.
void reopen_to_end(SndfileHandle& file, const fs::path& path, std::size_t start) {
  const int subtype = file.format() & SF_FORMAT_SUBMASK;
  if (subtype > SF_FORMAT_ALAW)
    throw std::runtime_error("its header does not give the size of its compressed samples");
  const int order =
      (file.format() & SF_FORMAT_ENDMASK) == SF_ENDIAN_BIG ? SF_ENDIAN_BIG : SF_ENDIAN_LITTLE;
  file =
      opened(path, SFM_READ, SF_FORMAT_RAW | subtype | order, file.channels(), file.samplerate());
  auto offset = static_cast<sf_count_t>(start);
  if (file.command(SFC_SET_RAW_START_OFFSET, &offset, sizeof offset) != 0 ||
      file.seek(0, SEEK_SET) != 0)
    fail_samples(file.strError());
}

// Writing

struct Encoding {
  int subtype;
  int bits;
  bool is_integer = true;
};

Encoding encoding_of(const SoundFormat& format) {
  if (!format.type && format.is_flac) return {SF_FORMAT_PCM_24, 24};
  const Scalar scalar = format.type ? format.type->part.scalar : Scalar::float32;
  if (scalar == Scalar::int16) return {SF_FORMAT_PCM_16, 16};
  if (format.is_flac) throw std::runtime_error("FLAC takes --to int16, or by default 24 bits");
  if (scalar == Scalar::int32) return {SF_FORMAT_PCM_32, 32};
  if (scalar == Scalar::float32) return {SF_FORMAT_FLOAT, 32, false};
  if (scalar == Scalar::float64) return {SF_FORMAT_DOUBLE, 64, false};
  throw std::runtime_error("WAV takes --to int16, int32, float32 or float64");
}

std::size_t channels_of(const Shape& shape) { return shape.size() == 1 ? 1 : shape.front(); }

/// Rounds to the steps that reading divides by, so that a file comes back as it was. libsndfile's
/// own factor is one step less.
std::size_t quantize(std::vector<double>& values, int bits) {
  const double full = std::ldexp(1, bits - 1);
  std::size_t clipped = 0;
  for (double& value : values) {
    if (std::isnan(value)) throw std::runtime_error("a sample is NaN, which no integer holds");
    if (std::abs(value) > 1.0001) ++clipped;
    value = std::clamp(std::nearbyint(value * full), -full, full - 1);
  }
  return clipped;
}

}  // namespace

Sound open_sound(const fs::path& path, const WavData& data) {
  SndfileHandle file = opened(path);
  const bool is_flac = (file.format() & SF_FORMAT_TYPEMASK) == SF_FORMAT_FLAC;
  if (!is_flac && data.offset == 0)
    throw std::runtime_error("it is not a sound file in WAV or FLAC");
  sf_count_t frames = file.frames();
  if (data.open_frames) {
    reopen_to_end(file, path, data.offset);
    frames = static_cast<sf_count_t>(*data.open_frames);
  } else if (is_flac && (frames == 0 || frames == SF_COUNT_MAX)) {
    frames = count_frames(opened(path));
  } else if (is_flac) {
    check_last_frame(opened(path));
  }
  if (frames == 0) throw std::runtime_error("it is empty or cut short: it holds no samples");

  const int subtype = file.format() & SF_FORMAT_SUBMASK;
  const bool is_wide = subtype == SF_FORMAT_PCM_32 || subtype == SF_FORMAT_DOUBLE;
  Shape shape{static_cast<std::size_t>(frames)};
  if (file.channels() > 1) shape.insert(shape.begin(), static_cast<std::size_t>(file.channels()));
  Sound sound{nullptr,
              {element_type(is_wide ? Precision::float64 : Precision::float32, false), shape},
              file.samplerate()};
  if (is_wide) {
    sound.stream = std::make_unique<ChannelBuffer<double>>(file, frames);
  } else {
    sound.stream = std::make_unique<ChannelBuffer<float>>(file, frames);
  }
  return sound;
}

void check_sound(const ArrayLayout& array, const SoundFormat& format) {
  encoding_of(format);
  if (format.is_flac && format.rate > 65535 && (format.rate > 655350 || format.rate % 10 != 0))
    throw std::runtime_error("above 65535, a FLAC file's --rate is a multiple of 10, up to 655350");
  const std::size_t most = format.is_flac ? 8 : 1024;
  const std::size_t channels = channels_of(array.shape);
  if (array.type.complex || array.shape.size() > 2 || channels == 0 || channels > most) {
    throw std::runtime_error(
        fmt::format("a sound is real samples in 1 to {} channels, not {} of shape ({})", most,
                    array.type.name(), fmt::join(array.shape, ", ")));
  }
}

std::size_t write_sound(ArrayReader& array, const SoundFormat& format, const fs::path& path) {
  array.raise_rank(2);
  const std::size_t channels = array.layout().shape.front();
  const std::size_t frames = array.layout().shape.back();
  const Encoding encoding = encoding_of(format);
  const bool is_long = channels * frames * static_cast<std::size_t>(encoding.bits / 8) > INT_MAX;
  const int container = format.is_flac ? SF_FORMAT_FLAC : is_long ? SF_FORMAT_RF64 : SF_FORMAT_WAV;
  SndfileHandle file = opened(path, SFM_WRITE, container | encoding.subtype,
                              static_cast<int>(channels), format.rate);
  file.command(SFC_SET_NORM_DOUBLE, nullptr, SF_FALSE);
  const std::size_t step = static_cast<std::size_t>(block_values) / channels;
  std::size_t clipped = 0;
  std::vector<double> values;
  for (std::size_t first = 0; first < frames; first += step) {
    const Shape block{channels, std::min(step, frames - first)};
    values.resize(checked_product(block));
    array.read({{0, first}, block}, {element_type(Precision::float64, false), block, {1, channels}},
               Decoding{}, reinterpret_cast<char*>(values.data()));
    if (encoding.is_integer) clipped += quantize(values, encoding.bits);
    if (file.write(values.data(), std::ssize(values)) != std::ssize(values))
      throw std::runtime_error(file.strError());
  }
  // Closing writes the rest, and does not report a full disk.
  file = {};
  if (ArrayReader({.path = path.string()}).layout().shape.back() != frames)
    throw std::runtime_error("its end could not be written");
  return clipped;
}

}  // namespace fftsmith::tools
