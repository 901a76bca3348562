#include <fmt/core.h>

#include <algorithm>

#include "backends/support/text.hpp"
#include "harness/cli/commands.hpp"
#include "harness/cli/json.hpp"
#include "harness/report/labels.hpp"
#include "harness/report/writers/markdown.hpp"
#include "harness/results/rows.hpp"

namespace triptych {
namespace {

RunRequest run_request(const Request& request) {
  OutputFiles files{request.path("output"), request.has("compress"), request.path("preview")};
  for (const PictureSpec& picture : request.algorithm->pictures) {
    if (request.has(picture.name)) files.pictures[picture.name] = request.path(picture.name);
  }
  return {request.scope(), request.sampling(), files, request.has("untuned")};
}

void print_as_json(const RunResult& result) {
  Json json = Json::array();
  append_rows(result.rows, json);
  for (Json& row : json) {
    if (!result.history.empty())
      row[result.subject.algorithm->history + "_by_iteration"] = result.history;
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

int run(const Request& request) {
  const RunResult result = request.runner().run(run_request(request));
  const Measurement& measurement = result.measurement;
  if (request.has("json")) print_as_json(result);
  if (measurement.status == Status::unsupported) throw unsupported(measurement.note);
  if (measurement.status == Status::wrong) {
    throw failure("a wrong result, not saved: " + measurement.note);
  }
  if (measurement.status == Status::failed) throw failure(measurement.note);
  if (!request.has("json")) print_as_text(result.subject, result.settings, measurement);
  return kExitDone;
}

}  // namespace

Command run_command() {
  return {.name = "run",
          .summary = "Solve one problem, from your files or a synthetic one",
          .operands = {kAlgorithmOperand,
                       "One of those that `triptych list` shows, or a problem.toml", 1, 1},
          .takes = Command::Takes::values,
          .takes_kernels = true,
          .flags = {{"output", "FILE",
                     std::string("Save the result as ") + kArrayFormats +
                         "; a table also as .csv or .star"},
                    {"compress", "", "Compress a .mha or .mhd output"},
                    {"preview", "FILE", "Also draw the result into this .png"},
                    backend_flag(),
                    variant_flag(),
                    {"untuned", "", "Use the default knobs, whatever `tune` has found"},
                    device_flag(),
                    timeout_flag(),
                    explain_flag(),
                    budget_flag("0, which is one run"),
                    samples_flag(),
                    json_flag()},
          .run = run};
}

}  // namespace triptych
