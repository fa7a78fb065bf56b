#include "runtime/plan/bindings.hpp"

#include <fmt/ranges.h>

#include <forward_list>
#include <string_view>

#include "generator/model/fail.hpp"
#include "generator/model/scalar.hpp"

namespace fftsmith {
namespace {

constexpr std::size_t byte_offset_multiple = 16;
/// Two planes on each side, scratch and a spectrum.
constexpr std::size_t most_regions = 6;

/// How the kernels use some memory.
struct Use {
  bool reads;
  bool writes;
};

/// The elements that a transform touches, within the buffer that holds any sub-buffers.
struct Region {
  std::string_view name;
  cl_mem memory;
  driver::MemoryInfo info;
  /// The byte of the root at which element 0 lies.
  Int origin;
  const Array* array;
  bool is_written;
};

std::string contents_of(const Array& array) {
  std::vector<Int> lengths = array.lengths;
  if (lengths.front() == 1) lengths.erase(lengths.begin());
  const std::string_view type = array.type == Scalar::float32   ? "float"
                                : array.type == Scalar::float64 ? "double"
                                                                : name_of(array.type);
  return fmt::format("{} {}{}s", fmt::join(lengths, " x "),
                     array.format == Format::interleaved ? "complex " : "", type);
}

void check_apart(const Region& a, const Region& b) {
  // In place, both sides go by one name.
  if (a.info.root != b.info.root || a.name == b.name || (!a.is_written && !b.is_written)) return;
  if (may_overlap(*a.array, *b.array, b.origin - a.origin)) {
    fail(ErrorCode::invalid_buffer,
         "the {} and the {} overlap; give them separate memory, or bake the transform in place",
         a.name, b.name);
  }
  // A driver may keep a copy for each object, and lose what was written to the other.
  if (a.info.root != nullptr && a.memory != b.memory && a.info.begin < b.info.end &&
      b.info.begin < a.info.end) {
    fail(ErrorCode::invalid_buffer,
         "the {} and the {} are a sub-buffer and a buffer that overlap, which OpenCL allows only "
         "for reading; give one buffer with two offsets",
         a.name, b.name);
  }
}

void check_access(const char* name, const driver::MemoryInfo& info, Use use, Int alignment) {
  if (use.writes && !info.is_writable)
    fail(ErrorCode::invalid_buffer, "the {} buffer is read-only, but the transform writes it",
         name);
  if (use.reads && !info.is_readable)
    fail(ErrorCode::invalid_buffer,
         "the {} buffer is write-only, but the transform reads it; create it CL_MEM_READ_WRITE",
         name);
  if (info.address % as_size(alignment) != 0)
    fail(ErrorCode::invalid_buffer, "the {} buffer's address is not aligned to {} bytes", name,
         alignment);
}

class Checker {
 public:
  Checker(const Plan::State& state, const driver::Queue& queue) : state_(state), queue_(queue) {}

  /// Memory behind a callback is the callback's to address, so only its presence is checked.
  Binding bind(const char* name, BufferView view, const Array& array, bool has_callback, Use use) {
    const Binding binding = binding_of(name, view, array.element_bytes);
    if (!has_callback) claim(name, binding, array, use);
    return binding;
  }

  Binding binding_of(const char* name, BufferView view, Int element_bytes) const {
    if (view.memory() == nullptr) fail(ErrorCode::invalid_buffer, "the {} buffer is missing", name);
    const driver::MemoryInfo info = queue_.inspect(name, view.memory());
    if (view.offset() > as_size(16 * max_elements))
      fail(ErrorCode::invalid_buffer, "the {} offset {} lies outside its buffer", name,
           view.offset());
    return {view.memory(), static_cast<Int>(view.offset()) * element_bytes, info};
  }

  /// Scratch or a spectrum: memory whose layout is the plan's own.
  Binding bind_bytes(const char* name, BufferView view, std::size_t bytes, bool is_written) {
    const Binding binding = binding_of(name, view, 1);
    if (view.offset() % byte_offset_multiple != 0) {
      fail(ErrorCode::invalid_buffer, "the {} offset {} is not a multiple of {} bytes", name,
           view.offset(), byte_offset_multiple);
    }
    const auto count = static_cast<Int>(bytes);
    opaque_.push_front(
        {.lengths = {count}, .strides = {1}, .element_bytes = 1, .highest = count - 1});
    claim(name, binding, opaque_.front(), {true, is_written});
    return binding;
  }

  void bind_scratch(BufferView view, Bindings& bound) {
    const std::size_t bytes = state_.outline().scratch_bytes;
    if (bytes == 0) return;
    bound.uses_own_scratch = view.memory() == nullptr && state_.scratch;
    if (!bound.uses_own_scratch) bound.scratch = bind_bytes("scratch", view, bytes, true);
  }

  void claim(const char* name, const Binding& binding, const Array& array, Use use) {
    const driver::MemoryInfo& info = binding.info;
    const Int origin = info.origin + binding.byte_offset;
    if (origin + array.lowest * array.element_bytes < info.begin) {
      fail(ErrorCode::invalid_buffer,
           "the {} has negative strides, so its offset must be at least {} elements", name,
           -array.lowest);
    }
    const bool is_opaque = array.shape.empty();
    const Int end = binding.byte_offset + array.end_byte();
    if (const Int size = info.end - info.origin; end > size) {
      fail(ErrorCode::invalid_buffer, "{} buffer holds {} bytes; {} {}{}", name, size,
           is_opaque ? "the plan needs" : contents_of(array) + " need", end,
           binding.byte_offset > 0 ? " with the offset" : "");
    }
    check_access(name, info, use, is_opaque ? Int{byte_offset_multiple} : array.element_bytes);
    const Region region{name, binding.memory, info, origin, &array, use.writes};
    for (const Region& earlier : std::span(regions_).first(claimed_)) check_apart(earlier, region);
    regions_.at(claimed_++) = region;
  }

 private:
  const Plan::State& state_;
  const driver::Queue& queue_;
  std::array<Region, most_regions> regions_;
  std::size_t claimed_ = 0;
  std::forward_list<Array> opaque_;
};

/// It would be ignored, and so points to a transform that is not the one that was meant.
void refuse_unused(cl_mem memory, bool is_used, const char* name, const char* lack) {
  if (memory != nullptr && !is_used)
    fail(ErrorCode::invalid_buffer, "{} is given, but the transform has no {}", name, lack);
}

Binding bind_in_place(Checker& checker, const Plan::State& state, const Geometry& geometry,
                      const char* name, BufferView input, BufferView output) {
  const Array& in = geometry.input;
  const Array& out = geometry.output;
  const Binding bound = checker.binding_of(name, input, in.element_bytes);
  if (output.memory() != nullptr) {
    const Binding given = checker.binding_of("output", output, out.element_bytes);
    if (given.memory != bound.memory || given.byte_offset != bound.byte_offset)
      fail(ErrorCode::invalid_buffer,
           "the plan is in place, so the output must be unset or the same memory as the {}", name);
  }
  if (bound.byte_offset % out.element_bytes != 0) {
    const Int multiple = out.element_bytes / in.element_bytes;
    fail(ErrorCode::invalid_buffer,
         "in place, the input's offset must be {}, so that the output is aligned",
         multiple == 2 ? "even" : fmt::format("a multiple of {}", multiple));
  }
  // The longer side comes first, so that a short buffer is told a size that will do.
  const bool output_is_longer = out.end_byte() > in.end_byte();
  for (const bool is_output : {output_is_longer, !output_is_longer}) {
    if (!(is_output ? state.transform.store_callback : state.transform.load_callback))
      checker.claim(name, bound, is_output ? out : in, {!is_output, true});
  }
  return bound;
}

/// Binds the real or the imaginary plane of both sides.
void bind_plane(Checker& checker, const Plan::State& state, const Geometry& geometry,
                bool imaginary, BufferView input, BufferView output, Bindings& bound) {
  const Transform& transform = state.transform;
  const char* input_name = imaginary ? "imaginary input" : "input";
  const bool has_input = !imaginary || geometry.input.format == Format::planar;
  const bool has_output = !imaginary || geometry.output.format == Format::planar;
  refuse_unused(input.memory(), has_input, "input_imag", "planar input");
  refuse_unused(output.memory(), has_output, "output_imag", "planar output");

  if (transform.placement == Placement::in_place) {
    if (has_input)
      bound.input[imaginary] = bind_in_place(checker, state, geometry, input_name, input, output);
    return;
  }
  if (has_input) {
    bound.input[imaginary] =
        checker.bind(input_name, input, geometry.input, transform.load_callback.has_value(),
                     {true, state.program.writes_input});
  }
  if (has_output) {
    const bool reads = state.program.reads_output && !state.accepts_write_only_output;
    bound.output[imaginary] =
        checker.bind(imaginary ? "imaginary output" : "output", output, geometry.output,
                     transform.store_callback.has_value(), {reads, true});
  }
}

}  // namespace

const Binding& Bindings::of(argument::Memory memory) const {
  if (memory.buffer == Buffer::scratch) return scratch;
  if (memory.buffer == Buffer::spectrum) return spectrum;
  return (memory.buffer == Buffer::input ? input : output)[memory.imaginary];
}

Bindings bind_buffers(const Plan::State& state, const driver::Queue& queue,
                      const Buffers& buffers) {
  const Geometry& baked = state.program.geometry;
  const Geometry fewer =
      buffers.batch ? baked.with_batch(static_cast<Int>(*buffers.batch)) : Geometry{};
  const Geometry& geometry = buffers.batch ? fewer : baked;
  Checker checker(state, queue);
  Bindings bound;
  bind_plane(checker, state, geometry, false, buffers.input, buffers.output, bound);
  bind_plane(checker, state, geometry, true, buffers.input_imag, buffers.output_imag, bound);

  const bool loads = state.transform.load_callback.has_value();
  const bool stores = state.transform.store_callback.has_value();
  const bool in_place = state.transform.placement == Placement::in_place;
  const auto differ = [](const Bindings::Side& planes) {
    return planes[1].memory != nullptr && planes[1].byte_offset != planes[0].byte_offset;
  };
  if (((loads || (stores && in_place)) && differ(bound.input)) || (stores && differ(bound.output)))
    fail(ErrorCode::invalid_buffer,
         "a callback is given one index for both planes, so their offsets must be equal");

  for (cl_mem data : {buffers.load_data.get(), buffers.store_data.get()}) {
    if (data != nullptr) checker.binding_of("callback's data", data, 1);
  }
  refuse_unused(buffers.load_data.get(), loads, "load_data", "load callback");
  refuse_unused(buffers.store_data.get(), stores, "store_data", "store callback");
  refuse_unused(buffers.spectrum.memory(), state.transform.filter.has_value(), "a spectrum",
                "filter");

  checker.bind_scratch(buffers.scratch, bound);
  if (const std::size_t bytes = state.outline().spectrum_bytes; bytes > 0)
    bound.spectrum = checker.bind_bytes("spectrum", buffers.spectrum, bytes, false);
  return bound;
}

Bindings bind_filter(const Plan::State& state, const driver::Queue& queue, const Buffers& buffers) {
  const std::optional<Array>& filter = state.program.geometry.filter;
  if (!filter)
    fail(ErrorCode::invalid_argument, "this plan is no convolution, so it takes no filter");
  Checker checker(state, queue);
  Bindings bound{.input = {checker.bind("filter", buffers.input, *filter, false, {true, false})}};
  refuse_unused(buffers.input_imag.memory(), filter->format == Format::planar, "input_imag",
                "planar filter");
  if (filter->format == Format::planar)
    bound.input[1] =
        checker.bind("imaginary filter", buffers.input_imag, *filter, false, {true, false});
  bound.spectrum =
      checker.bind_bytes("spectrum", buffers.spectrum, state.outline().spectrum_bytes, true);
  checker.bind_scratch(buffers.scratch, bound);
  return bound;
}

}  // namespace fftsmith
