#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "algorithms/text.hpp"
#include "harness/cli/commands.hpp"
#include "harness/cli/json.hpp"
#include "harness/cli/recall.hpp"
#include "harness/cli/saving.hpp"
#include "harness/cli/selection.hpp"
#include "harness/io/console.hpp"
#include "harness/measure/measurer.hpp"
#include "harness/report/labels.hpp"
#include "harness/report/markdown.hpp"
#include "harness/results/rows.hpp"

namespace triptych {
namespace {

// The knobs among `settings` that the variant does not have.
std::vector<std::string> missing_knobs(const Algorithm& algorithm, const Variant& variant,
                                       const Settings& settings) {
  std::vector<std::string> missing = names_of(knob_parameters(algorithm));
  std::erase_if(missing, [&](const std::string& knob) {
    return !settings.has(knob) || contains(names_of(parameters_of(variant.knobs)), knob);
  });
  return missing;
}

// The one that was named, or else `tuned`, or else `plain`. Null if the backend has none.
const Variant* variant_on(Backend backend, const Request& request) {
  const Algorithm& algorithm = *request.algorithm;
  if (request.has("variant")) {
    return find_variant(algorithm, backend, to_lower(trim(request.flags.text("variant"))));
  }
  const Variant* tuned = find_variant(algorithm, backend, "tuned");
  return tuned != nullptr ? tuned : find_variant(algorithm, backend, "plain");
}

// The fastest that has the knobs given. No slower backend is opened in vain.
const Variant& choose_variant(const Request& request, const Settings& settings,
                              DevicePool& devices) {
  for (const char* flag : {"backend", "variant"}) {
    if (!request.has(flag) || !contains(request.flags.text(flag), ',')) continue;
    throw bad_input(fmt::format("run takes one --{}; sweep takes lists", flag));
  }
  const Selection selection(request, {request.algorithm}, devices);
  const Variant* in_software = nullptr;
  std::string obstacle = request.algorithm->name + " has no variant that can run there";
  for (const Backend backend : {Backend::cuda, Backend::gl, Backend::cpu}) {
    const Variant* variant = variant_on(backend, request);
    if (variant == nullptr || !selection.includes(*variant)) continue;
    if (const auto missing = missing_knobs(*request.algorithm, *variant, settings);
        !missing.empty()) {
      obstacle = fmt::format("{} has no --{}", label_of(*variant), missing.front());
      continue;
    }
    if (!devices.get(backend).info().software) return *variant;
    in_software = variant;
  }
  if (in_software == nullptr) throw bad_input(obstacle);
  return *in_software;
}

Case choose_case(const Request& request, Measurer& measurer) {
  const Algorithm& algorithm = *request.algorithm;
  const Settings settings = parsed_settings(request, algorithm);
  const Variant& variant =
      choose_variant(request, without_tuned(algorithm, settings), measurer.devices());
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

bool diverges(const std::vector<float>& history) {
  if (history.empty()) return false;
  return !std::isfinite(history.back()) || history.back() > 1.5 * std::ranges::min(history);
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
    rows.push_back({stage, format_time(timing.median_ms), join(details, ", ")});
  }
  rows.push_back({"memory", format_bytes(measurement.peak_bytes), "taken on the device"});
  if (const std::optional<Clocks>& clocks = measurement.clocks) {
    const std::string reasons = clocks->reasons();
    rows.push_back({"clock", fmt::format("{} MHz", clocks->core_mhz),
                    reasons.empty() ? "" : "throttled by " + reasons});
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

int run(const Request& request) {
  const Algorithm& algorithm = *request.algorithm;
  const Effort effort{.budget_seconds = request.budget_seconds(0)};
  Measurer measurer(request.device());
  const Case subject = choose_case(request, measurer);
  const Backend backend = subject.variant->backend;
  const std::string device = measurer.devices().get(backend).info().name;

  Workloads& workloads = measurer.workloads();
  const auto problem = workloads.pose(algorithm, subject.problem);
  warn(workloads.take_warnings());
  const auto inputs = [&] { return workloads.inputs_of(algorithm, subject.problem, *problem); };
  const Writers writers = open_writers(request, *problem, inputs, workloads.files().paths_read());
  say(fmt::format("Running {} on {}.", label_of(*subject.variant), device));

  std::vector<float> history;
  Measurement measurement =
      measurer.measure(subject, effort, make_observer(algorithm, *problem, writers, history));
  warn(measurement.warnings);
  if (diverges(history)) {
    warn(fmt::format("the {} grows, so these settings diverge", algorithm.history));
  }
  if (measurement.status == Status::ok) {
    for (const auto& [output, writer] : writers) writer->finish();
    measurement.stages["startup"] = summarize({measurer.devices().open_ms(backend)});
  }
  if (request.has("json")) {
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
                    json_flag()},
          .run = run};
}

}  // namespace triptych
