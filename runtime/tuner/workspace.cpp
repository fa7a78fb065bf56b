#include "runtime/tuner/workspace.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "generator/emit/casts.hpp"
#include "kernel_templates.hpp"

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
  std::set<std::string> defined;
  const std::string value = converted(stored, sum, 1, "number", out, defined);
  out.function("", "sum_t value_of(stored_t number)", {"return " + value + ";"});
  out.verbatim(templates::probe);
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

BufferView Workspace::Planes::view(std::size_t plane, const Array& array) const {
  if (plane >= planes.size()) return {};
  return {planes[plane].get(), as_size(origin / array.element_bytes)};
}

Workspace::Workspace(const driver::Device& device, const Transform& transform,
                     const Geometry& geometry)
    : device_(device),
      geometry_(geometry),
      precision_(transform.precision),
      in_place_(transform.placement == Placement::in_place),
      queue_(device.new_queue(true)) {
  const driver::Program probe =
      device.compile({"fill", probe_source(geometry.output.type, scalar_of(precision_))});
  fill_ = device.new_kernel(probe, "fill");
  digest_ = device.new_kernel(probe, "digest");
  group_size_ = std::min({Int{64}, driver::profile_of(device.get()).max_group_size,
                          fill_.max_group_size, digest_.max_group_size});
  input_ =
      in_place_ ? planes_for({&geometry.input, &geometry.output}) : planes_for({&geometry.input});
  if (!in_place_) output_ = planes_for({&geometry.output});
  if (geometry.filter) filter_ = planes_for({&*geometry.filter});
}

void Workspace::launch(const driver::Kernel& kernel, const Shares& shares, auto... arguments) {
  // A CPU's work-item wants a run of its own, and a GPU's wants to be beside its neighbours.
  const bool is_cpu = device_.identity.is_cpu;
  std::size_t index = 0;
  for (const Int value :
       {shares.count, shares.each, is_cpu ? shares.each : 1, is_cpu ? 1 : shares.items})
    kernel.set(index++, value);
  (kernel.set(index++, arguments), ...);
  queue_.launch(kernel, {as_size(shares.items / group_size_), as_size(group_size_)});
}

Digest Workspace::digest(Plan::State& plan) {
  for (const driver::GrowingBuffer& plane : output_.planes) clear(plane);
  if (scratch_for(plan).memory() != nullptr) clear(scratch_);
  if (geometry_.filter) prepare_spectrum(plan, *geometry_.filter);
  fill(input_, geometry_.input.type, 0);
  enqueue(plan);

  const Array& array = geometry_.output;
  const Shares shares = shares_of(product(array.lengths) * scalars_of(array));
  const double spread = std::sqrt(as_real(shares.each));
  const double stored = numbers_of(array.type).epsilon;
  const double computed = numbers_of(scalar_of(precision_)).epsilon;
  Digest digest{.relative_slack = computed * (32 + 4 * spread) + 4 * stored,
                .absolute_slack = stored == 0 ? 3 * spread : 0};
  const std::vector<Int> dims = scalar_dims(array);
  const driver::Memory dims_memory = device_.context.upload(std::as_bytes(std::span(dims)));
  driver::GrowingBuffer sums;
  sums.reserve(device_.context, as_size(shares.items * scalar_bytes(precision_)));
  const Planes& side = in_place_ ? input_ : output_;
  for (const driver::GrowingBuffer& plane : side.planes) {
    launch(digest_, shares, plane.get(), side.origin / scalar_bytes(array.type), dims_memory.get(),
           static_cast<std::int32_t>(dims.size() / 2), sums.get());
    const auto append = precision_ == Precision::float32 ? append_sums<float> : append_sums<double>;
    append(queue_, sums.get(), std::min(shares.items, shares.count), digest.sums);
  }
  return digest;
}

std::vector<Event> Workspace::enqueue(Plan::State& plan) {
  const LaunchList& list = plan.program.lists.front();
  if (geometry_.filter) spectrum_.reserve(device_.context, list.outline.spectrum_bytes);
  // Results that were transformed again and again would overflow, or sink into slow denormals.
  if (geometry_.may_overwrite_input || in_place_) fill(input_, geometry_.input.type, 0);
  return enqueue_with_events(plan, queue_, list.directions.front(),
                             {.input = input_.view(0, geometry_.input),
                              .output = output_.view(0, geometry_.output),
                              .input_imag = input_.view(1, geometry_.input),
                              .output_imag = output_.view(1, geometry_.output),
                              .scratch = scratch_for(plan),
                              .spectrum = spectrum_.get()});
}

Workspace::Planes Workspace::planes_for(const std::vector<const Array*>& arrays) const {
  Planes side;
  Int end = 0;
  for (const Array* array : arrays) {
    side.origin =
        std::max(side.origin, round_up(-array->lowest * array->element_bytes, origin_alignment));
    end = std::max(end, array->end_byte());
  }
  side.planes.resize(arrays.front()->format == Format::planar ? 2 : 1);
  for (driver::GrowingBuffer& plane : side.planes)
    plane.reserve(device_.context, as_size(side.origin + end));
  return side;
}

Workspace::Shares Workspace::shares_of(Int count) const {
  const Int each = ceil_div(count, most_items);
  return {count, round_up(ceil_div(count, each), group_size_), each};
}

void Workspace::fill(const Planes& side, Scalar type, std::uint64_t seed) {
  const Numbers noise = numbers_of(type);
  for (const driver::GrowingBuffer& plane : side.planes)
    launch(fill_, shares_of(words_in(plane)), plane.get(), seed++ << 48, noise.random, noise.fixed);
}

void Workspace::clear(const driver::GrowingBuffer& memory) {
  launch(fill_, shares_of(words_in(memory)), memory.get(), Int{0}, Int{0}, Int{0});
}

void Workspace::prepare_spectrum(Plan::State& plan, const Array& filter) {
  spectrum_.reserve(device_.context, plan.outline().spectrum_bytes);
  clear(spectrum_);
  fill(filter_, filter.type, 2);
  enqueue_with_events(plan, queue_, std::nullopt,
                      {.input = filter_.view(0, filter),
                       .input_imag = filter_.view(1, filter),
                       .scratch = scratch_for(plan),
                       .spectrum = spectrum_.get()});
}

BufferView Workspace::scratch_for(const Plan::State& plan) {
  const std::size_t bytes = plan.outline().scratch_bytes;
  scratch_.reserve(device_.context, bytes);
  return bytes == 0 ? nullptr : scratch_.get();
}

}  // namespace fftsmith
