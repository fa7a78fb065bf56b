#include "runtime/bindings.hpp"

#include <algorithm>

#include "generator/model/fail.hpp"

namespace fftsmith {
namespace {

constexpr ErrorCode invalid = ErrorCode::invalid_buffer;
constexpr std::size_t scratch_offset_multiple = 16;

template <class Value>
Value memory_info(cl_mem memory, cl_mem_info name) {
  return query<Value>("query a buffer", clGetMemObjectInfo, memory, name);
}

/// The elements that a transform touches, within the buffer that holds any sub-buffers.
struct Region {
  const char* name;
  cl_mem root;
  /// The byte at which element 0 lies.
  Int origin;
  const Array* array;
  bool is_written;
};

std::string contents_of(const Array& array, Precision precision) {
  std::vector<Int> lengths = array.lengths;
  if (lengths.front() == 1) lengths.erase(lengths.begin());
  return fmt::format("{} {}{}s", fmt::join(lengths, " x "),
                     array.format == Format::interleaved ? "complex " : "",
                     precision == Precision::float32 ? "float" : "double");
}

bool overlap(const Region& a, const Region& b) {
  return a.root == b.root && may_overlap(*a.array, *b.array, b.origin - a.origin);
}

class Checker {
 public:
  explicit Checker(const Plan::State& state) : state_(state) {}

  /// Memory behind a callback is the callback's to address, so only its presence is checked.
  Binding bind(const char* name, BufferView view, const Array& array, bool has_callback,
               bool is_written) {
    const Binding binding = binding_of(name, view, array.element_bytes);
    if (!has_callback) claim(name, binding, array, is_written);
    return binding;
  }

  Binding binding_of(const char* name, BufferView view, Int element_bytes) const {
    if (view.memory() == nullptr) fail(invalid, "the {} buffer is missing", name);
    if (memory_info<cl_context>(view.memory(), CL_MEM_CONTEXT) != state_.context.get()) {
      throw Error(invalid,
                  fmt::format("the {} buffer belongs to another context than the plan", name),
                  CL_INVALID_CONTEXT);
    }
    if (view.offset() > as_size(16 * max_elements))
      fail(invalid, "the {} offset {} lies outside its buffer", name, view.offset());
    return {view.memory(), static_cast<Int>(view.offset()) * element_bytes};
  }

  void claim_scratch(Binding binding, std::size_t bytes) {
    const auto count = static_cast<Int>(bytes);
    scratch_ = {.lengths = {count}, .strides = {1}, .element_bytes = 1, .highest = count - 1};
    claim("scratch", binding, scratch_, true);
  }

  void claim(const char* name, Binding binding, const Array& array, bool is_written) {
    if (binding.byte_offset + array.lowest * array.element_bytes < 0) {
      fail(invalid, "the {} has negative strides, so its offset must be at least {} elements", name,
           -array.lowest);
    }
    const Int end = binding.byte_offset + (array.highest + 1) * array.element_bytes;
    const auto size = memory_info<std::size_t>(binding.memory, CL_MEM_SIZE);
    if (as_size(end) > size) {
      fail(invalid, "{} buffer holds {} bytes; {} {}{}", name, size,
           &array == &scratch_ ? "the plan needs"
                               : contents_of(array, state_.transform.precision) + " need",
           end, binding.byte_offset > 0 ? " with the offset" : "");
    }
    if (is_written &&
        (memory_info<cl_mem_flags>(binding.memory, CL_MEM_FLAGS) & CL_MEM_READ_ONLY) != 0) {
      fail(invalid, "the {} buffer is read-only, but the transform writes it", name);
    }
    cl_mem parent = memory_info<cl_mem>(binding.memory, CL_MEM_ASSOCIATED_MEMOBJECT);
    const Int base =
        parent == nullptr
            ? 0
            : static_cast<Int>(memory_info<std::size_t>(binding.memory, CL_MEM_OFFSET));
    regions_.push_back({name, parent != nullptr ? parent : binding.memory,
                        base + binding.byte_offset, &array, is_written});
  }

  void check_overlaps() const {
    for (auto a = regions_.begin(); a != regions_.end(); ++a) {
      for (auto b = a + 1; b != regions_.end(); ++b) {
        const bool is_both_sides = a->name == b->name;
        if (is_both_sides || (!a->is_written && !b->is_written) || !overlap(*a, *b)) continue;
        fail(invalid,
             "the {} and the {} overlap; give them separate memory, or bake the transform in place",
             a->name, b->name);
      }
    }
  }

 private:
  const Plan::State& state_;
  std::vector<Region> regions_;
  Array scratch_;
};

bool writes_input(const Program& program) {
  return std::ranges::any_of(program.routes, [](const Route& route) {
    return std::ranges::count(route.outline.steps, "input", &StepOutline::writes) > 0;
  });
}

/// Binds the real or the imaginary plane of both sides.
void bind_plane(Checker& checker, const Plan::State& state, bool imaginary, BufferView input,
                BufferView output, Binding& bound_input, Binding& bound_output) {
  const Transform& transform = state.transform;
  const Geometry& geometry = state.program.geometry;
  const char* input_name = imaginary ? "imaginary input" : "input";
  const char* output_name = imaginary ? "imaginary output" : "output";
  const auto has_plane = [&](const Array& array) {
    return !imaginary || array.format == Format::planar;
  };

  if (has_plane(geometry.input)) {
    bound_input = checker.bind(input_name, input, geometry.input,
                               transform.load_callback.has_value(), writes_input(state.program));
  }
  if (!has_plane(geometry.output)) return;
  if (transform.placement == Placement::out_of_place) {
    bound_output = checker.bind(output_name, output, geometry.output,
                                transform.store_callback.has_value(), true);
    return;
  }
  if (output.memory() != nullptr) {
    const Binding given = checker.binding_of(output_name, output, geometry.output.element_bytes);
    if (given.memory != bound_input.memory || given.byte_offset != bound_input.byte_offset) {
      fail(invalid, "the plan is in place, so the {} must be unset or the same memory as the input",
           output_name);
    }
  }
  if (bound_input.byte_offset % geometry.output.element_bytes != 0) {
    fail(invalid,
         "in place, the offset of real input must be even, so that the complex output is aligned");
  }
  if (!transform.store_callback) checker.claim(input_name, bound_input, geometry.output, true);
}

}  // namespace

const Binding& Bindings::of(argument::Memory memory) const {
  if (memory.buffer == Buffer::scratch) return scratch;
  if (memory.buffer == Buffer::input) return memory.imaginary ? input_imag : input;
  return memory.imaginary ? output_imag : output;
}

Bindings bind_buffers(const Plan::State& state, const Buffers& buffers) {
  Checker checker(state);
  Bindings bound;
  bind_plane(checker, state, false, buffers.input, buffers.output, bound.input, bound.output);
  bind_plane(checker, state, true, buffers.input_imag, buffers.output_imag, bound.input_imag,
             bound.output_imag);

  const auto planes_differ = [](const Binding& real, const Binding& imag) {
    return imag.memory != nullptr && imag.byte_offset != real.byte_offset;
  };
  const bool in_place = state.transform.placement == Placement::in_place;
  if ((state.transform.load_callback && planes_differ(bound.input, bound.input_imag)) ||
      (state.transform.store_callback &&
       (in_place ? planes_differ(bound.input, bound.input_imag)
                 : planes_differ(bound.output, bound.output_imag)))) {
    fail(invalid, "a callback is given one index for both planes, so their offsets must be equal");
  }

  if (const std::size_t scratch_bytes = state.program.routes.front().outline.scratch_bytes;
      scratch_bytes > 0) {
    bound.uses_own_scratch = buffers.scratch.memory() == nullptr && state.scratch;
    bound.scratch = bound.uses_own_scratch ? Binding{state.scratch.get()}
                                           : checker.binding_of("scratch", buffers.scratch, 1);
    if (as_size(bound.scratch.byte_offset) % scratch_offset_multiple != 0) {
      fail(invalid, "the scratch offset {} is not a multiple of {} bytes", buffers.scratch.offset(),
           scratch_offset_multiple);
    }
    if (!bound.uses_own_scratch) checker.claim_scratch(bound.scratch, scratch_bytes);
  }
  checker.check_overlaps();
  return bound;
}

}  // namespace fftsmith
