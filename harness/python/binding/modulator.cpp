// A monitor that shows holograms.
#include "harness/live/modulator.hpp"
#include "backends/support/text.hpp"
#include "harness/python/binding/binding.hpp"
#include "harness/runner/requests.hpp"

namespace triptych::python {
namespace {

std::vector<std::string> as_keywords(std::vector<std::string> warnings) {
  for (std::string& warning : warnings) warning = with_keywords(warning);
  return warnings;
}

// Like a plan, it is opened and closed on a thread of the package's choice.
class ModulatorHandle final : public Interface {
 public:
  std::vector<std::string> open(int monitor, const Scope& scope, const InputsByName& inputs) {
    live::ModulatorOptions options{
        .monitor = monitor,
        .settings = parse_settings(hologram::parameters(), scope.settings),
        .inputs = to_supplied(inputs),
        .device = scope.device};
    if (!scope.backends.empty()) options.backend = scope.backends.front();
    if (!scope.variants.empty()) options.variant = to_lower(scope.variants.front());
    modulator_ = std::make_unique<live::Modulator>(options);
    return as_keywords(modulator_->task().warnings);
  }

  void close() { modulator_.reset(); }

  std::vector<std::string> show(const Input& traps, const std::stop_source* stop) {
    return as_keywords(modulator().show(to_supplied(traps), token_of(stop)));
  }

  void read(const OutputArray& phases) { modulator().read(view_of(phases)); }

  std::pair<std::int64_t, std::int64_t> size() {
    const Extent slm = modulator().task().optics.slm;
    return {slm.x, slm.y};
  }

  bool stayed_on_device() { return modulator().stayed_on_device(); }

 private:
  live::Modulator& modulator() {
    if (modulator_ == nullptr) throw bad_input("this modulator is closed");
    return *modulator_;
  }

  std::unique_ptr<live::Modulator> modulator_;
};

}  // namespace

void bind_modulator(nb::module_& module) {
  using nb::arg;
  const nb::call_guard<nb::gil_scoped_release> without_gil;
  nb::class_<ModulatorHandle>(module, "Modulator")
      .def(nb::init<>())
      .def(
          "open", &ModulatorHandle::open, without_gil, arg("monitor"), arg("scope"),
          arg("inputs").noconvert(),
          nb::sig(
              "def open(self, monitor: int, scope: Scope, inputs: dict[str, object]) -> list[str]"))
      .def("close", &ModulatorHandle::close, without_gil)
      .def("show", &ModulatorHandle::show, without_gil, arg("traps").noconvert(),
           arg("stop").none(),
           nb::sig("def show(self, traps: object, stop: Stop | None) -> list[str]"))
      .def("read", &ModulatorHandle::read, without_gil, arg("phases").noconvert(),
           nb::sig("def read(self, phases: object) -> None"))
      .def("size", &ModulatorHandle::size)
      .def("stayed_on_device", &ModulatorHandle::stayed_on_device);
}

}  // namespace triptych::python
