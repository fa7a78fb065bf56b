#include "runtime/tuner/workspace.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "generator/emit/casts.hpp"
#include "runtime/device.hpp"

namespace fftsmith {
namespace {

/// Enough to keep a large GPU's memory busy, and few enough to read their sums back at once.
constexpr Int most_items = Int{1} << 17;
constexpr Int origin_alignment = 256;

/// Which bits of a word are random, and what the others are.
struct Noise {
  cl_ulong random;
  cl_ulong fixed;
};

/// Floats get a magnitude between 1/2 and 1.
Noise noise_of(Scalar type) {
  if (type == Scalar::float16) return {0x83FF83FF83FF83FF, 0x3800380038003800};
  if (type == Scalar::bfloat16) return {0x807F807F807F807F, 0x3F003F003F003F00};
  if (type == Scalar::float32) return {0x807FFFFF807FFFFF, 0x3F0000003F000000};
  if (type == Scalar::float64) return {0x800FFFFFFFFFFFFF, 0x3FE0000000000000};
  return {~cl_ulong{0}, 0};
}

/// The gap between neighbouring floats, relative to their size; 0 for other types.
double epsilon_of(Scalar type) {
  if (type == Scalar::float16) return 0x1p-10;
  if (type == Scalar::bfloat16) return 0x1p-7;
  if (type == Scalar::float32) return 0x1p-23;
  return type == Scalar::float64 ? 0x1p-52 : 0;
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

Int words_in(const GrowingBuffer& memory) {
  return static_cast<Int>(memory.bytes() / sizeof(cl_ulong));
}

Int scalars_of(const Array& array) { return array.format == Format::interleaved ? 2 : 1; }

/// Lengths and strides of the array's scalars, fastest first, joined where they continue.
std::vector<cl_long> scalar_dims(const Array& array) {
  std::vector<cl_long> dims{scalars_of(array), 1};
  for (std::size_t dim = array.lengths.size(); dim-- > 0;) {
    const Int stride = array.strides[dim] * scalars_of(array);
    cl_long& last_length = dims[dims.size() - 2];
    if (array.lengths[dim] == 1 || stride == last_length * dims.back()) {
      last_length *= array.lengths[dim];
    } else {
      dims.insert(dims.end(), {array.lengths[dim], stride});
    }
  }
  return dims;
}

template <class Sum>
void append_sums(cl_command_queue queue, cl_mem memory, Int count, std::vector<double>& all) {
  std::vector<Sum> sums(as_size(count));
  check(clEnqueueReadBuffer(queue, memory, CL_TRUE, 0, sums.size() * sizeof(Sum), sums.data(), 0,
                            nullptr, nullptr),
        "read a digest");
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

Workspace::Workspace(cl_context context, cl_device_id device, const Transform& transform,
                     const Geometry& geometry)
    : context_(context),
      geometry_(geometry),
      precision_(transform.precision),
      in_place_(transform.placement == Placement::in_place),
      is_cpu_(is_cpu(device)),
      queue_(create<OwnedQueue>("create the tuner's queue", clCreateCommandQueue, context, device,
                                cl_command_queue_properties{CL_QUEUE_PROFILING_ENABLE})) {
  const Compiled probe =
      compile(context, device, {"fill", probe_source(geometry.output.type, scalar_of(precision_))});
  fill_ = probe.new_kernel();
  digest_ = Compiled{probe.program, "digest"}.new_kernel();
  group_size_ =
      std::min({Int{64}, profile_of(device).max_group_size, kernel_group_limit(fill_.get(), device),
                kernel_group_limit(digest_.get(), device)});
  input_ =
      in_place_ ? planes_for({&geometry.input, &geometry.output}) : planes_for({&geometry.input});
  if (!in_place_) output_ = planes_for({&geometry.output});
  if (geometry.filter) filter_ = planes_for({&*geometry.filter});
}

// A failure may leave work queued, which should not outlast the bake.
Workspace::~Workspace() { clFinish(queue_.get()); }

template <class... Arguments>
void Workspace::launch(const OwnedKernel& kernel, const Shares& shares, Arguments... arguments) {
  cl_uint index = 0;
  const auto set = [&]<class Value>(Value value) {
    check(clSetKernelArg(kernel.get(), index++, sizeof(Value), &value), "set an argument");
  };
  // A CPU's work-item wants a run of its own, and a GPU's wants to be beside its neighbours.
  for (const Int value :
       {shares.count, shares.each, is_cpu_ ? shares.each : 1, is_cpu_ ? 1 : shares.items}) {
    set(cl_long{value});
  }
  (set(arguments), ...);
  const std::size_t items = as_size(shares.items);
  const std::size_t group_size = as_size(group_size_);
  check(clEnqueueNDRangeKernel(queue_.get(), kernel.get(), 1, nullptr, &items, &group_size, 0,
                               nullptr, nullptr),
        "enqueue a kernel on the tuner's buffers");
}

Digest Workspace::digest(Plan::State& plan) {
  for (const GrowingBuffer& plane : output_.planes) clear(plane);
  if (scratch_for(plan).memory() != nullptr) clear(scratch_);
  if (geometry_.filter) prepare_spectrum(plan);
  fill(input_, geometry_.input.type, 0);
  enqueue(plan);

  const Array& array = geometry_.output;
  const Shares shares = shares_of(product(array.lengths) * scalars_of(array));
  const double spread = std::sqrt(as_real(shares.each));
  Digest digest{.relative_slack = epsilon_of(scalar_of(precision_)) * (32 + 4 * spread) +
                                  4 * epsilon_of(array.type),
                .absolute_slack = epsilon_of(array.type) == 0 ? 3 * spread : 0};
  std::vector<cl_long> dims = scalar_dims(array);
  const auto dims_memory =
      create<OwnedMemory>("allocate a table", clCreateBuffer, context_,
                          cl_mem_flags{CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR},
                          dims.size() * sizeof(cl_long), dims.data());
  GrowingBuffer sums;
  sums.reserve(context_, as_size(shares.items * scalar_bytes(precision_)));
  const Planes& side = in_place_ ? input_ : output_;
  for (const GrowingBuffer& plane : side.planes) {
    launch(digest_, shares, plane.get(), cl_long{side.origin / scalar_bytes(array.type)},
           dims_memory.get(), static_cast<cl_int>(dims.size() / 2), sums.get());
    (precision_ == Precision::float32 ? append_sums<float>
                                      : append_sums<double>)(queue_.get(), sums.get(),
                                                             std::min(shares.items, shares.count),
                                                             digest.sums);
  }
  return digest;
}

std::vector<Event> Workspace::enqueue(Plan::State& plan) {
  const LaunchList& list = plan.program.lists.front();
  if (geometry_.filter) spectrum_.reserve(context_, list.outline.spectrum_bytes);
  // Results that were transformed again and again would overflow, or sink into slow denormals.
  if (geometry_.may_overwrite_input || in_place_) fill(input_, geometry_.input.type, 0);
  return enqueue_with_events(plan, queue_.get(), list.directions.front(),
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
  for (GrowingBuffer& plane : side.planes) plane.reserve(context_, as_size(side.origin + end));
  return side;
}

Workspace::Shares Workspace::shares_of(Int count) const {
  const Int each = ceil_div(count, most_items);
  return {count, round_up(ceil_div(count, each), group_size_), each};
}

void Workspace::fill(const Planes& side, Scalar type, cl_ulong seed) {
  const Noise noise = noise_of(type);
  for (const GrowingBuffer& plane : side.planes) {
    launch(fill_, shares_of(words_in(plane)), plane.get(), seed++ << 48, noise.random, noise.fixed);
  }
}

void Workspace::clear(const GrowingBuffer& memory) {
  launch(fill_, shares_of(words_in(memory)), memory.get(), cl_ulong{0}, cl_ulong{0}, cl_ulong{0});
}

void Workspace::prepare_spectrum(Plan::State& plan) {
  const Array& filter = geometry_.filter.value();
  spectrum_.reserve(context_, plan.program.lists.front().outline.spectrum_bytes);
  clear(spectrum_);
  fill(filter_, filter.type, 2);
  enqueue_with_events(plan, queue_.get(), std::nullopt,
                      {.input = filter_.view(0, filter),
                       .input_imag = filter_.view(1, filter),
                       .scratch = scratch_for(plan),
                       .spectrum = spectrum_.get()});
}

BufferView Workspace::scratch_for(const Plan::State& plan) {
  const std::size_t bytes = plan.program.lists.front().outline.scratch_bytes;
  scratch_.reserve(context_, bytes);
  return bytes == 0 ? nullptr : scratch_.get();
}

}  // namespace fftsmith
