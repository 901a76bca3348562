#include "harness/cli/arguments.hpp"

#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <algorithm>

#include "backends/error.hpp"
#include "backends/support/text.hpp"
#include "harness/cases/case.hpp"
#include "harness/cli/kernel_flags.hpp"
#include "harness/results/build_info.hpp"

namespace triptych {
namespace {

using Takes = Command::Takes;

std::string placeholder_of(const Parameter& parameter) {
  using Type = Parameter::Type;
  if (parameter.type == Type::choice) return join(parameter.choices, "|");
  if (parameter.type == Type::toggle) return "[true|false]";
  if (parameter.type == Type::file) return "FILE";
  if (parameter.type == Type::bytes) return "BYTES";
  if (parameter.takes_depth) return "XxY[xZ]";
  if (parameter.dimensions > 1) return parameter.dimensions == 3 ? "XxYxZ" : "XxY";
  return parameter.type == Type::integer ? "N" : "X";
}

CLI::Option* add_flag(CLI::App& app, const Flag& flag, Settings& into) {
  const std::string names = (flag.name == "output" ? "-o,--" : "--") + flag.name;
  const auto store = [&into, name = flag.name](const std::string& text) { into.set(name, text); };
  if (flag.placeholder.empty()) {
    return app.add_flag_callback(names, [store] { store("true"); }, flag.help);
  }
  return app.add_option_function<std::string>(names, store, flag.help)->type_name(flag.placeholder);
}

// The flags depend on the algorithm, so it is picked out before they are parsed.
std::optional<std::string> find_algorithm_word(const Command& command, const Request& request) {
  if (!command.algorithm.empty()) return command.algorithm;
  const int place = command.operands.algorithm_at;
  if (place < 0 || request.words.size() < 3) return std::nullopt;
  if (place == 0 && !request.words[2].starts_with('-')) return request.words[2];
  for (const Algorithm& algorithm : request.algorithms) {
    if (contains(request.words, algorithm.name)) return algorithm.name;
  }
  const auto problem = std::ranges::find_if(request.words, [](const std::string& word) {
    return extension_of(word) == ".toml" || is_problem_folder(word);
  });
  return command.takes_kernels && problem != request.words.end() ? std::optional(*problem)
                                                                 : std::nullopt;
}

// Variants may give one knob different defaults, which `list` shows.
std::string default_of(const Parameter& parameter, const Request& request) {
  for (const Algorithm* algorithm : request.chosen_algorithms()) {
    for (const Variant& variant : algorithm->variants) {
      const std::vector<Parameter> knobs = parameters_of(variant.knobs);
      const Parameter* knob = find_parameter(knobs, parameter.name);
      if (knob != nullptr && knob->fallback != parameter.fallback) return "by variant";
    }
  }
  return parameter.fallback;
}

std::vector<Parameter> parameters_for(const Command& command, const Request& request) {
  if (command.takes == Takes::nothing) return {};
  if (command.takes == Takes::problem) return request.algorithm->parameters;
  if (command.takes != Takes::common && request.algorithm != nullptr) {
    return case_parameters(*request.algorithm);
  }
  std::vector<Parameter> parameters = condition_parameters();
  parameters.push_back(seed_parameter());
  for (const Algorithm* algorithm : request.chosen_algorithms()) {
    for (const Parameter& knob : knob_parameters(*algorithm)) {
      if (find_parameter(parameters, knob.name) == nullptr) parameters.push_back(knob);
    }
  }
  return parameters;
}

void declare(CLI::App& app, const Command& command, Request& request) {
  if (const Operands& operands = command.operands; operands.max_count > 0) {
    app.add_option(operands.name, request.operands, operands.help)->type_name("");
  }
  for (const Flag& flag : command.flags) add_flag(app, flag, request.flags);
  if (command.takes_kernels &&
      (request.algorithm == nullptr || takes_kernel_flags(*request.algorithm))) {
    for (const Flag& flag : kernel_flags()) add_flag(app, flag, request.flags)->take_last();
  }
  if (command.takes == Takes::values && request.algorithm != nullptr) {
    for (const PictureSpec& picture : request.algorithm->pictures) {
      add_flag(app, {picture.name, "FILE", picture.help}, request.flags);
    }
  }

  const char* group = command.takes == Takes::lists
                          ? "Settings, each a list: a,b,c or FIRST:LAST:STEP"
                          : "Settings";
  for (Parameter& parameter : parameters_for(command, request)) {
    if (command.defaults.has(parameter.name))
      parameter.fallback = command.defaults.text(parameter.name);
    const Flag flag{parameter.name, placeholder_of(parameter), help_of(parameter, request)};
    CLI::Option* option = add_flag(app, flag, request.settings)->group(group);
    if (parameter.type == Parameter::Type::toggle) option->expected(0, 1)->default_str("true");
  }
  const bool has_more = command.takes == Takes::values || command.takes == Takes::lists;
  if (has_more && request.algorithm == nullptr) {
    app.footer(fmt::format("`triptych {} ALGORITHM --help` adds that algorithm's own flags.",
                           command.name));
  }
}

void check_operands(const Command& command, const Request& request) {
  const Operands& operands = command.operands;
  if (std::ssize(request.operands) < operands.min_count) {
    throw bad_input(fmt::format("{} needs {}: {}", command.name, operands.name, operands.help));
  }
  if (std::ssize(request.operands) > operands.max_count) {
    throw bad_input(
        fmt::format("'{}' follows no flag; an input file needs its own, and a list has no spaces",
                    request.operands.at(operands.max_count)));
  }
}

// A folder may have an algorithm's name, so only the operand in its place counts.
const Algorithm* algorithm_operand(const Command& command, const Request& request,
                                   const std::optional<std::string>& loaded) {
  const int place = command.operands.algorithm_at;
  if (place >= std::ssize(request.operands)) {
    if (!request.flags.only({"kernel", "define", "where"}).values().empty())
      throw bad_input("--kernel, --define and --where need an algorithm");
    return nullptr;
  }
  if (request.operands.at(place) == loaded) return request.algorithm;
  return &find_algorithm(request.algorithms, request.operands.at(place));
}

std::string overview(const std::vector<Command>& commands) {
  std::string text =
      "Triptych runs imaging algorithms on CUDA, OpenGL and the CPU, checks them and times "
      "them.\n\n"
      "Usage: triptych COMMAND [--help]\n\n";
  for (const Command& command : commands) {
    text += fmt::format("  {:<11}{}\n", command.name, command.summary);
  }
  return text;
}

// Returns false after printing help.
bool parse_command(const Command& command, Request& request) {
  const std::optional<std::string> word = find_algorithm_word(command, request);
  if (word) {
    request.algorithm = command.takes_kernels ? &load_algorithm(*word, request)
                                              : &find_algorithm(request.algorithms, *word);
  }
  CLI::App app(command.summary, "triptych " + command.name);
  app.get_formatter()->column_width(30);
  declare(app, command, request);

  std::vector<std::string> reversed(request.words.rbegin(), request.words.rend() - 2);
  if (command.name == "bench") {
    std::erase_if(reversed,
                  [](const std::string& each) { return each.starts_with(kBenchmarkPrefix); });
  }
  try {
    app.parse(reversed);
  } catch (const CLI::CallForHelp&) {
    fmt::print("{}", app.help());
    return false;
  } catch (const CLI::ParseError& error) {
    const std::string algorithm = command.algorithm.empty() ? word.value_or("") : "";
    throw bad_input(fmt::format("{}; see `triptych {} --help`", error.what(),
                                join({command.name, algorithm}, " ")));
  }
  check_operands(command, request);
  if (command.operands.algorithm_at >= 0)
    request.algorithm = algorithm_operand(command, request, word);
  return true;
}

}  // namespace

const Command* parse_arguments(const std::vector<Command>& commands, Request& request) {
  if (request.words.size() < 2) {
    throw bad_input("a command is missing\n\n" + trim(overview(commands)));
  }
  const std::string& name = request.words[1];
  if (name == "--help" || name == "-h" || name == "help") {
    fmt::print("{}", overview(commands));
    return nullptr;
  }
  if (name == "--version") {
    fmt::print("{}\n", join({"Triptych", build_info().version, build_info().commit}, " "));
    return nullptr;
  }
  const auto command = std::ranges::find(commands, name, &Command::name);
  if (command == commands.end()) {
    throw bad_input(fmt::format("there is no command '{}'; see `triptych --help`", name));
  }
  return parse_command(*command, request) ? &*command : nullptr;
}

std::string help_of(const Parameter& parameter, const Request& request) {
  const std::string detail = join({default_of(parameter, request), parameter.unit}, " ");
  const std::string help = join({parameter.help, join(parameter.words, " or ")}, ", or ");
  return request.console.spell(detail.empty() ? help : fmt::format("{} [{}]", help, detail));
}

}  // namespace triptych
