#include <fmt/ranges.h>

#include <algorithm>
#include <cstdint>

#include "fftsmith/mpi.hpp"
#include "generator/model/fail.hpp"
#include "runtime/mpi/devices.hpp"
#include "runtime/mpi/exchange.hpp"
#include "runtime/mpi/together.hpp"
#include "runtime/stages/overlap.hpp"

namespace fftsmith::mpi {
namespace {

using stages::Array;
using stages::Distribution;
using stages::Homes;

/// A communicator of the plan's own, so that no message meets one of the caller's. MPI's state is
/// undefined after an error of its own, so that ends the job.
std::shared_ptr<MPI_Comm> duplicate(MPI_Comm communicator) {
  check_communicator(communicator);
  MPI_Comm own{};
  MPI_Comm_dup(communicator, &own);
  MPI_Comm_set_errhandler(own, MPI_ERRORS_ARE_FATAL);
  return owning(own, MPI_Comm_free);
}

std::size_t place_on_node(MPI_Comm communicator) {
  MPI_Comm node{};
  MPI_Comm_split_type(communicator, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
  return rank_in(*owning(node, MPI_Comm_free));
}

/// What the ranks must agree on. It names every field, so that a new one cannot be forgotten.
std::string text_of(const Transform& it, const Options& options) {
  const auto number = [](auto enumerator) { return static_cast<int>(enumerator); };
  const auto type = [&](std::optional<Scalar> scalar) { return scalar ? number(*scalar) : -1; };
  const auto& [shape, axes, batch, kind, precision, placement, norm, forward_scale, inverse_scale,
               input, output, may_overwrite_input, load_callback, store_callback, filter,
               axis_kinds, windows, quantity, stft, on_load, on_store, on_spectrum] = it;
  std::string text =
      fmt::format("{};{};{};{};{};{};{};{};{};{};{};{}", fmt::join(shape, " "),
                  fmt::join(axes.of_rank(shape.size()), " "), batch, number(kind),
                  number(precision), number(placement), number(norm), forward_scale, inverse_scale,
                  number(quantity), type(options.wire), options.host.piece_bytes);
  for (const Layout* side : {&input, &output}) {
    const auto& [strides, batch_stride, planar, own_shape, scalar, scale, bias, shifted, modes] =
        *side;
    text += fmt::format(";{};{};{};{};{};{}", fmt::join(own_shape, " "), type(scalar), scale, bias,
                        fmt::join(shifted, " "), fmt::join(modes, " "));
  }
  for (const Kind own : axis_kinds) text += fmt::format(";{}", number(own));
  for (const std::vector<double>& window : windows)
    text += fmt::format(";w{}", fmt::join(window, " "));
  return text;
}

/// Every rank's. Each has `axes` origins and lengths.
std::vector<stages::Box> gathered(MPI_Comm communicator, const Box& own, std::size_t axes) {
  std::vector<std::uint64_t> sent(own.origin.begin(), own.origin.end());
  sent.insert(sent.end(), own.shape.begin(), own.shape.end());
  std::vector<std::uint64_t> all(sent.size() * size_of(communicator));
  const auto count = static_cast<int>(sent.size());
  MPI_Allgather(sent.data(), count, MPI_UINT64_T, all.data(), count, MPI_UINT64_T, communicator);
  std::vector<stages::Box> boxes;
  for (const std::uint64_t* at = all.data(); at != all.data() + all.size(); at += 2 * axes)
    boxes.push_back({{at, at + axes}, {at + axes, at + 2 * axes}});
  return boxes;
}

/// From a box's first element to the end of its last.
template <class Byte>
std::span<Byte> span_of(Byte* memory, const Array& array, std::size_t rank,
                        const stages::Box& box) {
  stages::Shape last = box.origin;
  for (std::size_t dim = 0; dim < last.size(); ++dim) last[dim] = box.end(dim) - 1;
  const stages::Share& share = array.shares[rank];
  const std::size_t element = array.form.element_bytes;
  return {memory + share.offset(box.origin) * element, memory + (share.offset(last) + 1) * element};
}

}  // namespace

/// What an UntypedPlan shares: this rank's part of a Distribution.
class Runner {
 public:
  Runner(MPI_Comm communicator, const Transform& transform, const Box& input, const Box& output,
         const Options& options);

  void run(Direction direction, std::span<const std::byte> input, std::span<std::byte> output,
           cuda::Stream stream);

  [[nodiscard]] const Distribution& distribution() const { return distribution_.value(); }
  [[nodiscard]] std::size_t work_bytes() const { return homes_.all_work_bytes() + staging_bytes_; }

 private:
  struct Step {
    const stages::Step& planned;
    /// Of the result.
    std::vector<stages::Box> pieces;
    /// For a piece, whose length along the cut is its batch.
    Backend::Stage stage;
    Exchange exchange;
  };

  void prepare(HostOptions options);
  [[nodiscard]] Backend::Stage bake(const stages::Step& step, const stages::Box& piece,
                                    const HostOptions& options) const;
  void check(Direction direction, std::span<const std::byte> input,
             std::span<std::byte> output) const;
  void transform(const Step& step, const stages::Box& piece, Direction direction,
                 const std::byte* source, std::byte* result) const;

  std::shared_ptr<MPI_Comm> communicator_;
  std::size_t rank_;
  std::vector<Direction> directions_;
  std::optional<Distribution> distribution_;
  std::optional<stages::Split> split_;
  std::unique_ptr<Backend> backend_;
  Homes homes_;
  std::vector<Backend::Memory> work_;
  /// The exchanges take turns at it.
  Backend::Memory staging_;
  std::size_t staging_bytes_ = 0;
  std::vector<Step> steps_;
};

Runner::Runner(MPI_Comm communicator, const Transform& transform, const Box& input,
               const Box& output, const Options& options)
    : communicator_(duplicate(communicator)), rank_(rank_in(communicator)) {
  const std::size_t axes = transform.shape.size();
  const std::string own = text_of(transform, options);
  const std::string first = broadcast(*communicator_, own);
  together(*communicator_, [&] {
    directions_ = operands(transform).directions;
    if (own != first) {
      fail(ErrorCode::invalid_transform,
           "the transform, the type on the wire or piece_bytes differs from that of rank 0");
    }
    for (const Box* box : {&input, &output}) {
      if (box->origin.size() == axes && box->shape.size() == axes) continue;
      fail(ErrorCode::invalid_argument,
           "the {} box needs an origin and a length for each of {} axes",
           box == &input ? "input" : "output", axes);
    }
  });
  if (const std::optional<Direction> only = options.host.bake.only_direction)
    std::erase_if(directions_, [&](Direction direction) { return direction != *only; });

  const std::vector<stages::Box> inputs = gathered(*communicator_, input, axes);
  const std::vector<stages::Box> outputs = gathered(*communicator_, output, axes);
  const std::size_t place = place_on_node(*communicator_);
  HostOptions host = options.host;
  int all_share_memory = 0;
  together(*communicator_, [&] {
    if (options.cuda_device && (!host.device.empty() || host.max_device_bytes))
      fail(ErrorCode::invalid_argument,
           "a plan for CUDA's memory takes no `device` or `max_device_bytes`");
    backend_ = options.cuda_device ? cuda_backend(*options.cuda_device) : host_backend();
    if (options.cuda_device) return;
    const DeviceInfo device = device_in_turn(host.device, list_devices(), place);
    host.device = std::to_string(device.index);
    all_share_memory = device.shares_host_memory ? 1 : 0;
  });
  MPI_Allreduce(MPI_IN_PLACE, &all_share_memory, 1, MPI_INT, MPI_MIN, *communicator_);
  together(*communicator_, [&] {
    stages::Limits limits = all_share_memory != 0 ? stages::cached_limits : stages::Limits{};
    limits.piece_bytes = std::clamp<std::size_t>(options.host.piece_bytes, 1, limits.piece_bytes);
    distribution_.emplace(transform, inputs, outputs, options.wire, limits);
    prepare(std::move(host));
  });
}

void Runner::prepare(HostOptions options) {
  const Distribution& planned = distribution();
  split_ = planned.decomposition.split();
  homes_ = planned.homes(rank_);
  for (const std::size_t bytes : homes_.work_bytes) work_.push_back(backend_->allocate(bytes));
  if (options.max_device_bytes) {
    *options.max_device_bytes /= static_cast<std::size_t>(std::ranges::count_if(
        planned.steps, [](const stages::Step& step) { return step.stage.has_value(); }));
  }
  for (const stages::Step& step : planned.steps) {
    Step& own = steps_.emplace_back(Step{
        step, planned.pieces(step, rank_), {}, Exchange(planned, step, *backend_, *communicator_)});
    if (step.stage && !own.pieces.empty()) own.stage = bake(step, own.pieces.front(), options);
    staging_bytes_ = std::max(staging_bytes_, own.exchange.staging_bytes());
  }
  staging_ = backend_->allocate_staging(staging_bytes_);
}

Backend::Stage Runner::bake(const stages::Step& step, const stages::Box& piece,
                            const HostOptions& options) const {
  const Distribution& planned = distribution();
  const stages::Stage& stage = step.stage.value();
  const Array& source = planned.arrays[step.source];
  stages::Dims dims = source.order;
  // The host interface can cut leading loops further, if a piece is too large for the device.
  std::ranges::stable_sort(dims, {}, [&](std::size_t dim) {
    return dim == step.cut_dim ? 0 : stages::contains(stage.dims, dim) ? 2 : 1;
  });
  Transform part =
      planned.decomposition.part(stage, piece.shape, dims, source.shares[rank_].strides,
                                 planned.arrays[step.result].shares[rank_].strides);
  if (homes_.of_array[step.source] == homes_.of_array[step.result])
    part.placement = Placement::in_place;
  return backend_->bake(part, options);
}

void Runner::check(Direction direction, std::span<const std::byte> input,
                   std::span<std::byte> output) const {
  constexpr ErrorCode invalid = ErrorCode::invalid_buffer;
  if (std::ranges::count(directions_, direction) == 0)
    fail(ErrorCode::invalid_argument, "the plan is not for this direction");
  const auto check_side = [&](const char* side, std::span<const std::byte> given,
                              const Array& array) {
    if (given.size() != array.bytes(rank_)) {
      fail(invalid, "the {} holds {} bytes, but its box needs {} values of {} bytes", side,
           given.size(), array.shares[rank_].size(), array.form.element_bytes);
    }
    if (!given.empty()) backend_->check(side, given.data());
  };
  check_side("input", input, distribution().arrays.front());
  check_side("output", output, distribution().arrays.back());
  if (input.empty() || output.empty()) return;
  stages::check_overlap(distribution().decomposition.whole().placement, input, output,
                        input.data() == output.data());
}

void Runner::transform(const Step& step, const stages::Box& piece, Direction direction,
                       const std::byte* source, std::byte* result) const {
  const stages::Stage& stage = step.planned.stage.value();
  const Array& results = distribution().arrays[step.planned.result];
  stages::Box read = piece;
  for (const std::size_t dim : stage.dims) read.shape[dim] = stage.input.shape[dim];
  const std::span written = span_of(result, results, rank_, piece);
  step.stage(direction,
             {.input = span_of(source, distribution().arrays[step.planned.source], rank_, read),
              .output = written,
              .batch = piece.shape[step.planned.cut_dim]});
  if (!stage.twiddles) return;
  const std::size_t columns = distribution().decomposition.columns();
  backend_->twiddle(split_.value(),
                    {written.data(), piece, results.shares[rank_].strides, columns, columns + 1},
                    results.form.element_bytes, direction);
}

void Runner::run(Direction direction, std::span<const std::byte> input, std::span<std::byte> output,
                 cuda::Stream stream) {
  Direction first = direction;
  MPI_Bcast(&first, sizeof first, MPI_BYTE, 0, *communicator_);
  std::vector<std::byte*> memory;
  std::shared_ptr<void> running;
  together(*communicator_, [&] {
    running = backend_->begin_run(stream);
    check(direction, input, output);
    if (direction != first)
      fail(ErrorCode::invalid_argument, "the direction differs from that of rank 0");
    // It is a home only if the transform allows that.
    auto* const given = const_cast<std::byte*>(input.data());
    memory = {given, output.empty() ? given : output.data()};
    for (const Backend::Memory& array : work_) memory.push_back(array.get());
  });
  const auto at = [&](std::size_t array) { return memory[homes_.of_array[array]]; };

  FirstFailure failure;
  for (Step& step : steps_) {
    step.exchange.begin(at(step.planned.result), at(step.planned.target), staging_.get());
    for (std::size_t piece = 0; piece < step.pieces.size(); ++piece) {
      failure.attempt([&] {
        if (!step.stage) return;
        transform(step, step.pieces[piece], direction, at(step.planned.source),
                  at(step.planned.result));
      });
      step.exchange.send(piece, failure);
    }
    step.exchange.finish(failure);
  }
  together(*communicator_, [&] {
    // After a failure too, no work may outlive the caller's arrays.
    backend_->finish();
    failure.rethrow();
  });
}

Box slab(MPI_Comm communicator, const std::vector<std::size_t>& shape, std::size_t cut_axis) {
  check_communicator(communicator);
  const stages::Box box =
      stages::slab(shape, cut_axis, rank_in(communicator), size_of(communicator));
  return {box.origin, box.shape};
}

Box pencil(MPI_Comm communicator, const std::vector<std::size_t>& shape, std::size_t whole_axis) {
  check_communicator(communicator);
  const stages::Box box =
      stages::pencil(shape, whole_axis, rank_in(communicator), size_of(communicator));
  return {box.origin, box.shape};
}

UntypedPlan::UntypedPlan(MPI_Comm communicator, const Transform& transform, const Box& input,
                         const Box& output, const Options& options)
    : runner_(std::make_shared<Runner>(communicator, transform, input, output, options)) {}

void UntypedPlan::run(Direction direction, std::span<const std::byte> input,
                      std::span<std::byte> output, cuda::Stream stream) const {
  runner_->run(direction, input, output, stream);
}

std::string UntypedPlan::describe() const { return runner_->distribution().text(); }

std::size_t UntypedPlan::work_bytes() const { return runner_->work_bytes(); }

}  // namespace fftsmith::mpi
