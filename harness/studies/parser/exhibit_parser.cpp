#include "harness/studies/parser/exhibit_parser.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "backends/support/text.hpp"
#include "harness/cases/case.hpp"
#include "harness/measure/measurement.hpp"
#include "harness/studies/default_exhibits.hpp"

namespace triptych {
namespace {

const Axis& require_axis(const Study& study, const std::string& name) {
  if (const Axis* axis = find_axis(study.axes, setting_of(name))) return *axis;
  throw bad_input(
      fmt::format("'{}' is not an axis; choose from {}", name, join(names_of(study.axes), ", ")));
}

// "first", "middle" and "last" name a value at either scale.
std::string value_on(const Study& study, const Axis& axis, const std::string& text) {
  if (contains(axis.values, text)) return text;
  if (text == "first") return axis.values.front();
  if (text == "middle") return axis.values[axis.values.size() / 2];
  if (text == "last") return axis.values.back();
  const std::vector<Parameter> parameters = case_parameters(*study.algorithm);
  const Parameter* parameter = find_parameter(parameters, axis.name);
  std::string value = parameter == nullptr ? text : parameter->parse(text);
  if (contains(axis.values, value)) return value;
  throw bad_input(fmt::format("at {} scale, {} has no value '{}'; choose from {}, or first or last",
                              study.scale, axis.name, text, join(axis.values, ", ")));
}

Settings parse_position(TomlSection& parent, const std::string& key, const Study& study) {
  Settings position;
  for (const Axis& axis : parse_filter(parent.section(key), study)) {
    if (axis.values.size() != 1) throw parent.error(key, "'" + key + "' takes one value per axis");
    position.set(axis.name, axis.values.front());
  }
  return position;
}

AxisNames parse_names(TomlSection& section, const std::string& key, const Study& study) {
  AxisNames names;
  for (const std::string& name : section.texts(key)) {
    names.push_back(within(section.place(key), [&] { return require_axis(study, name).name; }));
  }
  return names;
}

// A cell or a marker shows one time, so the axes that place it must identify a single point.
void require_one_point_each(const TomlSection& section, const Study& study, const Filter& where,
                            const std::vector<AxisNames>& placing, const std::string& keys) {
  AxisNames names;
  for (const AxisNames& some : placing) names.insert(names.end(), some.begin(), some.end());
  const std::vector<Settings> points = study.points(where);
  const std::size_t places = distinct(points, names).size();
  for (const Axis& axis : study.axes) {
    AxisNames more = names;
    more.push_back(axis.name);
    if (distinct(points, more).size() == places) continue;
    throw section.error(
        "", fmt::format("the axis '{}' is neither laid out by {}, nor fixed by where", axis.name,
                        keys));
  }
}

// Empty if the key is absent.
std::string parse_choice(TomlSection& section, const std::string& key,
                         const std::vector<std::string>& choices) {
  std::string choice = section.text(key, "");
  if (choice.empty() || contains(choices, choice)) return choice;
  throw section.error(key, fmt::format("'{}' is not one of {}", choice, join(choices, ", ")));
}

std::string parse_figure(TomlSection& section, const std::string& key, const Study& study) {
  return parse_choice(section, key, figures_of(*study.algorithm));
}

AxisNames parse_counts(TomlSection& section, const Study& study) {
  AxisNames names = parse_names(section, "per", study);
  for (const std::string& name : names) {
    const Parameter* parameter = find_parameter(study.algorithm->parameters, name);
    if (parameter != nullptr && parameter->type == Parameter::Type::integer) continue;
    throw section.error("per", fmt::format("'{}' is not a count", name));
  }
  return names;
}

std::string known_stage(const std::string& stage, const TomlSection& section,
                        const std::string& key, const Algorithm& algorithm) {
  std::vector<std::string> stages = common_stages();
  stages.emplace_back(kWholeStage);
  stages.insert(stages.end(), algorithm.own_stages.begin(), algorithm.own_stages.end());
  if (contains(stages, stage)) return stage;
  throw section.error(
      key, fmt::format("there is no stage '{}'; choose from {}", stage, join(stages, ", ")));
}

Exhibit parse_exhibit(TomlSection& section, const Study& study) {
  const Axis& series = require_axis(study, kSeriesAxis);
  Exhibit exhibit{.title = section.text("title", study.title),
                  .stage = parse_stage(section, "stage", *study.algorithm),
                  .figure = parse_figure(section, "figure", study),
                  .per = parse_counts(section, study),
                  .where = parse_filter(section.section("where"), study),
                  .published = section.flag("published"),
                  .speedup_over = parse_choice(section, "speedup_over", series.values)};
  for (const std::string& stage : section.texts("stages")) {
    exhibit.stages.push_back(known_stage(stage, section, "stages", *study.algorithm));
  }
  if (!exhibit.stages.empty()) exhibit.stage = exhibit.stages.front();
  return exhibit;
}

std::vector<std::string> countable_names(const Study& study) {
  std::vector<std::string> names{kWork};
  for (const Parameter& parameter : study.algorithm->parameters) {
    const bool is_axis = find_axis(study.axes, parameter.name) != nullptr;
    if (parameter.cost_is_linear && is_axis) names.push_back(parameter.name);
  }
  return names;
}

std::optional<Resource> parse_resource(TomlSection& section) {
  std::vector<std::string> labels;
  for (const Resource resource : kKernelResources)
    labels.push_back(to_lower(names_of(resource).label));
  const auto chosen = std::ranges::find(labels, parse_choice(section, "share_of", labels));
  if (chosen == labels.end()) return std::nullopt;
  return kKernelResources.at(chosen - labels.begin());
}

TableSpec parse_table(TomlSection& section, const Study& study) {
  TableSpec table{parse_exhibit(section, study)};
  table.rows = parse_names(section, "rows", study);
  table.split = parse_names(section, "split", study);
  table.columns = parse_names(section, "columns", study);
  if (!section.has("columns") && !contains(table.rows, kSeriesAxis)) table.columns = {kSeriesAxis};
  table.per_second = parse_choice(section, "per_second", countable_names(study));
  table.beside = parse_figure(section, "beside", study);
  if (section.has("percent_of"))
    table.percent_of = parse_stage(section, "percent_of", *study.algorithm);
  section.refuse_unread_keys();
  require_one_point_each(section, study, table.where, {table.rows, table.columns, table.split},
                         "rows, columns or split");
  return table;
}

// A stacked bar would count a time twice if one of its stages included another.
void require_separate_stages(const TomlSection& section, const PlotSpec& plot,
                             const Algorithm& algorithm) {
  const auto is_in_compute = [&](const std::string& s) {
    return contains(algorithm.own_stages, s);
  };
  for (const std::string& stage : plot.stages) {
    const bool includes_others =
        stage == "total" || stage == kWholeStage || std::ranges::count(plot.stages, stage) > 1 ||
        (stage == "compute" && std::ranges::any_of(plot.stages, is_in_compute));
    if (!includes_others) continue;
    throw section.error("stages",
                        fmt::format("'{}' overlaps other stages, so it cannot be stacked", stage));
  }
}

void require_one_quantity(const TomlSection& section, const PlotSpec& plot) {
  std::vector<std::string> keys;
  for (const char* key : {"figure", "speedup_over", "stages"}) {
    if (section.has(key)) keys.emplace_back(key);
  }
  if (!plot.against.empty() && !plot.stages.empty()) keys.emplace_back("against");
  if (plot.relative && (!plot.stages.empty() || !plot.speedup_over.empty())) {
    keys.emplace_back("relative");
  }
  if (keys.size() > 1) {
    throw section.error(keys[1], fmt::format("a plot takes {} or {}, not both", keys[0], keys[1]));
  }
}

PlotSpec::Style parse_style(TomlSection& section, const PlotSpec& plot) {
  const std::string style = section.text("style", plot.stages.empty() ? "lines" : "bars");
  if (style != "lines" && style != "bars") throw section.error("style", "choose lines or bars");
  if (style == "lines" && !plot.stages.empty()) throw section.error("style", "stages need bars");
  if (style == "bars" && !plot.against.empty()) throw section.error("style", "against needs lines");
  return style == "bars" ? PlotSpec::Style::bars : PlotSpec::Style::lines;
}

PlotSpec parse_plot(TomlSection& section, const Study& study) {
  PlotSpec plot{parse_exhibit(section, study)};
  const std::string x = section.text("x");
  plot.x = within(section.place("x"), [&] { return require_axis(study, x).name; });
  plot.name = section.text("name", plot.x);
  if (contains(plot.name, '/') || std::ranges::count(study.plots, plot.name, &PlotSpec::name) > 0) {
    throw section.error("name", "each plot needs a 'name' of its own, with no / in it");
  }
  std::vector<std::string> errors = study.algorithm->quality_figures;
  errors.emplace_back(kReferenceError);
  plot.against = parse_choice(section, "against", errors);
  plot.curves = parse_names(section, "curves", study);
  const bool needs_curves = plot.x != kSeriesAxis || !plot.against.empty();
  if (!section.has("curves") && needs_curves) plot.curves = {kSeriesAxis};
  plot.panels = parse_names(section, "panels", study);
  plot.relative = section.flag("relative");
  require_one_quantity(section, plot);
  require_separate_stages(section, plot, *study.algorithm);
  plot.style = parse_style(section, plot);
  section.refuse_unread_keys();
  require_one_point_each(section, study, plot.where, {{plot.x}, plot.curves, plot.panels},
                         "x, curves or panels");
  return plot;
}

Claim parse_claim(TomlSection& section, const Study& study) {
  Claim claim{.text = section.text("text"),
              .stage = parse_stage(section, "stage", *study.algorithm),
              .figure = parse_figure(section, "figure", study),
              .per_work = section.flag("per_work"),
              .where = parse_filter(section.section("where"), study),
              .time_of = parse_position(section, "time_of", study),
              .over = parse_position(section, "over", study),
              .share_of = parse_resource(section),
              .at_least = section.number("at_least"),
              .at_most = section.number("at_most")};
  section.refuse_unread_keys();
  if (!claim.at_least && !claim.at_most) {
    throw section.error("", "a claim needs at_least or at_most");
  }
  if (claim.share_of && (section.has("time_of") || section.has("over") || claim.per_work)) {
    throw section.error("share_of", "share_of is of single cases, which 'where' picks");
  }
  if (!claim.share_of && claim.figure.empty() && !claim.is_ratio()) {
    throw section.error("", "'time_of' and 'over' must differ");
  }
  if (!claim.figure.empty() && (claim.share_of || claim.per_work)) {
    throw section.error("figure", "a claim about a figure takes neither share_of nor per_work");
  }
  if (claim.per_work && claim.stage != "compute" && claim.stage != "total") {
    throw section.error("per_work", "per_work is for the stages compute and total");
  }
  return claim;
}

}  // namespace

Filter parse_filter(TomlSection section, const Study& study) {
  Filter filter;
  for (const std::string& name : section.keys()) {
    const std::vector<std::string> texts = section.texts(name);
    within(section.place(name), [&] {
      const Axis& axis = require_axis(study, name);
      Axis& allowed = filter.emplace_back(Axis{.name = axis.name});
      for (const std::string& text : texts) allowed.values.push_back(value_on(study, axis, text));
    });
  }
  return filter;
}

void parse_exhibits(TomlSection& root, Study& study) {
  for (TomlSection& table : root.sections("tables")) {
    study.tables.push_back(parse_table(table, study));
  }
  for (TomlSection& plot : root.sections("plots")) study.plots.push_back(parse_plot(plot, study));
  for (TomlSection& claim : root.sections("claims")) {
    study.claims.push_back(parse_claim(claim, study));
  }
  if (study.tables.empty() && study.plots.empty()) add_default_exhibits(study);
}

std::string parse_stage(TomlSection& section, const std::string& key, const Algorithm& algorithm) {
  return known_stage(section.text(key, "compute"), section, key, algorithm);
}

}  // namespace triptych
