// The runner's requests, whose cases are measured in a worker process, and stored runs.
#include "harness/kernels/user_algorithm.hpp"
#include "harness/python/binding/binding.hpp"
#include "harness/report/analysis/flat_tables.hpp"
#include "harness/runner/runner.hpp"
#include "harness/system/user_cache.hpp"

namespace triptych::python {
namespace {

// The run's folder, and the request's rows.
using CampaignRows = std::pair<Path, NamedTables>;

// Called without the GIL, which `call` takes.
class Teller {
 public:
  explicit Teller(nb::handle listener) : listener_(listener) {}

  void operator()(const events::Remark& event) const { call("remark", event.text); }
  void operator()(const events::Warning& event) const { call("warn", event.text); }
  void operator()(const events::Planned& event) const { call("plan", "", event.weights); }
  void operator()(const events::StepStarted& event) const {
    call("start", event.label, event.step, event.share_done);
  }
  void operator()(const events::StepFinished& event) const {
    call("finish", event.outcome, event.step);
  }
  void operator()(const events::ItemsDone& /*event*/) const {}
  void operator()(const events::Iteration& /*event*/) const {}

 private:
  template <class... More>
  void call(const char* kind, const std::string& text, const More&... more) const {
    const nb::gil_scoped_acquire gil;
    listener_(kind, to_text(with_keywords(text)), more...);
  }

  nb::handle listener_;
};

// Its methods run without the GIL.
class Testbed final : public Interface {
 public:
  Testbed(Path program, nb::callable listener, const std::stop_source& stop)
      : program_(std::move(program)), listener_(std::move(listener)), stop_(stop.get_token()) {}

  // Returns the algorithm's name, and those of its settings.
  std::pair<std::string, std::vector<std::string>> add(const std::string& algorithm,
                                                       const std::vector<std::string>& kernels,
                                                       const std::vector<std::string>& defines,
                                                       const std::vector<std::string>& where) {
    const Definition definition{algorithm, kernels, defines, where};
    const Algorithm& added = definition.has_user_files()
                                 ? add_user_algorithm(definition, algorithms_)
                                 : find_algorithm(algorithms_, algorithm);
    return {added.name, names_of(case_parameters(added))};
  }

  [[nodiscard]] NamedTables verify(const Scope& scope) const {
    return {{"", runner().verify(scope)}};
  }

  [[nodiscard]] CampaignRows sweep(const Scope& scope, const Sampling& sampling,
                                   const Storage& storage, bool is_dry_run) const {
    CampaignResult result = runner().sweep({scope, sampling, storage, is_dry_run});
    return {result.folder, std::move(result.tables)};
  }

  [[nodiscard]] CampaignRows reproduce(const Scope& scope, const Sampling& sampling,
                                       const Storage& storage, bool is_dry_run,
                                       const std::vector<std::string>& studies,
                                       const std::string& scale, std::optional<double> time_limit,
                                       bool is_exact) const {
    const CampaignResult result = runner().reproduce(
        {scope, sampling, storage, is_dry_run, studies, scale, time_limit, is_exact});
    if (is_dry_run) return {result.folder, result.tables};
    return {result.folder, only_cases_of(load(result.folder), result.tables)};
  }

  // The winners, and the candidates.
  [[nodiscard]] std::pair<NamedTables, NamedTables> tune(const Scope& scope, const Storage& storage,
                                                         std::optional<double> seconds,
                                                         bool by_energy,
                                                         const std::optional<Path>& header) const {
    const TuneResult result =
        runner().tune({scope, storage, seconds.value_or(TuneRequest::kUsualSeconds),
                       by_energy ? Objective::energy : Objective::time, header});
    std::pair<NamedTables, NamedTables> tables;
    for (const auto& [algorithm, winners] : result.winners) {
      tables.first.emplace_back(algorithm->name, winners);
      tables.second.emplace_back(algorithm->name, result.candidates.at(algorithm));
    }
    return tables;
  }

  [[nodiscard]] NamedTables load(const Path& folder) const {
    NamedTables tables;
    for (const StoredRun& run : open_runs({folder})) {
      for (const std::string& gap : run.gaps()) Teller{listener_}(events::Warning{gap});
      std::ranges::move(flat_tables(run, algorithms_), std::back_inserter(tables));
    }
    return tables;
  }

  [[nodiscard]] std::string report(const Path& folder, const std::string& baseline) const {
    const Report written = write_report(open_runs({folder}), folder, algorithms_, baseline);
    for (const std::string& warning : written.warnings) Teller{listener_}(events::Warning{warning});
    return with_keywords(written.text);
  }

  void start_run(const Storage& storage) const {
    runner().start_run(storage.out.value_or(""), storage.command);
  }

  // For each backend that can run: its device's name, and whether that is a software renderer.
  [[nodiscard]] std::map<std::string, std::pair<std::string, bool>> devices() const {
    Worker worker({.program = program_, .stop = stop_});
    std::map<std::string, std::pair<std::string, bool>> found;
    for (const Backend backend : kBackends) {
      if (const auto info = worker.device(backend).info)
        found[to_string(backend)] = {info->name, info->software};
    }
    return found;
  }

 private:
  [[nodiscard]] Runner runner() const {
    const Listener tell = [this](const Event& event) { std::visit(Teller(listener_), event); };
    return {algorithms_, {program_, tell, stop_}};
  }

  std::vector<Algorithm> algorithms_ = catalogue();
  Path program_;
  nb::callable listener_;
  std::stop_token stop_;
};

std::vector<std::vector<nb::str>> cells_of(const CsvTable& table) {
  std::vector<std::vector<nb::str>> rows;
  for (const Row& row : table.rows) {
    std::vector<nb::str>& cells = rows.emplace_back();
    for (const std::string& column : table.columns) cells.push_back(to_text(cell(row, column)));
  }
  return rows;
}

}  // namespace

void bind_testbed(nb::module_& module) {
  using nb::arg;
  const nb::call_guard<nb::gil_scoped_release> without_gil;

  nb::class_<CsvTable>(module, "Table")
      .def_ro("columns", &CsvTable::columns)
      .def("cells", &cells_of);
  nb::class_<Sampling>(module, "Sampling")
      .def(nb::init<std::optional<double>, int>(), arg("budget").none(), arg("samples"));
  nb::class_<Storage>(module, "Storage")
      .def(nb::new_([](const std::optional<Path>& out, const std::string& command) {
             return Storage{.out = out, .command = command};
           }),
           arg("out").none(), arg("command"));

  nb::class_<Testbed>(module, "Testbed")
      .def(nb::init<Path, nb::callable, const std::stop_source&>(),
           nb::sig("def __init__(self, program: os.PathLike[str], listener: "
                   "collections.abc.Callable[..., None], stop: Stop) -> None"))
      .def("add", &Testbed::add, without_gil)
      .def("verify", &Testbed::verify, without_gil)
      .def("sweep", &Testbed::sweep, without_gil)
      .def("reproduce", &Testbed::reproduce, without_gil, arg("scope"), arg("sampling"),
           arg("storage"), arg("dry_run"), arg("studies"), arg("scale"), arg("time_limit").none(),
           arg("exact"))
      .def("tune", &Testbed::tune, without_gil, arg("scope"), arg("storage"),
           arg("time_limit").none(), arg("by_energy"), arg("header").none())
      .def("load", &Testbed::load, without_gil)
      .def("report", &Testbed::report, without_gil)
      .def("start_run", &Testbed::start_run, without_gil)
      .def("devices", &Testbed::devices, without_gil);

  module.def("cache_folder", [](const std::string& name) {
    const Path folder = cache_folder(name);
    require_writable_cache(folder);
    return folder;
  });
}

}  // namespace triptych::python
