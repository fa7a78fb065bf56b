#include "runtime/tuner/workspace.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "generator/emit/casts.hpp"

namespace fftsmith {
namespace {

/// Enough to keep a large GPU's memory busy, and few enough to read their sums back at once.
constexpr Int most_items = Int{1} << 17;
constexpr Int origin_alignment = 256;

/// A stored type, as far as filling and comparing go.
struct Numbers {
  /// Which bits of a word of noise are random, and what the others are.
  std::uint64_t random;
  std::uint64_t fixed;
  /// The gap between neighbouring floats, relative to their size; 0 for other types.
  double epsilon;
};

/// Floats get a magnitude between 1/2 and 1.
Numbers numbers_of(Scalar type) {
  if (type == Scalar::float16) return {0x83FF83FF83FF83FF, 0x3800380038003800, 0x1p-10};
  if (type == Scalar::bfloat16) return {0x807F807F807F807F, 0x3F003F003F003F00, 0x1p-7};
  if (type == Scalar::float32) return {0x807FFFFF807FFFFF, 0x3F0000003F000000, 0x1p-23};
  if (type == Scalar::float64) return {0x800FFFFFFFFFFFFF, 0x3FE0000000000000, 0x1p-52};
  return {~std::uint64_t{0}, 0, 0};
}

std::string probe_source(Scalar stored, Scalar sum) {
  Writer out;
  if (stored == Scalar::float64 || sum == Scalar::float64)
    out.line("#pragma OPENCL EXTENSION cl_khr_fp64 : enable");
  out.line("typedef {} stored_t;", memory_type(stored));
  out.line("typedef {} sum_t;", memory_type(sum));
  out.line("#define INLINE static inline");
  Helpers helpers;
  helpers.define("sum_t", "value_of", "stored_t number",
                 {"return " + converted(stored, sum, 1, "number", helpers) + ";"});
  out.verbatim(helpers.text());
  out.verbatim(template_text("probe"));
  return out.text();
}

Int words_in(const driver::GrowingBuffer& memory) { return static_cast<Int>(memory.bytes() / 8); }

Int scalars_of(const Array& array) { return array.format == Format::interleaved ? 2 : 1; }

/// Lengths and strides of the array's scalars, fastest first, joined where they continue.
std::vector<Int> scalar_dims(const Array& array) {
  std::vector<Int> dims{scalars_of(array), 1};
  for (std::size_t dim = array.lengths.size(); dim-- > 0;) {
    const Int stride = array.strides[dim] * scalars_of(array);
    Int& last_length = dims[dims.size() - 2];
    if (array.lengths[dim] == 1 || stride == last_length * dims.back()) {
      last_length *= array.lengths[dim];
    } else {
      dims.insert(dims.end(), {array.lengths[dim], stride});
    }
  }
  return dims;
}

template <class Sum>
void append_sums(const driver::Queue& queue, cl_mem memory, Int count, std::vector<double>& all) {
  std::vector<Sum> sums(as_size(count));
  queue.read(memory, std::as_writable_bytes(std::span(sums)));
  all.insert(all.end(), sums.begin(), sums.end());
}

}  // namespace

bool Digest::vouches_for(const Digest& other) const {
  const double energy = std::inner_product(sums.begin(), sums.end(), sums.begin(), 0.0);
  if (energy == 0 || !std::isfinite(energy)) return false;
  const double typical = std::sqrt(energy / static_cast<double>(sums.size()));
  return std::ranges::equal(sums, other.sums, [&](double own, double theirs) {
    return std::abs(theirs - own) <= relative_slack * (typical + std::abs(own)) + absolute_slack;
  });
}

BufferView Planes::view(std::size_t plane, const Array& array) const {
  if (plane >= planes.size()) return {};
  return {planes[plane].get(), as_size(origin / array.element_bytes)};
}

Buffers Workspace::buffers_for(const Plan::State& plan) {
  const auto grown = [&](driver::GrowingBuffer& buffer, std::size_t bytes) {
    if (buffer.reserve(device, bytes)) queue->clear(buffer.get(), buffer.bytes());
    return bytes > 0 ? buffer.get() : nullptr;
  };
  // In place, one side holds two arrays.
  const auto fit = [&](Planes& side, const Array& one, const Array& other) {
    const Int lowest = std::min(one.lowest * one.element_bytes, other.lowest * other.element_bytes);
    side.origin = round_up(-lowest, origin_alignment);
    side.planes.resize(one.format == Format::planar ? 2 : 1);
    for (driver::GrowingBuffer& plane : side.planes)
      grown(plane, as_size(side.origin + std::max(one.end_byte(), other.end_byte())));
  };
  const Geometry& geometry = plan.program.geometry;
  const bool in_place = plan.transform.placement == Placement::in_place;
  fit(input, geometry.input, in_place ? geometry.output : geometry.input);
  if (!in_place) fit(output, geometry.output, geometry.output);
  if (geometry.filter) fit(filter, *geometry.filter, *geometry.filter);
  return {.input = input.view(0, geometry.input),
          .output = in_place ? nullptr : output.view(0, geometry.output),
          .input_imag = input.view(1, geometry.input),
          .output_imag = in_place ? nullptr : output.view(1, geometry.output),
          .scratch = grown(scratch, plan.outline().scratch_bytes),
          .spectrum = grown(spectrum, plan.outline().spectrum_bytes)};
}

Probe::Probe(const driver::Device& device, const Transform& transform, const Geometry& geometry)
    : space_{device, device.own_queue(true)},
      geometry_(geometry),
      precision_(transform.precision),
      in_place_(transform.placement == Placement::in_place),
      is_cpu_(device.identity.is_cpu) {
  const driver::Program probe =
      device.compile({"fill", probe_source(geometry.output.type, scalar_of(precision_))});
  fill_ = device.new_kernel(probe, "fill");
  digest_ = device.new_kernel(probe, "digest");
  group_size_ = std::min(
      {Int{64}, device.profile().max_group_size, fill_->max_group_size, digest_->max_group_size});
}

void Probe::launch(driver::Kernel& kernel, const Shares& shares, auto... arguments) {
  // A CPU's work-item wants a run of its own, and a GPU's wants to be beside its neighbours.
  std::size_t index = 0;
  for (const Int value :
       {shares.count, shares.each, is_cpu_ ? shares.each : 1, is_cpu_ ? 1 : shares.items})
    kernel.set(index++, value);
  (kernel.set(index++, arguments), ...);
  space_.queue->launch(kernel, {as_size(shares.items / group_size_), as_size(group_size_)}, {},
                       false);
}

Digest Probe::digest(Plan::State& plan) {
  const Buffers buffers = space_.buffers_for(plan);
  for (const driver::GrowingBuffer& plane : space_.output.planes) clear(plane);
  if (buffers.scratch.memory() != nullptr) clear(space_.scratch);
  if (const std::optional<Array>& filter = geometry_.filter) {
    clear(space_.spectrum);
    fill(space_.filter, filter->type, 2);
    enqueue_timed(plan, *space_.queue, std::nullopt,
                  {.input = space_.filter.view(0, *filter),
                   .input_imag = space_.filter.view(1, *filter),
                   .scratch = buffers.scratch,
                   .spectrum = buffers.spectrum});
  }
  fill(space_.input, geometry_.input.type, 0);
  enqueue(plan);

  const Array& array = geometry_.output;
  const Shares shares = shares_of(product(array.lengths) * scalars_of(array));
  const double spread = std::sqrt(as_real(shares.each));
  const double stored = numbers_of(array.type).epsilon;
  const double computed = numbers_of(scalar_of(precision_)).epsilon;
  Digest digest{.relative_slack = computed * (32 + 4 * spread) + 4 * stored,
                .absolute_slack = stored == 0 ? 3 * spread : 0};
  const std::vector<Int> dims = scalar_dims(array);
  const driver::Memory dims_memory = space_.device.upload(std::as_bytes(std::span(dims)), false);
  driver::GrowingBuffer sums;
  sums.reserve(space_.device, as_size(shares.items * scalar_bytes(precision_)));
  const Planes& side = in_place_ ? space_.input : space_.output;
  for (const driver::GrowingBuffer& plane : side.planes) {
    launch(*digest_, shares, plane.get(), side.origin / scalar_bytes(array.type), dims_memory.get(),
           static_cast<std::int32_t>(dims.size() / 2), sums.get());
    const auto append = precision_ == Precision::float32 ? append_sums<float> : append_sums<double>;
    append(*space_.queue, sums.get(), std::min(shares.items, shares.count), digest.sums);
  }
  return digest;
}

driver::Timings Probe::enqueue(Plan::State& plan) {
  const Buffers buffers = space_.buffers_for(plan);
  // Results that were transformed again and again would overflow, or sink into slow denormals.
  if (geometry_.may_overwrite_input || in_place_) fill(space_.input, geometry_.input.type, 0);
  return enqueue_timed(plan, *space_.queue, plan.program.lists.front().directions.front(), buffers);
}

Probe::Shares Probe::shares_of(Int count) const {
  const Int each = ceil_div(count, most_items);
  return {count, round_up(ceil_div(count, each), group_size_), each};
}

void Probe::fill(const Planes& side, Scalar type, std::uint64_t seed) {
  const Numbers noise = numbers_of(type);
  for (const driver::GrowingBuffer& plane : side.planes)
    launch(*fill_, shares_of(words_in(plane)), plane.get(), seed++ << 48, noise.random,
           noise.fixed);
}

void Probe::clear(const driver::GrowingBuffer& memory) {
  launch(*fill_, shares_of(words_in(memory)), memory.get(), Int{0}, Int{0}, Int{0});
}

}  // namespace fftsmith
