// Cases under Google Benchmark. Each benchmark is one iteration that reports the harness's own
// checked median, since the library puts no cap on the wall time of manually timed loops.
#include <benchmark/benchmark.h>

#include <cstdlib>

#include "backends/error.hpp"
#include "backends/support/text.hpp"
#include "harness/cli/arguments.hpp"
#include "harness/cli/commands.hpp"
#include "harness/cli/commands/bench_reporter.hpp"
#include "harness/report/document.hpp"

namespace triptych {
namespace {

// "raycast/cuda/tuned/size:64x64x64/block:16x16"
std::string benchmark_name(const Case& subject) {
  return printable(replace_all(replace_all(describe(subject), " ", "/"), "=", ":"));
}

void record(const Measurement& measurement, benchmark::State& state) {
  if (measurement.status != Status::ok) {
    const std::string reason = to_string(measurement.status) + ": " + measurement.note;
    state.SkipWithError(printable(reason).c_str());
    return;
  }
  state.SetIterationTime(measurement.stages.at("compute").median_ms / 1000);
  for (const std::string stage : {"upload", "download", "total"}) {
    state.counters[stage + "_ms"] = measurement.stages.at(stage).median_ms;
  }
  state.counters["throughput"] = measurement.throughput("compute");
  state.counters["error"] = measurement.error.value_or(0);
  if (measurement.is_throttled()) state.SetLabel("throttled");
}

// Reads a setting as Google Benchmark does: from the last such flag, or else from the environment.
std::string library_setting(const Request& request, const std::string& flag, const char* variable,
                            const char* fallback) {
  const std::string start = kBenchmarkPrefix + flag + "=";
  const char* in_environment = std::getenv(variable);
  std::string value = in_environment != nullptr ? in_environment : fallback;
  for (const std::string& word : request.words) {
    if (word.starts_with(start)) value = word.substr(start.size());
  }
  return value;
}

// Returns how many ran.
std::size_t run_benchmarks(const Request& request) {
  const auto display =
      make_bench_reporter(library_setting(request, "format", "BENCHMARK_FORMAT", "console"));
  const bool has_file = !library_setting(request, "out", "BENCHMARK_OUT", "").empty();
  const auto file = make_bench_reporter(
      has_file ? library_setting(request, "out_format", "BENCHMARK_OUT_FORMAT", "json") : "");
  return benchmark::RunSpecifiedBenchmarks(display.get(), file.get());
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

int bench(const Request& request) {
  initialize_library(request);
  const Effort effort = request.sampling().effort(1);
  const Benchmarks benchmarks = request.runner().plan_benchmarks(request.scope());

  bool any_fault = false;
  for (const Case& subject : benchmarks.cases) {
    const auto body = [&, subject](benchmark::State& state) {
      while (state.KeepRunning()) {
        const Measurement measurement = benchmarks.measure(subject, effort);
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
  for (const Backend backend : kBackends) {
    if (const std::optional<DeviceInfo> info = benchmarks.device(backend).info) {
      benchmark::AddCustomContext(to_string(backend), info->name);
    }
  }
  if (run_benchmarks(request) == 0) throw bad_input("no benchmark matches the filter");
  benchmark::Shutdown();
  return any_fault ? kExitWrong : kExitDone;
}

}  // namespace

Command bench_command() {
  return {.name = "bench",
          .summary = "Measure under Google Benchmark, which takes its own --benchmark_... flags",
          .operands = {kAlgorithmOperand, "Only this one, with its settings as in sweep", 0, 1},
          .takes = Command::Takes::lists,
          .takes_kernels = true,
          .flags = {backends_flag(), variants_flag(), device_flag(), timeout_flag(),
                    budget_flag("1"), samples_flag()},
          .run = bench};
}

}  // namespace triptych
