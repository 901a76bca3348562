#include "harness/kernels/user_algorithm.hpp"

#include <fmt/core.h>

#include <cstdlib>

#include "backends/support/text.hpp"
#include "harness/cases/case.hpp"
#include "harness/kernels/kernel_variant.hpp"
#include "harness/kernels/names.hpp"
#include "harness/kernels/problem/file_problem.hpp"

namespace triptych {
namespace {

// A define goes to each kernel that uses it.
void add_define(const Define& define, std::vector<KernelSpec>& specs) {
  bool is_used = false;
  for (KernelSpec& spec : specs) {
    if (!spec.uses(define.axis.name)) continue;
    spec.set_define(define);
    is_used = true;
  }
  if (!is_used) throw bad_input("`define`: no kernel uses " + define.axis.name);
}

// A rule goes to each kernel that has all its macros.
void add_rule(const Expression& rule, const Algorithm& algorithm, std::vector<KernelSpec>& specs) {
  std::vector<std::string> all_macros;
  bool is_used = false;
  for (KernelSpec& spec : specs) {
    std::vector<std::string> macros = common_macros(algorithm);
    for (const Define& define : spec.defines) macros.push_back(define.axis.name);
    for (const std::string& macro : macros) add_once(all_macros, macro);
    if (!std::ranges::all_of(rule.names(),
                             [&](const std::string& name) { return contains(macros, name); }))
      continue;
    spec.where.push_back(rule);
    is_used = true;
  }
  rule.require_names(all_macros);
  if (!is_used)
    throw bad_input("`where`: no one kernel has all the macros of '" + rule.text() + "'");
}

// Adds the kernels, defines and rules that were given beside the algorithm.
void add_given(Definition& definition, const Algorithm& algorithm, std::vector<KernelSpec>& specs) {
  for (const std::string& path : definition.kernels) specs.push_back(read_kernel(path, definition));
  if (specs.empty())
    throw bad_input(definition.algorithm + ": there is no kernel; give a `kernel`");
  std::vector<std::string> names;
  for (const std::string& text : definition.defines) {
    const Define define = parse_define(text);
    if (contains(names, define.axis.name)) {
      throw bad_input("`define`: " + define.axis.name +
                      " is given twice; list its values with commas");
    }
    names.push_back(define.axis.name);
    add_define(define, specs);
  }
  for (const std::string& text : definition.where) add_rule({text, "`where`"}, algorithm, specs);
}

void add_checked_variants(Algorithm& algorithm, const std::vector<KernelSpec>& specs,
                          std::size_t output_axes, const std::string& origin,
                          const Definition& definition) {
  if (!definition.is_frozen) require_right_names(specs, algorithm);
  add_kernel_variants(algorithm, specs, output_axes, origin);
}

Algorithm extend_built_in(Definition& definition, const std::vector<Algorithm>& built_in) {
  Algorithm algorithm = find_algorithm(built_in, definition.algorithm);
  require_contract(algorithm, built_in);
  std::erase_if(algorithm.variants, [](const Variant& variant) { return variant.file != nullptr; });
  std::vector<KernelSpec> specs;
  add_given(definition, algorithm, specs);
  add_checked_variants(algorithm, specs, 2, definition.compiler, definition);
  const Settings defaults = algorithm.contract.value_or(KernelContract()).defaults;
  algorithm.pose = [pose = algorithm.pose, defaults](const Settings& given, const Inputs& files) {
    return pose(defaults.with(given), files);
  };
  return algorithm;
}

Algorithm load_problem(Definition& definition, const std::vector<Algorithm>& built_in) {
  Path path = definition.algorithm;
  if (contains(std::array{".cu", ".comp", ".cpp"}, extension_of(path))) {
    throw bad_input(
        path.string() +
        ": a kernel goes after `kernel`, with an algorithm or a problem.toml before that");
  }
  if (extension_of(path) != ".toml") path /= "problem.toml";
  const ProblemFile file = read_problem_file(definition.shortened(path), definition);
  const auto namesake = std::ranges::find(built_in, file.name, &Algorithm::name);
  if (!definition.is_frozen && namesake != built_in.end() && namesake->definition.empty()) {
    throw bad_input(
        fmt::format("{}: the name '{}' belongs to one of Triptych's algorithms; choose another",
                    path.string(), file.name));
  }
  Algorithm algorithm = algorithm_of(file);
  std::vector<KernelSpec> specs = file.kernels;
  add_given(definition, algorithm, specs);
  for (const ArraySpec& array : file.arrays) {
    if (!array.is_texture) continue;
    for (KernelSpec& spec : specs) add_once(spec.textures, array.array.name);
  }
  const ArraySpec& output =
      *std::ranges::find_if(file.arrays, &KernelArray::is_result, &ArraySpec::array);
  add_checked_variants(algorithm, specs, output.shape.size(),
                       definition.compiler + definition.source(file.path), definition);
  return algorithm;
}

}  // namespace

Algorithm load_user_algorithm(Definition definition, const std::vector<Algorithm>& built_in) {
  if (const char* compiler = std::getenv("CXX"); compiler != nullptr && !definition.is_frozen)
    definition.compiler = compiler;
  Algorithm algorithm = names_problem_file(definition.algorithm)
                            ? load_problem(definition, built_in)
                            : extend_built_in(definition, built_in);
  algorithm.definition = pack(definition);
  return algorithm;
}

const Algorithm& add_user_algorithm(const Definition& definition,
                                    std::vector<Algorithm>& algorithms) {
  Algorithm loaded = load_user_algorithm(definition, algorithms);
  const auto extended = std::ranges::find(algorithms, loaded.name, &Algorithm::name);
  return (extended != algorithms.end() ? *extended : algorithms.emplace_back()) = std::move(loaded);
}

void require_contract(const Algorithm& algorithm, const std::vector<Algorithm>& built_in) {
  if (algorithm.contract) return;
  std::vector<std::string> names;
  for (const Algorithm& other : built_in) {
    if (other.contract) names.push_back(other.name);
  }
  names.emplace_back("a problem file of your own");
  throw bad_input(
      fmt::format("{} takes no kernel files; these do: {}", algorithm.name, join(names, ", ")));
}

std::vector<Path> user_files_of(const Algorithm& algorithm) {
  return algorithm.definition.empty() ? std::vector<Path>() : unpack(algorithm.definition).paths();
}

}  // namespace triptych
