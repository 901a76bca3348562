#include <fmt/core.h>

#include <cmath>

#include "backends/support/text.hpp"
#include "harness/cases/case.hpp"
#include "harness/cli/arguments.hpp"
#include "harness/cli/commands.hpp"
#include "harness/cli/json.hpp"
#include "harness/report/writers/markdown.hpp"
#include "harness/studies/parser/study_file.hpp"

namespace triptych {
namespace {

std::vector<Study> studies_of(const Algorithm& algorithm, const Request& request) {
  std::vector<Study> studies;
  for (const StudyFile& file : built_in_studies(request.algorithms)) {
    Study study = parse_study(file, "full", request.algorithms);
    if (study.algorithm == &algorithm) studies.push_back(std::move(study));
  }
  return studies;
}

Json to_json(const Parameter& parameter) {
  Json json{{"name", parameter.name},
            {"type", to_string(parameter.type)},
            {"unit", parameter.unit},
            {"default", typed_json(parameter.fallback)},
            {"help", parameter.help}};
  if (std::isfinite(parameter.range.low)) {
    json["range"] = {parameter.range.low, parameter.range.high};
  }
  if (!parameter.choices.empty()) json["choices"] = parameter.choices;
  return json;
}

Json to_json(const Variant& variant) {
  Json knobs = Json::array();
  for (const Knob& knob : variant.knobs) {
    knobs.emplace_back(to_json(knob.parameter))["stage"] = knob.stage;
  }
  return {{"backend", to_string(variant.backend)},
          {"name", variant.name},
          {"summary", variant.summary},
          {"tolerance", variant.tolerance},
          {"knobs", knobs}};
}

Json to_json(const Algorithm& algorithm, const std::vector<Study>& studies) {
  Json json{{"name", algorithm.name}, {"summary", algorithm.summary}, {"studies", Json::array()}};
  for (const Parameter& each : algorithm.parameters) json["parameters"].push_back(to_json(each));
  for (const Variant& each : algorithm.variants) json["variants"].push_back(to_json(each));
  for (const Study& study : studies) {
    json["studies"].push_back({{"name", study.name}, {"title", study.title}});
  }
  return json;
}

std::string knobs_with_defaults(const Variant& variant) {
  std::vector<std::string> knobs;
  for (const Knob& knob : variant.knobs)
    knobs.push_back(knob.parameter.name + "=" + knob.parameter.fallback);
  return join(knobs, " ");
}

void print(const Algorithm& algorithm, const std::vector<Study>& studies, const Request& request) {
  std::vector<Cells> variants{{"variant", "knobs", "tolerance", ""}};
  for (const Variant& variant : algorithm.variants) {
    variants.push_back({label_of(variant), knobs_with_defaults(variant),
                        fmt::format("{:.2g}", variant.tolerance), variant.summary});
  }
  fmt::print("{}: {}\n\n{}", algorithm.name, algorithm.summary, plain_table(variants, "  "));

  std::vector<Cells> titles{{"study", ""}};
  for (const Study& study : studies) titles.push_back({study.name, study.title});
  if (!studies.empty()) fmt::print("\n{}", plain_table(titles, "  "));

  std::vector<Cells> parameters{{"parameter", ""}};
  for (const Parameter& parameter : case_parameters(algorithm)) {
    const std::string flag = join({"--" + parameter.name, join(parameter.choices, "|")}, " ");
    parameters.push_back({flag, help_of(parameter, request)});
  }
  if (request.algorithm != nullptr) fmt::print("\n{}", plain_table(parameters, "  "));
  fmt::print("\n");
}

int list(const Request& request) {
  Json json = Json::array();
  for (const Algorithm* algorithm : request.chosen_algorithms()) {
    const std::vector<Study> studies = studies_of(*algorithm, request);
    json.push_back(to_json(*algorithm, studies));
    if (!request.has("json")) print(*algorithm, studies, request);
  }
  if (request.has("json")) print_json(json);
  return kExitDone;
}

}  // namespace

Command list_command() {
  return {.name = "list",
          .summary = "Show the algorithms with their variants, studies and parameters",
          .operands = {kAlgorithmOperand, "Only this one, and its parameters too", 0, 1},
          .takes_kernels = true,
          .flags = {json_flag()},
          .run = list};
}

}  // namespace triptych
