#include "runtime/stages/distribution.hpp"

#include <fmt/ranges.h>

#include <numeric>
#include <utility>

#include "generator/model/fail.hpp"
#include "runtime/stages/placement.hpp"

namespace fftsmith::stages {
namespace {

/// A shorter message takes mostly its latency.
constexpr std::size_t least_message_bytes = std::size_t{32} << 10;

Transform checked(const Transform& whole, std::optional<Scalar> wire) {
  constexpr ErrorCode invalid = ErrorCode::invalid_transform;
  const Operands sides = operands(whole);
  if (whole.filter || whole.stft || whole.has_callbacks())
    fail(invalid, "a distributed transform takes no filter, frames or callbacks");
  for (const Layout* layout : {&whole.input, &whole.output}) {
    if (!layout->strides.empty() || layout->batch_stride || layout->planar)
      fail(invalid, "a rank's box is packed and row-major, so a layout takes no strides or planes");
  }
  const Dims axes = whole.axes.of_rank(whole.shape.size());
  for (std::size_t axis = 0; axis < whole.shape.size(); ++axis) {
    if (!contains(axes, axis) && sides.input.shape[axis] != whole.shape[axis])
      fail(invalid, "axis {} is looped over, so a distributed input cannot be longer there", axis);
  }
  constexpr std::array floats{Scalar::float16, Scalar::bfloat16, Scalar::float32, Scalar::float64};
  if (wire && std::ranges::count(floats, *wire) == 0)
    fail(ErrorCode::invalid_argument, "the type on the wire must be a floating-point one");
  return whole;
}

bool is_empty(const Box& box) { return std::ranges::count(box.shape, 0) > 0; }

std::vector<Box> with_batch(std::vector<Box> boxes, const Transform& whole) {
  for (Box& box : boxes) {
    if (is_empty(box)) box.origin = box.shape = Shape(whole.shape.size());
    box.origin.insert(box.origin.begin(), 0);
    box.shape.insert(box.shape.begin(), whole.batch);
  }
  return boxes;
}

/// A line that is whole somewhere stays so, and so do enough lines for every rank to have one.
bool wants_split(const Transform& whole, const std::vector<Box>& inputs,
                 const std::vector<Box>& outputs) {
  const auto is_shared = [](const std::vector<Box>& boxes) {
    return std::ranges::count(boxes, false, is_empty) > 1;
  };
  return whole.shape.size() == 1 && whole.kind == Kind::complex && whole.batch < inputs.size() &&
         is_shared(inputs) && is_shared(outputs);
}

Array packed(const Form& form, const Dims& order, const std::vector<Box>& boxes) {
  Array array{form, order};
  for (const Box& box : boxes) {
    Share& share = array.shares.emplace_back();
    if (is_empty(box)) continue;
    share = {{box}, packed_strides(box.shape, order)};
    share.first = share.offset(box.origin);
  }
  return array;
}

/// Ranges of a line, as the matrix that its split makes of it.
Array ranges_as_matrix(const Form& form, const Dims& order, const std::vector<Box>& ranges) {
  Array array{form, order};
  const std::size_t slow = order[1];
  const std::size_t fast = order[2];
  const std::size_t width = form.shape[fast];
  for (const Box& range : ranges) {
    Share& share = array.shares.emplace_back(
        Share{.strides = packed_strides(form.shape, order), .first = range.origin[1]});
    share.strides[0] = static_cast<std::ptrdiff_t>(range.shape[1]);
    for (std::size_t at = range.origin[1]; at < range.end(1);) {
      Box& box = share.boxes.emplace_back(Box{Shape(3), form.shape});
      const std::size_t left = range.end(1) - at;
      box.origin[slow] = at / width;
      box.origin[fast] = at % width;
      box.shape[fast] = std::min(width - at % width, left);
      box.shape[slow] = box.shape[fast] == width ? left / width : 1;
      at += box.shape[slow] * box.shape[fast];
    }
  }
  return array;
}

/// The boxes, whole along a stage's dimensions.
std::vector<Box> completed(std::vector<Box> boxes, const Dims& dims, const Shape& shape) {
  for (Box& box : boxes) {
    if (is_empty(box)) continue;
    for (const std::size_t dim : dims) box.shape[dim] = shape[dim];
  }
  return boxes;
}

bool works_in_place(const Array& source, const Array& result) {
  return source.form == result.form && source.order == result.order;
}

std::string bytes_text(std::size_t bytes) {
  constexpr std::array units{"B", "KiB", "MiB", "GiB", "TiB"};
  std::size_t unit = 0;
  std::size_t size = 1;
  for (; bytes >= 1024 * size && unit + 1 < units.size(); size *= 1024) ++unit;
  return fmt::format("{:.4g} {}", static_cast<double>(bytes) / static_cast<double>(size),
                     units[unit]);
}

}  // namespace

std::size_t Share::size() const {
  std::size_t size = 0;
  for (const Box& box : boxes) size += box.size();
  return size;
}

std::size_t Share::offset(const Shape& position) const {
  std::size_t index = 0;
  for (std::size_t dim = 0; dim < position.size(); ++dim)
    index += position[dim] * static_cast<std::size_t>(strides[dim]);
  return index - first;
}

std::size_t Homes::all_work_bytes() const {
  return std::accumulate(work_bytes.begin(), work_bytes.end(), std::size_t{0});
}

Distribution::Distribution(const Transform& whole, const std::vector<Box>& inputs,
                           const std::vector<Box>& outputs, std::optional<Scalar> wire,
                           Limits limits)
    : decomposition(checked(whole, wire)), limits_(limits) {
  const Operands sides = operands(whole);
  check_tiling("input", sides.input.shape, inputs);
  check_tiling("output", sides.output.shape, outputs);
  // The twiddles need the precision's own type.
  const bool is_split = wants_split(whole, inputs, outputs) && decomposition.split_longest_axis();
  if (!is_split) decomposition = Decomposition(whole, wire);

  const std::vector<Box> from = with_batch(inputs, whole);
  const std::vector<Box> to = with_batch(outputs, whole);
  const std::vector<Placed> placed = is_split ? place_stages(decomposition, from.size(), {}, {})
                                              : place_stages(decomposition, from.size(), from, to);
  Dims row_major(decomposition.input_strides().size());
  std::iota(row_major.begin(), row_major.end(), 0);
  // A split's last kernel transposes, so that no exchange has to.
  const Dims last_order = is_split ? Dims{0, 2, 1} : row_major;
  const auto of_caller = is_split ? ranges_as_matrix : packed;

  arrays.push_back(of_caller(placed.front().stage.input, row_major, from));
  // In place, a lone stage could overwrite its input, or have it overwritten by what arrives.
  if (whole.placement == Placement::in_place && placed.size() == 1) {
    const auto& [stage, boxes] = placed.front();
    const Array source =
        packed(stage.input, row_major, completed(boxes, stage.dims, stage.input.shape));
    if (source.shares == arrays.back().shares && (stage.input != stage.output || from != to))
      add_exchange(source);
  }
  for (const auto& [stage, boxes] : placed)
    add_stage(stage, boxes, stage.is_last ? last_order : row_major);
  Array output = of_caller(placed.back().stage.output, last_order, to);
  if (output.shares != arrays.back().shares) add_exchange(std::move(output));
  for (Step& step : steps) {
    if (step.stage) cut_into_pieces(step);
  }
}

void Distribution::add_exchange(Array target) {
  const std::size_t last = arrays.size() - 1;
  if (steps.empty() || steps.back().target != steps.back().result)
    steps.push_back({.source = last, .result = last});
  arrays.push_back(std::move(target));
  steps.back().target = last + 1;
}

void Distribution::add_stage(const Stage& stage, const std::vector<Box>& boxes,
                             const Dims& result_order) {
  Array source =
      packed(stage.input, arrays.back().order, completed(boxes, stage.dims, stage.input.shape));
  if (source.shares != arrays.back().shares) add_exchange(std::move(source));
  const std::size_t last = arrays.size() - 1;
  arrays.push_back(
      packed(stage.output, result_order, completed(boxes, stage.dims, stage.output.shape)));
  steps.push_back({stage, last, last + 1, last + 1});
}

void Distribution::cut_into_pieces(Step& step) const {
  const Array& result = arrays[step.result];
  const Box& largest = std::ranges::max_element(result.shares, {}, &Share::size)->boxes.front();
  const auto peers = static_cast<std::size_t>(
      std::ranges::count_if(arrays[step.target].shares, [&](const Share& share) {
        return std::ranges::any_of(share.boxes, [&](const Box& box) { return meet(box, largest); });
      }));
  const std::size_t least_bytes =
      std::max(limits_.piece_bytes, peers * std::min(least_message_bytes, limits_.piece_bytes / 8));
  const std::size_t wanted = std::clamp<std::size_t>(
      largest.size() * result.form.element_bytes / least_bytes, 1, limits_.pieces);
  for (const std::size_t dim : result.order) {
    const std::size_t count = std::min(largest.shape[dim], wanted);
    if (contains(step.stage.value().dims, dim) || count <= step.pieces) continue;
    step.cut_dim = dim;
    step.pieces = count;
  }
}

std::vector<Box> Distribution::pieces(const Step& step, std::size_t rank) const {
  std::vector<Box> pieces;
  const std::size_t dim = step.cut_dim;
  for (const Box& box : arrays[step.result].shares[rank].boxes) {
    const std::size_t length = divide_up(box.shape[dim], step.pieces);
    for (std::size_t at = box.origin[dim]; at < box.end(dim); at += length) {
      Box& piece = pieces.emplace_back(box);
      piece.origin[dim] = at;
      piece.shape[dim] = std::min(length, box.end(dim) - at);
    }
  }
  return pieces;
}

std::vector<Message> Distribution::messages(const Step& step, std::size_t sender,
                                            std::size_t receiver) const {
  std::vector<Message> messages;
  if (step.target == step.result) return messages;
  const Array& target = arrays[step.target];
  for (const Box& wanted : target.shares[receiver].boxes) {
    if (std::ranges::none_of(arrays[step.result].shares[sender].boxes,
                             [&](const Box& held) { return meet(held, wanted); }))
      continue;
    const std::vector<Box> held = pieces(step, sender);
    for (std::size_t piece = 0; piece < held.size(); ++piece) {
      if (meet(held[piece], wanted))
        messages.push_back({piece, sender, receiver, intersection(held[piece], wanted)});
    }
  }
  for (std::size_t i = 0; i < messages.size(); ++i) {
    for (const std::size_t dim : target.order) {
      while (messages[i].box.shape[dim] > 1 &&
             messages[i].box.size() * target.form.element_bytes > limits_.message_bytes) {
        Message rest = messages[i];
        rest.box.shape[dim] /= 2;
        messages[i].box.shape[dim] -= rest.box.shape[dim];
        rest.box.origin[dim] = messages[i].box.end(dim);
        messages.push_back(std::move(rest));
      }
    }
  }
  std::ranges::stable_sort(messages, {}, &Message::piece);
  return messages;
}

Homes Distribution::homes(std::size_t rank) const {
  const bool in_place = decomposition.whole().placement == Placement::in_place;
  std::optional<Homes> best;
  search_homes(rank, {{in_place ? Homes::output : Homes::input}}, best);
  return best.value();
}

// NOLINTNEXTLINE(misc-no-recursion): once for each array.
void Distribution::search_homes(std::size_t rank, Homes partial, std::optional<Homes>& best) const {
  if (best && partial.all_work_bytes() >= best->all_work_bytes()) return;
  const std::size_t index = partial.of_array.size();
  if (index == arrays.size()) {
    best = std::move(partial);
    return;
  }
  const Transform& whole = decomposition.whole();
  const bool in_place = whole.placement == Placement::in_place;
  const std::size_t input_room = arrays.front().bytes(rank);
  const std::size_t output_room = std::max(arrays.back().bytes(rank), in_place ? input_room : 0);
  const std::size_t bytes = arrays[index].bytes(rank);
  const Step& step = *std::ranges::find_if(steps, [&](const Step& s) { return s.target >= index; });
  // Pieces arrive while the stage still reads its source.
  const bool may_share = index == step.result && works_in_place(arrays[step.source], arrays[index]);
  for (std::size_t home = 0; home < Homes::first_work + partial.work_bytes.size(); ++home) {
    if (index + 1 == arrays.size() && home != Homes::output) continue;
    if (!may_share && (home == partial.of_array[step.source] || home == partial.of_array.back()))
      continue;
    if (home == Homes::input && (in_place || !whole.may_overwrite_input || bytes > input_room))
      continue;
    if (home == Homes::output && bytes > output_room) continue;
    Homes next = partial;
    next.of_array.push_back(home);
    if (home >= Homes::first_work) {
      std::size_t& room = next.work_bytes[home - Homes::first_work];
      room = std::max(room, bytes);
    }
    search_homes(rank, std::move(next), best);
  }
}

std::string Distribution::text() const {
  const std::size_t ranks = arrays.front().shares.size();
  std::string text;
  for (const Step& step : steps) {
    const Array& result = arrays[step.result];
    if (step.stage) {
      const Stage& stage = *step.stage;
      Dims axes = stage.dims;
      std::ranges::sort(axes);
      for (std::size_t& axis : axes) --axis;
      const Shape& shape =
          std::ranges::max_element(result.shares, {}, &Share::size)->boxes.front().shape;
      text += fmt::format(
          "transform axes ({}){} on {} ranks, to boxes of up to {}\n", fmt::join(axes, ", "),
          stage.twiddles ? " and twiddle" : "",
          std::ranges::count_if(result.shares, [](const Share& it) { return it.size() > 0; }),
          fmt::join(std::span(shape).subspan(result.form.shape[0] > 1 ? 0 : 1), " x "));
    }
    if (step.target == step.result) continue;
    std::size_t peers = 0;
    std::size_t elements = 0;
    for (std::size_t peer = 1; peer < ranks; ++peer) {
      const std::vector<Message> sent = messages(step, 0, peer);
      peers += sent.empty() ? 0U : 1U;
      for (const Message& message : sent) elements += message.box.size();
    }
    text += fmt::format("exchange  in {} piece{}; rank 0 sends {} to {} of the others\n",
                        step.pieces, step.pieces == 1 ? "" : "s",
                        bytes_text(elements * result.form.element_bytes), peers);
  }
  return text + fmt::format("memory    of rank 0: input {}, output {}, work {}\n",
                            bytes_text(arrays.front().bytes(0)), bytes_text(arrays.back().bytes(0)),
                            bytes_text(homes(0).all_work_bytes()));
}

}  // namespace fftsmith::stages
