#include <future>
#include <stdexcept>

#include "tests/host/lines.hpp"
#include "tests/host/spy.hpp"
#include "tests/support/catch.hpp"

namespace fftsmith::test {
namespace {

std::span<Complex> lines_of(const HostPiece& piece) {
  return {reinterpret_cast<Complex*>(piece.data), 8 * piece.shape[0]};
}

void read_signal(const HostPiece& piece) {
  const std::span<Complex> lines = lines_of(piece);
  std::copy_n(&signal[8 * piece.origin[0]], lines.size(), lines.begin());
}

/// In ten pieces, or five in place.
void run(const HostStream& stream, Placement placement = Placement::out_of_place) {
  transform_stream({.shape = {8}, .batch = batch, .placement = placement}, Direction::forward,
                   stream, on_test_device({.piece_bytes = 2 * 101 * 8 * sizeof(Complex)}));
}

}  // namespace

TEST_CASE("a stream's pieces arrive in order") {
  const Spy spy(GENERATE(true, false));
  const Placement placement = GENERATE(Placement::out_of_place, Placement::in_place);
  Lines spectra;
  HostPiece last;
  run({read_signal,
       [&](const HostPiece& piece) {
         std::ranges::copy(lines_of(piece), std::back_inserter(spectra));
         last = piece;
       }},
      placement);
  CHECK(are_close(spectra, dft_of(signal, 8)));
  CHECK(last.count == (placement == Placement::in_place ? 5 : 10));
  CHECK(last.index == last.count - 1);
  CHECK(last.strides == std::vector<std::size_t>{8, 1});
  CHECK((spy.uploads == 0) == spy.shares_host_memory);
}

TEST_CASE("one piece is emptied while the next is on the device and a third is filled") {
  const Spy spy(false);
  std::promise<void> third_is_asked_for;
  std::size_t uploads = 0;
  // Without the overlap, this would never end.
  run({[&](const HostPiece& piece) {
         read_signal(piece);
         if (piece.index != 2) return;
         uploads = spy.uploads;
         third_is_asked_for.set_value();
       },
       [&](const HostPiece& piece) {
         if (piece.index == 0) third_is_asked_for.get_future().wait();
       }},
      GENERATE(Placement::out_of_place, Placement::in_place));
  CHECK(uploads == 2);
}

TEST_CASE("an exception from either end stops a stream") {
  const Spy spy(GENERATE(true, false));
  const std::size_t doomed = GENERATE(0U, 4U, 9U);
  const auto failing = [doomed](const HostPiece& piece) {
    if (piece.index == doomed) throw std::runtime_error("the disk is gone");
  };
  CHECK_THROWS_WITH(run({failing, [](const HostPiece&) {}}), "the disk is gone");
  CHECK_THROWS_WITH(run({read_signal, failing}), "the disk is gone");
  CHECK_THROWS_WITH(run({read_signal}), "the stream has no sink");
}

}  // namespace fftsmith::test
