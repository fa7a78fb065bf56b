#include "runtime/host/sweeps.hpp"

#include <algorithm>
#include <utility>

#include "runtime/host/copy.hpp"

namespace fftsmith::host {
namespace {

using stages::Decomposition;
using stages::Dims;
using stages::Stage;
using stages::Strides;

constexpr std::size_t most_sweeps = 3;

/// Whether a piece's results could land on another's input, which is yet to be read.
bool overwrites_input(const Decomposition& decomposition, const std::vector<Stage>& list) {
  return decomposition.whole().placement == Placement::in_place &&
         (decomposition.input_strides() != decomposition.output_strides() ||
          list.front().input != list.back().output);
}

/// The batch, the other looped dimensions from the slowest, and then the stage's own.
Dims loops_first(const Stage& stage, const Strides& strides) {
  Dims dims = stages::slowest_first(strides);
  std::ranges::stable_sort(dims, {}, [&](std::size_t dim) {
    return dim == 0 ? 0 : stages::contains(stage.dims, dim) ? 2 : 1;
  });
  return dims;
}

Strided in_order(const Dims& dims, const stages::Form& form, const Strides& strides) {
  Operand operand{.batch_stride = strides.front(), .element_bytes = form.element_bytes};
  for (const std::size_t dim : std::span(dims).subspan(1)) {
    operand.shape.push_back(form.shape[dim]);
    operand.strides.push_back(strides[dim]);
  }
  return {operand, form.shape.front()};
}

/// Hands each thread a part of the tile.
void share_out(ThreadPool& threads, const stages::Tile& tile, const Strided& array,
               const std::function<void(const stages::Tile&)>& work) {
  const Shape& shape = tile.box.shape;
  const auto dim = static_cast<std::size_t>(std::ranges::max_element(shape) - shape.begin());
  const std::size_t shares = std::min(most_threads(), shape[dim]);
  std::vector<stages::Tile> parts(shares, tile);
  for (std::size_t share = 0; share < shares; ++share) {
    const stages::Box part = stages::slab(shape, dim, share, shares);
    parts[share].data += array.byte_offset(part.origin);
    parts[share].box.origin[dim] += part.origin[dim];
    parts[share].box.shape = part.shape;
  }
  threads.run(shares, [&](std::size_t share) { work(parts[share]); });
}

}  // namespace

std::unique_ptr<Sweeps> Sweeps::fitting(const Transform& whole, const DeviceInfo& device,
                                        const HostOptions& options) {
  if (whole.filter || whole.stft) return nullptr;
  std::vector ways(2, Decomposition(whole));
  if (!ways.back().split_longest_axis()) ways.pop_back();
  for (std::size_t count = 1; count <= most_sweeps; ++count) {
    for (const Decomposition& way : ways) {
      for (const std::vector<Dims>& groups : way.groupings(way.order(), count)) {
        if (count == 1 && overwrites_input(way, way.stages(groups))) continue;
        try {
          return std::make_unique<Sweeps>(way, groups, device, options);
        } catch (const Error& error) {
          if (error.code() != ErrorCode::does_not_fit) throw;
        }
      }
    }
  }
  return nullptr;
}

Sweeps::Sweeps(Decomposition decomposition, const std::vector<Dims>& groups,
               const DeviceInfo& device, HostOptions options)
    : decomposition_(std::move(decomposition)) {
  // Each keeps its buffers, since pinned memory is slow to allocate.
  options.max_device_bytes =
      std::min(options.max_device_bytes.value_or(SIZE_MAX), device.memory_bytes) / groups.size();
  const std::vector<Stage> list = decomposition_.stages(groups);
  const std::vector<Between> results = lay_out(list);
  for (std::size_t index = 0; index < list.size(); ++index) {
    const Stage& stage = list[index];
    const Strides source = index > 0 ? results[index - 1].strides : decomposition_.input_strides();
    const Strides& target = results[index].strides;
    const Dims dims = loops_first(stage, source);
    // Only their order counts for a piece, and the matrix of a half spectrum may overlap itself.
    const Transform part = decomposition_.part(
        stage, stage.input.shape, dims, source,
        stages::packed_strides(stage.output.shape, stages::slowest_first(target)));
    sweeps_.push_back({stage, dims, in_order(dims, stage.input, source),
                       in_order(dims, stage.output, target), results[index].own_bytes,
                       std::make_unique<Pipeline>(part, Staging::packed, device, options)});
  }
  split_ = decomposition_.split();
}

bool Sweeps::is_folded() const { return decomposition_.columns() == decomposition_.halved(); }

std::vector<Sweeps::Between> Sweeps::lay_out(const std::vector<Stage>& list) const {
  std::vector<Between> results(list.size(), {decomposition_.output_strides()});
  const bool may_use_output = !is_folded() && !overwrites_input(decomposition_, list);
  for (std::size_t index = list.size() - 1; index-- > 0;) {
    const Stage& next = list[index + 1];
    Between& result = results[index];
    result.strides = results[index + 1].strides;
    if (next.input == next.output && (may_use_output || !next.is_last)) continue;
    // With the batch outermost, so that a smaller one takes less.
    Dims order = stages::slowest_first(result.strides);
    std::ranges::stable_partition(order, [](std::size_t dim) { return dim == 0; });
    result = {stages::packed_strides(next.input.shape, order),
              stages::Box{.shape = next.input.shape}.size() * next.input.element_bytes};
  }
  return results;
}

void Sweeps::run(const Call& call, const Progress& progress) {
  // All of it first, so that a lack of memory leaves the output as it was.
  std::vector<std::unique_ptr<std::byte[]>> memory;
  std::vector<std::byte*> targets(sweeps_.size() + 1, call.output.first);
  for (std::size_t index = sweeps_.size(); index-- > 0;) {
    const std::size_t bytes = sweeps_[index].own_bytes / decomposition_.whole().batch * call.batch;
    if (bytes > 0) memory.push_back(std::make_unique_for_overwrite<std::byte[]>(bytes));
    targets[index] = bytes > 0 ? memory.back().get() : targets[index + 1];
  }
  for (std::size_t index = 0; index < sweeps_.size(); ++index) {
    run_sweep(
        sweeps_[index], call, index > 0 ? targets[index - 1] : call.input.first, targets[index],
        [&](double share) {
          if (progress)
            progress((static_cast<double>(index) + share) / static_cast<double>(sweeps_.size()));
        });
  }
  if (progress) progress(1);
}

void Sweeps::run_sweep(const Sweep& sweep, const Call& call, const std::byte* source,
                       std::byte* target, const Progress& progress) const {
  const auto with_split = [&](ThreadPool& threads, const Box& box, std::byte* data, auto work) {
    const auto place_of = [&](std::size_t dim) {
      return static_cast<std::size_t>(std::ranges::find(sweep.dims, dim) - sweep.dims.begin());
    };
    const std::size_t columns = decomposition_.columns();
    share_out(threads,
              {data,
               {box.origin, box.array.shape},
               box.array.strides,
               place_of(columns),
               place_of(columns + 1)},
              box.array, [&](const stages::Tile& tile) { work(split_.value(), tile); });
  };
  const bool is_mirrored = decomposition_.is_mirrored();
  const auto count = static_cast<double>(sweep.pipeline->pieces().count(call.batch));
  ThreadPool readers(most_threads());
  ThreadPool writers(most_threads());
  const auto fill = [&](std::size_t index, const Box& box, std::byte* data) {
    progress(static_cast<double>(index) / count);
    if (is_folded() && is_mirrored && sweep.stage.is_first) {
      return with_split(readers, box, data, [&](const auto& split, const auto& tile) {
        split.unfold(tile, source, sweep.source.strides);
      });
    }
    copy(readers, box.array.shape, source + sweep.source.byte_offset(box.origin), sweep.source,
         data, box.array);
  };
  const auto empty = [&](std::size_t, const Box& box, std::byte* data) {
    if (is_folded() && !is_mirrored && sweep.stage.is_last) {
      return with_split(writers, box, data, [&](const auto& split, const auto& tile) {
        split.fold(tile, target, sweep.target.strides);
      });
    }
    if (sweep.stage.twiddles) {
      with_split(writers, box, data,
                 [&](const auto& split, const auto& tile) { split.twiddle(tile, call.direction); });
    }
    copy(writers, box.array.shape, data, box.array, target + sweep.target.byte_offset(box.origin),
         sweep.target);
  };
  sweep.pipeline->run(call.direction, call.batch, {}, fill, empty);
}

std::size_t Sweeps::held_bytes() const {
  std::size_t bytes = 0;
  for (const Sweep& sweep : sweeps_) bytes += sweep.pipeline->held_bytes();
  return bytes;
}

}  // namespace fftsmith::host
