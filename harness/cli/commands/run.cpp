#include <fmt/core.h>

#include <algorithm>

#include "backends/support/text.hpp"
#include "harness/cli/commands.hpp"
#include "harness/cli/console.hpp"
#include "harness/cli/json.hpp"
#include "harness/measure/measurer.hpp"
#include "harness/measure/output_files.hpp"
#include "harness/report/labels.hpp"
#include "harness/report/writers/markdown.hpp"
#include "harness/results/rows.hpp"
#include "harness/runner/candidates.hpp"
#include "harness/runner/selection.hpp"
#include "harness/runner/tuned_knobs.hpp"

namespace triptych {
namespace {

Case case_on(const Variant& variant, const Request& request, Measurer& measurer) {
  const Algorithm& algorithm = *request.algorithm;
  const Settings settings = parsed_settings(request, algorithm);
  Recall recall(measurer);
  return request.has("untuned") ? recall.as_asked(algorithm, variant, settings)
                                : recall.always(algorithm, variant, settings);
}

// As they come, since iterations may take minutes.
void tell(const std::string& figure, std::span<const float> values, std::vector<float>& history) {
  for (const float value : values) {
    history.push_back(value);
    say(fmt::format("iteration {}: {} {:.5g}", history.size(), figure, value));
  }
}

void print_as_json(const Algorithm& algorithm, std::vector<Row> rows,
                   const std::vector<float>& history) {
  Json json = Json::array();
  append_rows({result_columns(algorithm), std::move(rows)}, json);
  for (Json& row : json) {
    if (!history.empty()) row[algorithm.history + "_by_iteration"] = history;
  }
  print_json(json);
}

void print_as_text(const Case& subject, const Settings& resolved, const Measurement& measurement) {
  const std::string unit = subject.algorithm->work_unit + "/s";
  std::vector<Cells> rows;
  for (const std::string& stage : measurement.stage_names()) {
    const Timing& timing = measurement.stages.at(stage);
    Cells details;
    if (stage == "compute") {
      details.push_back(three_digits(measurement.throughput(stage)) + " " + unit);
    }
    if (timing.samples > 1) {
      details.push_back(
          fmt::format("spread {} in {} runs", format_time(timing.spread_ms), timing.samples));
    }
    if (timing.interval && timing.median_ms > 0) {
      details.push_back(fmt::format("95 % interval {} to {}", format_time(timing.interval->low),
                                    format_time(timing.interval->high)));
    }
    const bool throttled = measurement.is_throttled() && !is_preparation(stage);
    rows.push_back({stage, format_time(timing.median_ms) + marks_of({.throttled = throttled}),
                    join(details, ", ")});
  }
  rows.push_back({"memory", format_bytes(measurement.peak_bytes), "taken on the device"});
  if (const std::optional<Clocks>& clocks = measurement.clocks) {
    const std::string reasons = clocks->reasons();
    rows.push_back(
        {"clock", fmt::format("{} MHz", clocks->core_mhz),
         reasons.empty() ? "" : fmt::format("{} throttled by {}", kThrottledMark, reasons)});
  }
  rows.push_back({"error", fmt::format("{:.2g}", measurement.error.value_or(0)),
                  fmt::format("within the tolerance of {:.2g}", subject.variant->tolerance)});
  if (measurement.fitted > 0)
    rows.push_back({kFitted, std::to_string(measurement.fitted), "at this --rate"});
  for (const auto& [name, figure] : measurement.quality) {
    rows.push_back({name, three_digits(figure)});
  }
  fmt::print("{}\n{}\n{}", join({label_of(*subject.variant), measurement.note}, ": "),
             to_string(resolved.with(subject.knobs)), plain_table(rows, "  "));
}

// Hands the outputs to their writers. Where the main one has an item for each image of a sequence,
// it tells how far the work has got.
Observer make_observer(const Algorithm& algorithm, const Problem& problem, const Writers& writers,
                       std::vector<float>& history) {
  const Layout layout = problem.output_layout(algorithm.outputs.front());
  const auto sequence =
      std::ranges::find(algorithm.inputs, InputSpec::Kind::sequence, &InputSpec::kind);
  std::optional<Counter> counter;
  if (sequence != algorithm.inputs.end()) counter.emplace(layout.item_count(), sequence->name);
  return [&, layout, counter](const std::string& output, std::span<const float> values) mutable {
    if (output == algorithm.history) tell(output, values, history);
    for (const auto& [taken, writer] : writers) {
      if (taken == output) writer->append(values);
    }
    if (counter && output == algorithm.outputs.front())
      counter->advance(std::ssize(values) / layout.item_size());
  };
}

struct Solution {
  Case subject;
  Measurement measurement;
  std::vector<float> history;
};

// The outputs are saved only if the result is right.
Solution solve(const Variant& variant, const Request& request, Measurer& measurer) {
  const Algorithm& algorithm = *request.algorithm;
  const Effort effort = request.effort(0);
  Solution solution{case_on(variant, request, measurer)};
  const Settings& given = solution.subject.problem;

  Workloads& workloads = measurer.workloads();
  const auto problem = workloads.pose(algorithm, given);
  warn(workloads.take_warnings());
  for (const std::string& finding : problem->findings()) say(finding);
  const auto inputs = [&] { return workloads.inputs_of(algorithm, given, *problem); };
  const Writers writers = open_writers(request, *problem, inputs, workloads.files().paths_read());
  Device& device = measurer.devices().get(variant.backend);
  say(fmt::format("Running {} on {}.", label_of(variant), device.info().name));
  explain_device(device);

  Measurement& measurement = solution.measurement = measurer.measure(
      solution.subject, effort, make_observer(algorithm, *problem, writers, solution.history));
  if (measurement.status == Status::ok) {
    for (const auto& [output, writer] : writers) writer->finish();
    measurement.stages["startup"] = summarize({measurer.devices().open_ms(variant.backend)});
  }
  return solution;
}

// With --backend, there is only one candidate.
Solution solve_where_it_fits(const Request& request, Measurer& measurer) {
  Candidates candidates(request, measurer.devices());
  Solution solution = solve(candidates.first(), request, measurer);
  while (solution.measurement.status == Status::unsupported) {
    const Variant* next = candidates.next();
    if (next == nullptr) break;
    say(fmt::format("This is beyond {}: {}. Going on to {}.", label_of(*solution.subject.variant),
                    solution.measurement.note, to_string(next->backend)));
    solution = solve(*next, request, measurer);
  }
  return solution;
}

int run(const Request& request) {
  const Algorithm& algorithm = *request.algorithm;
  Measurer measurer(request.device());
  const auto [subject, measurement, history] = solve_where_it_fits(request, measurer);
  warn(measurement.warnings);
  const auto problem = measurer.workloads().pose(algorithm, subject.problem);
  if (request.has("json")) {
    const std::string device = measurer.devices().get(subject.variant->backend).info().name;
    const Row identity = identity_of(subject, problem->settings(), device);
    print_as_json(algorithm, result_rows(identity, algorithm, measurement), history);
  }
  if (measurement.status == Status::unsupported) throw unsupported(measurement.note);
  if (measurement.status == Status::wrong) {
    throw failure("a wrong result, not saved: " + measurement.note);
  }
  if (measurement.status == Status::failed) throw failure(measurement.note);
  if (!request.has("json")) print_as_text(subject, problem->settings(), measurement);
  return kExitDone;
}

}  // namespace

Command run_command() {
  return {.name = "run",
          .summary = "Solve one problem, from your files or a synthetic one",
          .operands = {kAlgorithmOperand, "One of those that `triptych list` shows", 1, 1},
          .takes = Command::Takes::values,
          .flags = {{"output", "FILE",
                     std::string("Save the result as ") + kArrayFormats +
                         "; a table also as .csv or .star"},
                    {"compress", "", "Compress a .mha or .mhd output"},
                    {"preview", "FILE", "Also draw the result into this .png"},
                    backend_flag(),
                    variant_flag(),
                    {"untuned", "", "Use the default knobs, whatever `tune` has found"},
                    device_flag(),
                    budget_flag("0, which is one run"),
                    samples_flag(),
                    json_flag()},
          .run = run};
}

}  // namespace triptych
