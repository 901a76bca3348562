#include "harness/studies/parser/study_file.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "backends/embedded.hpp"
#include "backends/support/text.hpp"
#include "harness/cases/case.hpp"
#include "harness/kernels/spec.hpp"
#include "harness/kernels/user_algorithm.hpp"
#include "harness/studies/parser/exhibit_parser.hpp"
#include "harness/system/file.hpp"
#include "harness/tables/toml_section.hpp"

namespace triptych {
namespace {

constexpr std::int64_t kMaxStudyBytes = 256 * std::int64_t{1024};

Axis parse_axis(TomlSection& section, const std::string& name, const Study& study) {
  const std::vector<Parameter> parameters = case_parameters(*study.algorithm);
  Axis axis{.name = find_parameter(parameters, name) != nullptr ? name : setting_of(name)};
  const Parameter* parameter = find_parameter(parameters, axis.name);
  if (parameter == nullptr) {
    throw section.error(
        name, fmt::format("{} has no setting '{}'; choose from {}", study.algorithm->name, name,
                          join(names_of(parameters), ", ")));
  }
  for (const std::string& text : section.texts(name)) {
    const auto values = within(section.place(name), [&] { return parse_list(*parameter, text); });
    axis.values.insert(axis.values.end(), values.begin(), values.end());
    within(section.place(name), [&] { require_few_enough_values(name, axis.values.size()); });
  }
  if (axis.values.empty()) throw section.error(name, fmt::format("'{}' has no values", name));
  return axis;
}

// A later axis replaces an earlier one of that name, so [quick] and [full] override [axes].
void parse_axes(TomlSection section, Study& study) {
  for (const std::string& name : section.keys()) {
    Axis axis = parse_axis(section, name, study);
    std::erase_if(study.axes, [&](const Axis& earlier) { return earlier.name == axis.name; });
    study.axes.push_back(std::move(axis));
  }
}

Series parse_series(TomlSection& section, const Study& study) {
  const std::string backend = section.text("backend");
  Series series{.backend = within(section.place("backend"), [&] { return parse_backend(backend); }),
                .variant = section.text("variant")};
  series.label = section.text("label", backend + " " + series.variant);
  const bool built = kBuiltWithCuda || series.backend != Backend::cuda;
  if (built && find_variant(*study.algorithm, series.backend, series.variant) == nullptr) {
    throw section.error("variant", fmt::format("{} has no variant '{}'; see `triptych list {}`",
                                               backend, series.variant, study.algorithm->name));
  }
  series.where = parse_filter(section.section("where"), study);
  for (const std::string& name : section.keys()) {
    if (name == "label" || name == "backend" || name == "variant" || name == "where") continue;
    const Axis axis = parse_axis(section, name, study);
    if (axis.values.size() > 1 || find_axis(study.axes, axis.name) != nullptr) {
      throw section.error(name, "a series' setting has one value, and is not also an axis");
    }
    series.settings.set(axis.name, axis.values.front());
  }
  return series;
}

// If the file has no [[series]], each variant becomes a series.
void parse_all_series(TomlSection& root, Study& study) {
  Axis labels{.name = kSeriesAxis};
  for (TomlSection& section : root.sections("series")) {
    study.series.push_back(parse_series(section, study));
    if (contains(labels.values, study.series.back().label)) {
      throw section.error("label", "two series have the label " + study.series.back().label);
    }
    labels.values.push_back(study.series.back().label);
  }
  if (study.series.empty()) {
    for (const Variant& variant : study.algorithm->variants) {
      study.series.push_back({label_of(variant), variant.backend, variant.name});
      labels.values.push_back(label_of(variant));
    }
  }
  study.axes.push_back(labels);
}

void parse_linear_axes(TomlSection& root, Study& study) {
  for (const std::string& name : root.texts("linear_axis")) {
    const Parameter* parameter = find_parameter(study.algorithm->parameters, name);
    if (parameter == nullptr || !parameter->cost_is_linear) {
      throw root.error("linear_axis", fmt::format("the cost of {} is not linear in '{}'",
                                                  study.algorithm->name, name));
    }
    add_once(study.linear_axes, name);
  }
}

// Its paths are relative to the study's file.
Definition parse_definition(TomlSection& root, const Path& file) {
  const auto beside = [&](const std::string& path) { return (file.parent_path() / path).string(); };
  Definition definition{.algorithm = root.text("algorithm"), .where = root.texts("where")};
  if (names_problem_file(definition.algorithm)) definition.algorithm = beside(definition.algorithm);
  for (const std::string& kernel : root.texts("kernels"))
    definition.kernels.push_back(beside(kernel));
  for (const auto& [axis, place] : read_defines(root, file))
    definition.defines.push_back(axis.name + "=" + join(axis.values, ","));
  return definition;
}

void parse_algorithm(TomlSection& root, const StudyFile& file,
                     const std::vector<Algorithm>& algorithms, Study& study) {
  const Definition definition = parse_definition(root, file.path);
  const bool is_stored = !file.stored_algorithm.empty();
  within(root.place("algorithm"), [&] {
    if (is_stored || !definition.has_user_files()) {
      study.algorithm =
          &find_algorithm(algorithms, is_stored ? file.stored_algorithm : definition.algorithm);
      return;
    }
    study.own_algorithm = std::make_shared<Algorithm>(load_user_algorithm(definition, algorithms));
    study.algorithm = study.own_algorithm.get();
  });
}

Study parse_root(TomlSection root, const StudyFile& file, const std::string& chosen_scale,
                 const std::vector<Algorithm>& algorithms) {
  Study study{.name = file.name, .scale = chosen_scale};
  parse_algorithm(root, file, algorithms, study);
  study.title = root.text("title", study.name);
  study.source = root.text("source", "");
  study.description = trim(root.text("description", ""));
  study.assumptions = root.texts("assumptions");
  study.published_file = root.text("published", "");
  study.published_stage = parse_stage(root, "published_stage", *study.algorithm);

  parse_axes(root.section("axes"), study);
  for (const char* scale : {"quick", "full"}) {
    const TomlSection section = root.section(scale);
    if (scale == study.scale) parse_axes(section, study);
  }
  parse_all_series(root, study);
  parse_linear_axes(root, study);
  study.lockstep = root.lists("lockstep");
  within(root.place("lockstep"), [&] { return study.points(); });

  parse_exhibits(root, study);
  root.refuse_unread_keys();
  return study;
}

std::vector<StudyFile> embedded_studies() {
  std::vector<StudyFile> files;
  for (const auto& [path, text] : embedded_files()) {
    if (path.starts_with("harness/studies/")) {
      files.push_back({.name = Path(path).stem().string(), .text = std::string(text)});
    }
  }
  return files;
}

}  // namespace

std::vector<StudyFile> built_in_studies(const std::vector<Algorithm>& algorithms) {
  std::vector<StudyFile> files = embedded_studies();
  std::erase_if(files, [&](const StudyFile& file) {
    const std::string name = TomlSection::parse(file.text).text("algorithm");
    return std::ranges::count(algorithms, name, &Algorithm::name) == 0;
  });
  return files;
}

StudyFile find_study(const std::string& name_or_path) {
  std::vector<std::string> names;
  for (const StudyFile& file : embedded_studies()) {
    if (file.name == name_or_path) return file;
    names.push_back(file.name);
  }
  const Path path = name_or_path;
  if (std::error_code unknown; !path.has_extension() && !exists(path, unknown)) {
    throw bad_input(fmt::format("there is no study '{}'; name a .toml file, or choose from {}",
                                name_or_path, join(names, ", ")));
  }
  return {.name = path.stem().string(), .path = path, .text = read_text(path, kMaxStudyBytes)};
}

Study parse_study(const StudyFile& file, const std::string& scale,
                  const std::vector<Algorithm>& algorithms) {
  return within(file.path.empty() ? file.name : file.path.string(),
                [&] { return parse_root(TomlSection::parse(file.text), file, scale, algorithms); });
}

std::string read_published(const StudyFile& file, const Study& study) {
  if (study.published_file.empty()) return "";
  const Path beside = file.path.parent_path() / study.published_file;
  const std::string built_in = "results/published/" + study.published_file;
  const bool own = !file.path.empty() && (exists(beside) || !embedded_files().contains(built_in));
  return own ? read_text(beside) : std::string(embedded_file(built_in));
}

}  // namespace triptych
