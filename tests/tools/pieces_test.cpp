#include "runtime/host/pieces.hpp"

#include <array>

#include "tests/support/catch.hpp"
#include "tests/tools/fuzz.hpp"
#include "tools/command/files/streamed.hpp"

namespace fftsmith::tools {
namespace {

const DeviceInfo device{.memory_bytes = 1 << 30, .max_buffer_bytes = 1 << 28};

void fit(const ArrayJob& job, const ArrayLayout& file, std::size_t max_bytes, const char* profile) {
  host::Pieces::fitting(
      streamed_transform(job, file), host::Staging::packed, device, {.max_device_bytes = max_bytes},
      [profile](const Transform& piece) { return outline(piece, {.profile = profile}); });
}

/// Each figure in the refusal of `max_bytes` must be enough.
void check_retries(const ArrayJob& job, const ArrayLayout& file, std::size_t max_bytes,
                   const char* profile) {
  std::string message;
  try {
    fit(job, file, max_bytes, profile);
  } catch (const PieceTooLarge& refusal) {
    message = explain_refusal(refusal, job, device, max_bytes);
  }
  CAPTURE(message, profile);
  for (const std::string before : {"needs at least ", "give --max-memory "}) {
    REQUIRE_THAT(message, ContainsSubstring(before));
    const std::string rest = message.substr(message.find(before) + before.size());
    CHECK_NOTHROW(fit(job, file, parse_bytes(rest.substr(0, rest.find(','))), profile));
  }
}

}  // namespace

TEST_CASE("the memory that a refusal suggests is enough for a small convolution") {
  const ArrayLayout signal{element_type("f4"), {8, 17}};
  const ArrayJob job = convolution_job({}, signal, {element_type("f4"), {7, 7}});
  check_retries(job, signal, 1024, "cpu");
}

TEST_CASE("the memory that a refusal suggests is enough for any job") {
  constexpr std::array codes{"f4", "f8", "c8", "i2"};
  constexpr std::array profiles{"cpu", "gpu", "tiny-gpu"};
  Fuzz fuzz(5);
  for (int round = 0; round < 150; ++round) {
    Shape shape(1 + fuzz.below(3));
    for (std::size_t& length : shape) length = 2 + fuzz.below(shape.size() == 1 ? 3000 : 24);
    const ArrayLayout file{element_type(codes.at(fuzz.below(codes.size()))), shape};
    ArrayRequest asked;
    if (fuzz.coin()) asked.request.axes = {-1};
    asked.request.real = !file.type.complex && fuzz.coin();
    const ArrayLayout filter{file.type, Shape(1 + fuzz.below(shape.size()), 1 + fuzz.below(7))};
    const ArrayJob job =
        round % 3 == 0 ? convolution_job({}, file, filter) : transform_job(asked, file);
    const std::size_t data =
        host::Pieces(streamed_transform(job, file), host::Staging::packed, 1).buffer_bytes();
    check_retries(job, file, fuzz.coin() ? data - 1 : fuzz.below(data),
                  profiles.at(fuzz.below(profiles.size())));
  }
}

}  // namespace fftsmith::tools
