// The plans of distributed transforms, which need neither MPI nor a device.

#include "runtime/stages/distribution.hpp"

#include "runtime/mpi/devices.hpp"
#include "tests/support/catch.hpp"

namespace fftsmith::stages {
namespace {

std::vector<Box> all(decltype(slab) share, const Shape& shape, std::size_t axis,
                     std::size_t ranks) {
  std::vector<Box> boxes(ranks);
  for (std::size_t rank = 0; rank < ranks; ++rank) boxes[rank] = share(shape, axis, rank, ranks);
  return boxes;
}

std::size_t exchanges(const Distribution& plan) {
  return static_cast<std::size_t>(std::ranges::count_if(
      plan.steps, [](const Step& step) { return step.target != step.result; }));
}

/// What a rank receives in each exchange must tile its share. Returns its most senders in any.
std::size_t check_arrivals(const Distribution& plan, std::size_t rank) {
  std::size_t most_senders = 0;
  for (const Step& step : plan.steps) {
    if (step.target == step.result) continue;
    const Array& target = plan.arrays[step.target];
    const Box& own = target.shares[rank].boxes.at(0);
    std::vector<Box> boxes;
    std::size_t senders = 0;
    for (std::size_t sender = 0; sender < target.shares.size(); ++sender) {
      const std::vector<Message> messages = plan.messages(step, sender, rank);
      if (!messages.empty()) ++senders;
      for (const Message& message : messages) {
        Box& box = boxes.emplace_back(message.box);
        for (std::size_t dim = 0; dim < box.origin.size(); ++dim)
          box.origin[dim] -= own.origin[dim];
      }
    }
    CHECK_NOTHROW(check_tiling("received", own.shape, boxes));
    CHECK(std::ranges::max(boxes, {}, &Box::size).size() * target.form.element_bytes <= INT32_MAX);
    most_senders = std::max(most_senders, senders);
  }
  return most_senders;
}

}  // namespace

TEST_CASE("slabs take two exchanges, and one if the output stays transposed") {
  const Shape shape{256, 256, 256};
  const std::vector<Box> planes = all(slab, shape, 0, 16);
  const Distribution natural({.shape = shape}, planes, planes);
  const Distribution transposed({.shape = shape}, planes, all(slab, shape, 1, 16));
  CHECK(exchanges(natural) == 2);
  CHECK(exchanges(transposed) == 1);
  CHECK(natural.steps.front().pieces > 1);
  CHECK(check_arrivals(natural, 5) == 16);
}

TEST_CASE("thousands of pencils exchange only within the rows and columns of their grid") {
  const Distribution plan({.shape = {1024, 1024, 1024}, .kind = Kind::real_to_complex},
                          all(pencil, {1024, 1024, 1024}, 2, 4096),
                          all(pencil, {1024, 1024, 513}, 0, 4096));
  CHECK(exchanges(plan) == 2);
  for (const std::size_t rank : {0U, 1234U, 4095U}) CHECK(check_arrivals(plan, rank) == 64);
  CHECK_THAT(plan.text(), ContainsSubstring("transform axes (1) on 4096 ranks"));
}

TEST_CASE("bricks go through slabs, and through pencils once the ranks outnumber the planes") {
  const auto [side, expected] = GENERATE(std::pair(2U, 3U), std::pair(12U, 4U));
  const Shape shape{100, 90, 110};
  std::vector<Box> bricks(side * side * side);
  for (std::size_t rank = 0; rank < bricks.size(); ++rank)
    bricks[rank] = cell_of(shape, {side, side, side}, rank);
  const Distribution plan({.shape = shape}, bricks, bricks);
  CHECK(exchanges(plan) == expected);
  check_arrivals(plan, 3);
}

TEST_CASE("a box of more than 2^31 bytes goes in messages that MPI can count") {
  const Shape shape{2, std::size_t{1} << 33};
  const Distribution plan({.shape = shape, .precision = Precision::float64}, all(slab, shape, 0, 2),
                          all(slab, shape, 1, 2));
  CHECK(check_arrivals(plan, 1) == 2);
}

TEST_CASE("a long line is split over all ranks, and a prime one is left to one") {
  const auto [length, text] = GENERATE(std::pair(1U << 30, "and twiddle on 1024 ranks"),
                                       std::pair(1000003U, "(0) on 1 ranks"));
  const std::vector<Box> ranges = all(slab, {length}, 0, 1024);
  CHECK_THAT(Distribution({.shape = {length}}, ranges, ranges).text(), ContainsSubstring(text));
}

TEST_CASE("a rank's memory stays within three times its share") {
  const Shape shape{384, 384, 384};
  const Kind kind = GENERATE(Kind::complex, Kind::real_to_complex, Kind::complex_to_real);
  const bool has_pencils = GENERATE(false, true);
  const bool is_transposed = GENERATE(false, true);
  const Transform transform{
      .shape = shape, .kind = kind, .may_overwrite_input = kind == Kind::complex_to_real};
  const auto boxes = [&](const Operand& side, bool is_spectrum) {
    const bool is_turned = is_spectrum && is_transposed;
    return has_pencils ? all(pencil, side.shape, is_turned ? 0 : 2, 16)
                       : all(slab, side.shape, is_turned ? 1 : 0, 16);
  };
  const Operands sides = operands(transform);
  const Distribution plan(transform, boxes(sides.input, kind == Kind::complex_to_real),
                          boxes(sides.output, kind != Kind::complex_to_real));
  CAPTURE(kind, has_pencils, is_transposed);
  // 193 terms do not divide, so a rank's share of some array may be above the mean.
  for (const std::size_t rank : {0U, 15U}) {
    std::size_t share = 0;
    for (const Array& array : plan.arrays) share = std::max(share, array.bytes(rank));
    CHECK(plan.arrays.front().bytes(rank) + plan.arrays.back().bytes(rank) +
              plan.homes(rank).all_work_bytes() <=
          3 * share);
  }
}

TEST_CASE("boxes that do not tile the array are refused") {
  const auto [second, cause] = GENERATE(values<std::pair<Box, const char*>>({
      {{{1, 0}, {3, 4}}, "boxes of ranks 0 and 1 overlap in [1:2, 0:4]"},
      {{{2, 0}, {2, 3}}, "hold 14 of the 16 elements"},
      {{{2, 0}, {3, 4}}, "box of rank 1, [2:5, 0:4], reaches beyond"},
      {{{SIZE_MAX, 0}, {2, 4}}, "reaches beyond"},
  }));
  CHECK_THROWS_WITH(
      Distribution({.shape = {4, 4}}, all(slab, {4, 4}, 0, 2), {{{0, 0}, {2, 4}}, second}),
      ContainsSubstring(cause));
}

TEST_CASE("what cannot be distributed is refused") {
  const std::vector<Box> whole{{{0, 0}, {4, 4}}};
  CHECK_THROWS_WITH(Distribution({.shape = {4, 4}, .input = {.strides = {1, 4}}}, whole, whole),
                    ContainsSubstring("no strides"));
  CHECK_THROWS_WITH(Distribution({.shape = {4, 4}, .filter = Filter{{1, 1}}}, whole, whole),
                    ContainsSubstring("no filter"));
  CHECK_THROWS_WITH(Distribution({.shape = {4, 4}}, whole, whole, Scalar::int16),
                    ContainsSubstring("floating-point"));
}

TEST_CASE("the ranks of a node take turns at its devices") {
  const std::vector<DeviceInfo> devices{{.index = 0, .type = "cpu", .name = "c", .platform = "p"},
                                        {.index = 1, .type = "gpu", .name = "a", .platform = "v"},
                                        {.index = 2, .type = "gpu", .name = "b", .platform = "v"},
                                        {.index = 3, .type = "gpu", .name = "a", .platform = "w"}};
  for (std::size_t place = 0; place < 4; ++place) {
    CHECK(mpi::device_in_turn("gpu", devices, place).index == 1 + place % 2);
    CHECK(mpi::device_in_turn("2", devices, place).index == 2);
    CHECK(mpi::device_in_turn("cpu", devices, place).index == 0);
  }
}

}  // namespace fftsmith::stages
