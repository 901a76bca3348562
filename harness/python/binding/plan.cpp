// Plans, which solve problems on the caller's arrays.
#include <mutex>

#include "harness/python/binding/binding.hpp"
#include "harness/runner/arrays/array_plan.hpp"

namespace triptych::python {
namespace {

using Arrays = std::map<std::string, OutputArray>;
using Stream = std::uintptr_t;

PlanCall call_of(Stream stream, const std::stop_source* stop) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): Python's libraries give a stream as a number.
  return {reinterpret_cast<CUstream_st*>(stream), token_of(stop)};
}

Targets targets_of(const Arrays& arrays) {
  Targets targets;
  for (const auto& [name, array] : arrays) targets[name] = view_of(array);
  return targets;
}

// It is opened and closed apart from its Python object, so that the package can choose the thread.
// The package keeps calls from overlapping, but at exit it may close a plan that a daemon thread is
// in.
class PlanHandle final : public Interface {
 public:
  void open(const Scope& scope, const InputsByName& inputs, bool is_untuned, bool is_checked,
            Stream stream, const std::stop_source* stop) {
    const PlanRequest request{scope, to_supplied(inputs), is_untuned, is_checked,
                              std::bind_front(&PlanHandle::keep, this)};
    plan_ = std::make_unique<ArrayPlan>(catalogue(), request, call_of(stream, stop));
  }

  void close() {
    const std::scoped_lock lock(mutex_);
    plan_.reset();
  }

  int replace(const InputsByName& inputs, Stream stream, const std::stop_source* stop) {
    const std::scoped_lock lock(mutex_);
    plan().replace(to_supplied(inputs), call_of(stream, stop));
    return plan().generation();
  }

  std::size_t solve(const Arrays& targets, Stream stream, const std::stop_source* stop) {
    const std::scoped_lock lock(mutex_);
    return plan().solve(targets_of(targets), call_of(stream, stop));
  }

  std::map<std::string, double> measure(const Arrays& targets, Stream stream,
                                        const std::stop_source* stop) {
    const std::scoped_lock lock(mutex_);
    std::map<std::string, double> ms;
    for (const auto& [stage, time] : plan().measure(targets_of(targets), call_of(stream, stop)))
      ms[stage] = time.ms();
    return ms;
  }

  // The shape and NumPy's name for the type.
  std::pair<std::vector<std::int64_t>, std::string> layout_of(const std::string& result) {
    const std::scoped_lock lock(mutex_);
    const Layout layout = plan().layout_of(result);
    if (layout.vectors == Vectors::complex) return {layout.without_vectors().shape, "complex64"};
    return {layout.shape, layout.integer_type.empty() ? "float32" : layout.integer_type};
  }

  std::pair<std::string, std::string> variant() {
    const std::scoped_lock lock(mutex_);
    const Variant& chosen = *plan().subject().variant;
    return {to_string(chosen.backend), chosen.name};
  }

  Settings::Values settings() {
    const std::scoped_lock lock(mutex_);
    return plan().settings().values();
  }

  std::vector<nb::str> findings() {
    const std::scoped_lock lock(mutex_);
    std::vector<nb::str> texts;
    for (const std::string& finding : plan().findings())
      texts.push_back(to_text(with_keywords(finding)));
    return texts;
  }

  // Whether each is a warning, and its text.
  std::vector<std::pair<bool, nb::str>> take_messages() {
    std::vector<std::pair<bool, nb::str>> taken;
    for (const auto& [is_warning, text] : std::exchange(messages_, {}))
      taken.emplace_back(is_warning, to_text(with_keywords(text)));
    return taken;
  }

 private:
  ArrayPlan& plan() {
    if (plan_ == nullptr) throw bad_input("this plan is closed");
    return *plan_;
  }

  void keep(const Event& event) {
    if (const auto* warning = std::get_if<events::Warning>(&event))
      messages_.emplace_back(true, warning->text);
    if (const auto* remark = std::get_if<events::Remark>(&event))
      messages_.emplace_back(false, remark->text);
  }

  std::vector<std::pair<bool, std::string>> messages_;
  std::mutex mutex_;
  std::unique_ptr<ArrayPlan> plan_;
};

Scope make_scope(const std::string& algorithm, const Settings::Values& settings,
                 const std::vector<std::string>& backends, const std::vector<std::string>& variants,
                 std::optional<int> device, std::optional<double> timeout,
                 std::optional<Path> explain) {
  Scope scope{.algorithm = algorithm,
              .settings = to_settings(settings),
              .variants = variants,
              .device = device.value_or(0),
              .device_is_named = device.has_value(),
              .timeout_seconds = timeout.value_or(kNoTimeout),
              .explain = std::move(explain)};
  for (const std::string& name : backends) scope.backends.push_back(parse_backend(name));
  return scope;
}

}  // namespace

void bind_plan(nb::module_& module) {
  using nb::arg;
  const nb::call_guard<nb::gil_scoped_release> without_gil;
  const auto stop = arg("stop").none();

  nb::class_<Scope>(module, "Scope")
      .def(nb::new_(&make_scope), arg("algorithm"), arg("settings"), arg("backends"),
           arg("variants"), arg("device").none(), arg("timeout").none() = nb::none(),
           arg("explain").none() = nb::none());

  nb::class_<PlanHandle>(module, "Plan")
      .def(nb::init<>())
      .def("open", &PlanHandle::open, without_gil, arg("scope"), arg("inputs").noconvert(),
           arg("untuned"), arg("check"), arg("stream"), stop,
           nb::sig("def open(self, scope: Scope, inputs: dict[str, object], untuned: bool, check: "
                   "bool, stream: int, stop: Stop | None) -> None"))
      .def("close", &PlanHandle::close, without_gil)
      .def("replace", &PlanHandle::replace, without_gil, arg("inputs").noconvert(), arg("stream"),
           stop,
           nb::sig("def replace(self, inputs: dict[str, object], stream: int, stop: Stop | None) "
                   "-> int"))
      .def(
          "solve", &PlanHandle::solve, without_gil, arg("targets").noconvert(), arg("stream"), stop,
          nb::sig(
              "def solve(self, targets: dict[str, object], stream: int, stop: Stop | None) -> int"))
      .def("measure", &PlanHandle::measure, without_gil, arg("targets").noconvert(), arg("stream"),
           stop,
           nb::sig("def measure(self, targets: dict[str, object], stream: int, stop: Stop | None) "
                   "-> dict[str, float]"))
      .def("layout_of", &PlanHandle::layout_of)
      .def("variant", &PlanHandle::variant)
      .def("settings", &PlanHandle::settings)
      .def("findings", &PlanHandle::findings)
      .def("take_messages", &PlanHandle::take_messages);
}

}  // namespace triptych::python
