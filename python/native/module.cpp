#include "python/native/module.hpp"

namespace fftsmith::python {
namespace {

/// The classes are written in Python, where they can have two bases.
void raise_in_python(const std::exception_ptr& thrown, void*) try {
  std::rethrow_exception(thrown);
} catch (const Error& error) {
  // A compiler's log or a path need not be UTF-8.
  const nb::bytes message(error.what());
  const nb::object raised = nb::module_::import_("fftsmith._errors")
                                .attr("from_library")(message, error.code(), error.opencl_status());
  PyErr_SetObject(raised.type().ptr(), raised.ptr());
}

}  // namespace
}  // namespace fftsmith::python

NB_MODULE(_native, module) {
  using namespace fftsmith::python;
  // Daemon threads and callbacks may hold objects to the end, and that is no news to a user.
  nb::set_leak_warnings(false);
  nb::register_exception_translator(raise_in_python);
  Py_AtExit(wait_for_calls);
  module.attr("version") = fftsmith_version();
  module.def("note_fork", &note_fork);
  bind_descriptions(module);
  bind_devices(module);
  bind_plans(module);
  bind_cuda(module);
  bind_advisor(module);
}
