#include "boundary.hpp"

using namespace fftsmith;
using namespace fftsmith::c;

namespace {

struct OwningFunction : fftsmith_function {
  explicit OwningFunction(DeviceFunction made)
      : fftsmith_function{nullptr, made.group_size, made.local_bytes, made.input_values,
                          made.output_values},
        text(std::move(made.source)) {
    source = text.c_str();
  }

  std::string text;
};

}  // namespace

fftsmith_status fftsmith_device_function(cl_device_id device, const fftsmith_transform* transform,
                                         const char* name, fftsmith_function_form form,
                                         size_t group_size, const fftsmith_options* options,
                                         const fftsmith_function** function) {
  return hand_out(function, "function", [&] {
    const FunctionOptions wanted{&pointee(name, "name"),
                                 to_enum(form, "fftsmith_function_form", FunctionForm::item),
                                 group_size > 0 ? std::optional(group_size) : std::nullopt};
    const Transform& what = pointee(transform, "transform");
    return new OwningFunction(device != nullptr
                                  ? device_function(device, what, wanted, or_defaults(options))
                                  : device_function(what, wanted, or_defaults(options)));
  });
}

void fftsmith_function_destroy(const fftsmith_function* function) {
  delete static_cast<const OwningFunction*>(function);
}
