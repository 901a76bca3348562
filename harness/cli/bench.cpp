// Cases under Google Benchmark. Each benchmark is one iteration that reports the harness's own
// checked median, since the library puts no cap on the wall time of manually timed loops.
#include <benchmark/benchmark.h>

#include "algorithms/text.hpp"
#include "backends/error.hpp"
#include "harness/cli/arguments.hpp"
#include "harness/cli/commands.hpp"
#include "harness/cli/selection.hpp"
#include "harness/io/console.hpp"
#include "harness/measure/measurer.hpp"

namespace triptych {
namespace {

// "raycast/cuda/tuned/size:64x64x64/block:16x16"
std::string benchmark_name(const Case& subject) {
  return replace_all(replace_all(describe(subject), " ", "/"), "=", ":");
}

// Every benchmark has the same counters, as the library's CSV needs.
void record(const Measurement& measurement, benchmark::State& state) {
  const bool ok = measurement.status == Status::ok;
  for (const std::string stage : {"upload", "download", "total"}) {
    state.counters[stage + "_ms"] = ok ? measurement.stages.at(stage).median_ms : 0;
  }
  state.counters["throughput"] = ok ? measurement.throughput("compute") : 0;
  state.counters["error"] = ok ? measurement.error.value_or(0) : 0;
  if (ok) {
    state.SetIterationTime(measurement.stages.at("compute").median_ms / 1000);
  } else {
    state.SkipWithError((to_string(measurement.status) + ": " + measurement.note).c_str());
  }
}

void initialize_library(const Request& request) {
  // The library keeps these pointers.
  static std::vector<std::string> words;
  static std::vector<char*> argv;
  words = {request.words.front()};
  for (const std::string& word : request.words) {
    if (word.starts_with(kBenchmarkPrefix)) words.push_back(word);
  }
  argv.clear();
  for (std::string& word : words) argv.push_back(word.data());
  int count = static_cast<int>(argv.size());
  argv.push_back(nullptr);
  benchmark::Initialize(&count, argv.data());
  if (count > 1) throw bad_input(std::string("Google Benchmark does not know ") + argv[1]);
}

// The algorithm's benchmark problem, unless the request describes a problem of its own.
std::vector<Case> bench_cases(const Request& request, const Selection& selection,
                              Measurer& measurer) {
  std::vector<Case> cases;
  for (const Algorithm* algorithm : request.chosen_algorithms()) {
    Settings own = request.settings.only(names_of(algorithm->parameters));
    own.erase("seed");
    const Settings base = own.values().empty()
                              ? parse_settings(algorithm->parameters, algorithm->benchmark)
                              : Settings{};
    std::ranges::move(sweep_cases(request, *algorithm, selection, measurer, base),
                      std::back_inserter(cases));
  }
  return cases;
}

int bench(const Request& request) {
  initialize_library(request);
  const Effort effort{.budget_seconds = request.budget_seconds(1)};
  Measurer measurer(request.device());
  const Selection selection(request, request.chosen_algorithms(), measurer.devices());
  selection.explain_absences();

  bool any_fault = false;
  for (const Case& subject : bench_cases(request, selection, measurer)) {
    measurer.workloads().pose(*subject.algorithm, subject.problem);
    const auto body = [&, subject](benchmark::State& state) {
      while (state.KeepRunning()) {
        const Measurement measurement = measurer.measure(subject, effort);
        any_fault |= is_fault(measurement.status);
        record(measurement, state);
      }
    };
    // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): the library owns it.
    benchmark::RegisterBenchmark(benchmark_name(subject).c_str(), body)
        ->UseManualTime()
        ->Iterations(1)
        ->Unit(benchmark::kMillisecond);
  }
  warn(measurer.workloads().take_warnings());
  for (const Backend backend : kBackends) {
    if (!measurer.devices().has(backend)) continue;
    benchmark::AddCustomContext(to_string(backend), measurer.devices().get(backend).info().name);
  }
  if (benchmark::RunSpecifiedBenchmarks() == 0) throw bad_input("no benchmark matches the filter");
  benchmark::Shutdown();
  return any_fault ? kExitWrong : kExitDone;
}

}  // namespace

Command bench_command() {
  return {.name = "bench",
          .summary = "Measure under Google Benchmark, which takes its own --benchmark_... flags",
          .operands = {kAlgorithmOperand, "Only this one, with its settings as in sweep", 0, 1},
          .takes = Command::Takes::lists,
          .flags = {backends_flag(), variants_flag(), device_flag(), budget_flag("1")},
          .run = bench};
}

}  // namespace triptych
