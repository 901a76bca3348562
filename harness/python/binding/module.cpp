// The module's entry point, and its exceptions.
#include "harness/python/binding/binding.hpp"
#include "harness/results/build_info.hpp"

namespace triptych::python {
namespace {

void add_exception(nb::module_& module, const std::string& name, const char* meaning) {
  const std::string full_name = nb::cast<std::string>(module.attr("__name__")) + "." + name;
  module.attr(name.c_str()) =
      nb::steal(PyErr_NewExceptionWithDoc(full_name.c_str(), meaning, PyExc_RuntimeError, nullptr));
}

void raise_in_python(const Error& error, nb::handle module) {
  nb::object type = module.attr("Failure");
  if (error.kind() == Error::Kind::bad_input) type = nb::borrow(PyExc_ValueError);
  if (error.kind() == Error::Kind::unsupported) type = module.attr("Unsupported");
  PyErr_SetObject(type.ptr(), to_text(with_keywords(error.what())).ptr());
}

void translate(const std::exception_ptr& thrown, void* module) {
  try {
    std::rethrow_exception(thrown);
  } catch (const Error& error) {
    raise_in_python(error, static_cast<PyObject*>(module));
  } catch (const std::filesystem::filesystem_error&) {
    raise_in_python(current_error(), static_cast<PyObject*>(module));
  }
}

void bind(nb::module_& module) {
  nb::set_leak_warnings(false);  // Work that Ctrl-C has abandoned may outlive the module.
  module.attr("version") = build_info().version;
  add_exception(module, "Unsupported", "The request is valid, but beyond this device or build.");
  add_exception(module, "Failure", "A result is wrong, or something that should work did not.");
  nb::register_exception_translator(translate, module.ptr());

  nb::class_<std::stop_source>(module, "Stop")
      .def(nb::init<>())
      .def("request", [](std::stop_source& stop) { stop.request_stop(); });
  bind_declarations(module);
  bind_plan(module);
  bind_testbed(module);
  bind_modulator(module);
}

}  // namespace
}  // namespace triptych::python

// NOLINTNEXTLINE: the macro is the library's.
NB_MODULE(_core, module) {
  triptych::python::bind(module);
}
