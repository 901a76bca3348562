#include "harness/kernels/problem/problem_file.hpp"

#include <fmt/core.h>

#include "backends/support/text.hpp"
#include "harness/cases/case.hpp"
#include "harness/kernels/names.hpp"
#include "harness/kernels/run/launcher.hpp"

namespace triptych {
namespace {

constexpr std::array kRoleNames{"input", "output", "inout", "scratch"};  // in the order of Role

template <class Enum>
Enum read_choice(TomlSection& section, const std::string& key, std::span<const char* const> names) {
  const std::string chosen = section.text(key, names.front());
  const auto found = std::ranges::find(names, chosen);
  if (found != names.end()) return static_cast<Enum>(found - names.begin());
  throw section.error(key, fmt::format("the {} '{}' is not one of {}", key, chosen,
                                       join({names.begin(), names.end()}, ", ")));
}

// It names files and tables.
std::string read_name(TomlSection& root) {
  std::string name = root.text("name");
  if (is_identifier(column_of(name)) && !name.starts_with('-') && name != "peers") return name;
  throw root.error("name",
                   "'" + name + "' cannot be a problem's name, which has letters, digits, - and _");
}

// Its default gives its type: 2 is a whole number, 2.0 is any, and true is a switch.
Parameter read_parameter(TomlSection& section, const std::string& key) {
  const std::string name = setting_of(key);
  if (!is_identifier(column_of(key)) || name.starts_with('-'))
    throw section.error(key, "'" + key + "' is not a name for a parameter");
  section.text(key);  // Refuses a list.
  const std::string value = section.literals(key).front();
  Parameter parameter{.name = name,
                      .help = "The macro " + macro_name(name),
                      .fallback = value,
                      .range = {-1e12, 1e12}};
  if (value == "true" || value == "false") {
    parameter.type = Parameter::Type::toggle;
  } else if (value.find_first_of(".eE") == std::string::npos) {
    parameter.type = Parameter::Type::integer;
  } else {
    parameter.range = {-1e300, 1e300};
  }
  within(section.place(key), [&] { return parameter.parse(value); });
  return parameter;
}

std::vector<Parameter> read_parameters(TomlSection section, const Definition& definition) {
  std::vector<Parameter> parameters;
  for (const std::string& key : section.keys()) {
    if (contains(macro_names(parameters), macro_name(key)))
      throw section.error(key, "two parameters give the macro " + macro_name(key));
    if (!definition.is_frozen &&
        (is_reserved_name(key) || contains(kBlockMacros, macro_name(key)))) {
      throw section.error(
          key, "the name '" + key + "' is taken by a flag, a column or a macro; choose another");
    }
    parameters.push_back(read_parameter(section, key));
  }
  parameters.push_back(seed_parameter());
  return parameters;
}

std::vector<Settings> read_examples(TomlSection& root, const std::vector<Parameter>& parameters) {
  std::vector<Settings> examples;
  for (TomlSection& section : root.sections("examples")) {
    Settings typed;
    for (const std::string& key : section.keys()) typed.set(setting_of(key), section.text(key));
    examples.push_back(within(section.place(), [&] { return parse_settings(parameters, typed); }));
  }
  return examples;
}

class ProblemReader {
 public:
  ProblemReader(const Path& path, Definition& definition)
      : definition_(definition), problem_{.path = path} {}

  ProblemFile read(TomlSection root) {
    problem_.name = read_name(root);
    problem_.summary = root.text("summary", problem_.path.string());
    problem_.parameters = read_parameters(root.section("parameters"), definition_);
    problem_.examples = read_examples(root, problem_.parameters);
    for (TomlSection& section : root.sections("arrays")) add_array(section);
    if (std::ranges::none_of(problem_.arrays, &KernelArray::is_result, &ArraySpec::array)) {
      throw root.error("arrays", R"(none of the [[arrays]] has the role "output" or "inout")");
    }
    read_check(root.section("check"));
    read_counts(root.section("counts"));
    for (TomlSection& section : root.sections("kernels"))
      problem_.kernels.push_back(read_kernel(section, problem_.path, definition_));
    root.refuse_unread_keys();
    return problem_;
  }

 private:
  std::vector<Expression> expressions(TomlSection& section, const std::string& key) const {
    std::vector<Expression> all = read_expressions(section, key, problem_.path);
    for (const Expression& expression : all)
      expression.require_names(macro_names(problem_.parameters));
    return all;
  }

  // Empty if the key is absent.
  Path beside(TomlSection& section, const std::string& key) const {
    const std::string name = section.text(key, "");
    return section.has(key) ? definition_.shortened(problem_.path.parent_path() / name) : "";
  }

  Path data_file(TomlSection& section, const std::string& key) {
    Path path = beside(section, key);
    if (section.has(key)) within(section.place(key), [&] { definition_.add_data(path); });
    return path;
  }

  ArraySpec* find_array(const std::string& name) {
    const auto found = std::ranges::find(problem_.arrays, name,
                                         [](const ArraySpec& spec) { return spec.array.name; });
    return found == problem_.arrays.end() ? nullptr : &*found;
  }

  void add_array(TomlSection& section) {
    const ArraySpec spec{
        .array = {.name = section.text("name"),
                  .role = read_choice<KernelArray::Role>(section, "role", kRoleNames),
                  .type = read_choice<ElementType>(section, "type", kElementTypeNames)},
        .shape = expressions(section, "shape"),
        .range = expressions(section, "range"),
        .file = data_file(section, "file"),
        .is_texture = section.flag("texture"),
        .is_kept = section.flag("keep"),
        .place = place_in(problem_.path, section)};
    section.refuse_unread_keys();
    const std::string& name = spec.array.name;
    if (!is_identifier(name))
      throw section.error("name", "'" + name + "' is not a name for an array");
    if (find_array(name) != nullptr || find_parameter(problem_.parameters, name) != nullptr) {
      throw section.error("name", "another array or a parameter has the name '" + name + "'");
    }
    if (problem_.arrays.size() == kMaxArrays)
      throw section.error("name", fmt::format("a problem has at most {} arrays", kMaxArrays));
    require_consistent_array(spec, section);
    problem_.arrays.push_back(spec);
  }

  static void require_consistent_array(const ArraySpec& spec, const TomlSection& section) {
    if (spec.shape.empty()) throw section.error("shape", "the array has no 'shape'");
    if (section.has("range") && (spec.range.size() != 2 || section.has("file"))) {
      throw section.error("range", "'range' takes the two ends of seeded values, and no 'file'");
    }
    if (!spec.array.is_read() && (section.has("file") || section.has("range"))) {
      throw section.error("role", "only an input or inout array takes a 'file' or a 'range'");
    }
    if (spec.is_texture && !spec.may_be_texture())
      throw section.error("texture", "a texture is a float32 input of up to three axes");
  }

  void read_check(TomlSection section) {
    constexpr double kUsualTolerance = 1e-5;
    problem_.tolerance = section.number("tolerance").value_or(kUsualTolerance);
    if (problem_.tolerance < 0 || problem_.tolerance >= 1) {
      throw section.error("tolerance",
                          "the tolerance is a share of the largest value, from 0 to below 1");
    }
    const Path reference = beside(section, "reference");
    const std::vector<Path> includes = read_includes(section, problem_.path);
    problem_.reference_flags = read_flags(section);
    TomlSection expected = section.section("expected");
    section.refuse_unread_keys();
    if (section.has("reference") == section.has("expected"))
      throw section.error("expected", "[check] takes either a 'reference' or 'expected' files");
    if (reference.empty()) {
      read_expected(expected);
      return;
    }
    within(section.place("reference"), [&] {
      if (extension_of(reference) != ".cpp") throw bad_input("the reference is a .cpp file");
      problem_.reference = std::make_shared<KernelSource>(reference, includes, definition_);
      if (!problem_.reference->may_use("reference"))
        throw bad_input(reference.string() + " has no entry point 'reference'");
    });
  }

  void read_expected(TomlSection& section) {
    for (ArraySpec& spec : problem_.arrays) {
      const std::string& name = spec.array.name;
      if (spec.array.is_read() && spec.file.empty()) {
        throw bad_input(fmt::format("{}: with 'expected' results, the input '{}' needs a 'file'",
                                    spec.place, name));
      }
      if (!spec.array.is_result()) continue;
      section.text(name);  // Requires the key.
      spec.expected = data_file(section, name);
    }
    section.refuse_unread_keys();
  }

  void read_counts(TomlSection section) {
    problem_.work_unit = section.text("unit", "values");
    for (const Expression& work : expressions(section, "work")) problem_.work = work;
    for (const Expression& bytes : expressions(section, "bytes"))
      problem_.demands.emplace(Resource::memory, bytes);
    for (const Expression& operations : expressions(section, "operations"))
      problem_.demands.emplace(Resource::fma, operations);
    section.refuse_unread_keys();
  }

  Definition& definition_;
  ProblemFile problem_;
};

}  // namespace

ProblemFile read_problem_file(const Path& path, Definition& definition) {
  const std::string& text = definition.source(path);
  ProblemFile problem;
  within_file(path,
              [&] { problem = ProblemReader(path, definition).read(TomlSection::parse(text)); });
  return problem;
}

}  // namespace triptych
