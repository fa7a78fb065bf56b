// What to compute and how, and what the library says of that.

#include <nanobind/stl/filesystem.h>

#include "python/native/module.hpp"
#include "python/native/record.hpp"

namespace fftsmith::python {
namespace {

using namespace nb::literals;

void bind_transform(nb::module_& module) {
  {
    using Record = Layout;
    bind_argument(module, "Layout", "Where the elements of one side lie, and how they are stored.",
                  FFTSMITH_FIELD(strides), FFTSMITH_FIELD(batch_stride), FFTSMITH_FIELD(planar),
                  FFTSMITH_FIELD(shape), FFTSMITH_FIELD(type), FFTSMITH_FIELD(scale),
                  FFTSMITH_FIELD(bias), FFTSMITH_FIELD(shifted), FFTSMITH_FIELD(modes));
  }
  {
    using Record = Filter;
    bind_argument(module, "Filter", "Makes a transform a convolution.", FFTSMITH_FIELD(shape),
                  FFTSMITH_FIELD(mode), FFTSMITH_FIELD(correlate), FFTSMITH_FIELD(layout),
                  FFTSMITH_FIELD(real_spectrum));
  }
  {
    using Record = Stft;
    bind_argument(module, "Stft", "Makes a transform a short-time one.", FFTSMITH_FIELD(length),
                  FFTSMITH_FIELD(hop), FFTSMITH_FIELD(center), FFTSMITH_FIELD(inverse),
                  FFTSMITH_FIELD(frames), FFTSMITH_FIELD(normalize));
  }
  {
    using Record = Callback;
    bind_argument(module, "Callback", "OpenCL C that a kernel calls for each element.",
                  FFTSMITH_FIELD(name), FFTSMITH_FIELD(source), FFTSMITH_FIELD(local_bytes));
  }
  {
    using Record = Transform;
    bind_argument(
        module, "Transform", "What to compute.", FFTSMITH_FIELD(shape), FFTSMITH_FIELD(axes),
        FFTSMITH_FIELD(batch), FFTSMITH_FIELD(kind), FFTSMITH_FIELD(precision),
        FFTSMITH_FIELD(placement), FFTSMITH_FIELD(norm), FFTSMITH_FIELD(forward_scale),
        FFTSMITH_FIELD(inverse_scale), FFTSMITH_FIELD(input), FFTSMITH_FIELD(output),
        FFTSMITH_FIELD(may_overwrite_input), FFTSMITH_FIELD(load_callback),
        FFTSMITH_FIELD(store_callback), FFTSMITH_FIELD(filter), FFTSMITH_FIELD(axis_kinds),
        FFTSMITH_FIELD(windows), FFTSMITH_FIELD(quantity), FFTSMITH_FIELD(stft),
        FFTSMITH_FIELD(on_load), FFTSMITH_FIELD(on_store), FFTSMITH_FIELD(on_spectrum));
  }
  module.def(
      "window",
      [](Unchecked<WindowKind> kind, Unchecked<std::size_t> length, bool periodic) {
        return window(checked<WindowKind>("kind", kind.object),
                      checked<std::size_t>("length", length.object), periodic);
      },
      "kind"_a, "length"_a, "periodic"_a);
}

void bind_tuning(nb::module_& module) {
  using Path = std::filesystem::path;
  nb::class_<Tuning>(module, "Tuning", "The records that measuring bakes find and later ones use.")
      .def(nb::init<>())
      .def("merge", &Tuning::merge, "other"_a, "Adds another's records.")
      .def("merge_json", &Tuning::merge_json, "text"_a, "Adds the records of to_json().")
      .def(
          "load", [](Tuning& self, const Path& path) { self.load(path.string()); },
          nb::sig("def load(self, path: str | os.PathLike[str]) -> None"), "path"_a, Unlocked(),
          "Adds a file's records.")
      .def(
          "save", [](const Tuning& self, const Path& path) { self.save(path.string()); },
          nb::sig("def save(self, path: str | os.PathLike[str]) -> None"), "path"_a, Unlocked(),
          "Adds the records to those in a file, which need not exist.")
      .def("to_json", &Tuning::to_json)
      .def("__len__", &Tuning::size);
}

void bind_options(nb::module_& module) {
  {
    using Record = Options;
    bind_argument(module, "Options", "How to compute a transform.", FFTSMITH_FIELD(schedule),
                  FFTSMITH_FIELD(max_scratch_bytes), FFTSMITH_FIELD(caller_scratch),
                  FFTSMITH_FIELD(only_direction), FFTSMITH_FIELD(profile),
                  FFTSMITH_FIELD(split_threshold), FFTSMITH_FIELD(max_local_bytes),
                  FFTSMITH_FIELD(max_group_size), FFTSMITH_FIELD(effort),
                  FFTSMITH_FIELD(budget_seconds), FFTSMITH_FIELD(progress), FFTSMITH_FIELD(tuning),
                  FFTSMITH_FIELD(default_tuning), FFTSMITH_FIELD(cache_directory),
                  FFTSMITH_FIELD(max_cache_bytes), FFTSMITH_FIELD(fold_pieces),
                  FFTSMITH_FIELD(share_launches));
  }
  {
    using Record = HostOptions;
    bind_argument(module, "HostOptions", "How to transform host arrays.", FFTSMITH_FIELD(device),
                  FFTSMITH_FIELD(max_device_bytes), FFTSMITH_FIELD(piece_bytes),
                  FFTSMITH_FIELD(bake));
  }
}

void bind_operands(nb::module_& module) {
  {
    using Record = Operand;
    bind_result(module, "Operand", "A Layout with every default filled in.", FFTSMITH_FIELD(shape),
                FFTSMITH_FIELD(strides), FFTSMITH_FIELD(batch_stride), FFTSMITH_FIELD(type),
                FFTSMITH_FIELD(complex), FFTSMITH_FIELD(planar), FFTSMITH_FIELD(element_bytes),
                FFTSMITH_FIELD(bytes));
  }
  {
    using Record = Operands;
    bind_result(module, "Operands", "The arrays and directions of a transform.",
                FFTSMITH_FIELD(input), FFTSMITH_FIELD(output), FFTSMITH_FIELD(filter),
                FFTSMITH_FIELD(directions));
  }
  module.def("operands", &operands, "transform"_a);
}

void bind_outline(nb::module_& module) {
  {
    using Record = StepOutline;
    bind_result(module, "StepOutline", "One sweep of a kernel over the data.",
                FFTSMITH_FIELD(kernel), FFTSMITH_FIELD(summary), FFTSMITH_FIELD(lengths),
                FFTSMITH_FIELD(radices), FFTSMITH_FIELD(reads), FFTSMITH_FIELD(writes),
                FFTSMITH_FIELD(transforms_per_group), FFTSMITH_FIELD(group_size),
                FFTSMITH_FIELD(groups), FFTSMITH_FIELD(local_bytes), FFTSMITH_FIELD(source),
                FFTSMITH_FIELD(repeats), FFTSMITH_FIELD(shares_launch));
  }
  {
    using Record = Outline;
    bind_result(
        module, "Outline", "What a plan does in one direction, and the memory that it needs.",
        FFTSMITH_FIELD(device), FFTSMITH_FIELD(schedule), FFTSMITH_FIELD(split_threshold),
        FFTSMITH_FIELD(input_shape), FFTSMITH_FIELD(output_shape), FFTSMITH_FIELD(input_bytes),
        FFTSMITH_FIELD(output_bytes), FFTSMITH_FIELD(scratch_bytes), FFTSMITH_FIELD(table_bytes),
        FFTSMITH_FIELD(steps), FFTSMITH_FIELD(spectrum_bytes), FFTSMITH_FIELD(filter_steps))
        .def("to_json", &to_json);
  }
  module.def("profile_names", &profile_names, "The names of the built-in device profiles.");
}

}  // namespace

void bind_descriptions(nb::module_& module) {
  bind_transform(module);
  bind_tuning(module);
  bind_options(module);
  bind_operands(module);
  bind_outline(module);
}

}  // namespace fftsmith::python
