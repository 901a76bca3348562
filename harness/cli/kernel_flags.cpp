#include "harness/cli/kernel_flags.hpp"

#include "backends/support/text.hpp"
#include "harness/kernels/user_algorithm.hpp"

namespace triptych {
namespace {

std::vector<std::string> values_of_flag(const std::string& name,
                                        const std::vector<std::string>& words) {
  const std::string flag = "--" + name;
  std::vector<std::string> values;
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (words[i].starts_with(flag + "=")) values.push_back(words[i].substr(flag.size() + 1));
    if (words[i] == flag && i + 1 < words.size()) values.push_back(words[++i]);
  }
  return values;
}

}  // namespace

std::vector<Flag> kernel_flags() {
  return {{"kernel", "FILE", "A .cu, .comp or .cpp kernel of your own; may be repeated"},
          {"define", "NAME=LIST", "A macro of those kernels, and its values; may be repeated"},
          {"where", "RULE", "Only knobs for which this holds, such as 'ROWS * BLOCK_Y <= 64'"}};
}

bool is_problem_folder(const std::string& word) {
  std::error_code unknown;
  return !word.empty() && exists(Path(word) / "problem.toml", unknown);
}

const Algorithm& load_algorithm(const std::string& name, Request& request) {
  const bool is_folder = std::ranges::count(request.algorithms, name, &Algorithm::name) == 0 &&
                         is_problem_folder(name);
  const Definition definition{
      is_folder ? name + "/problem.toml" : name, values_of_flag("kernel", request.words),
      values_of_flag("define", request.words), values_of_flag("where", request.words)};
  if (!names_problem_file(definition.algorithm)) {
    const Algorithm& built_in = find_algorithm(request.algorithms, name);
    if (!definition.has_user_files() || find_parameter(built_in.parameters, "kernel") != nullptr)
      return built_in;
  }
  const Algorithm& loaded = add_user_algorithm(definition, request.algorithms);
  request.console.add_known_flags(names_of(case_parameters(loaded)));
  return loaded;
}

}  // namespace triptych
