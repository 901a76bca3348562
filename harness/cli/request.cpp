#include "harness/cli/request.hpp"

#include "algorithms/text.hpp"

namespace triptych {
namespace {

double number_flag(const Settings& flags, const Parameter& parameter, double fallback) {
  if (!flags.has(parameter.name)) return fallback;
  return parse_number(parameter.parse(flags.text(parameter.name)));
}

std::string shell_word(const std::string& word) {
  const bool plain =
      !word.empty() && word.find_first_of(" \t\n'\"`$\\|&;<>()*?[]{}#~!") == std::string::npos;
  return plain ? word : "'" + replace_all(word, "'", "'\\''") + "'";
}

}  // namespace

int Request::device() const {
  const Parameter parameter{.name = "device", .type = Parameter::Type::integer, .range = {0, 1023}};
  return static_cast<int>(number_flag(flags, parameter, 0));
}

double Request::budget_seconds(double fallback) const {
  return number_flag(flags, {.name = "budget", .range = {0, 1e6}}, fallback);
}

std::vector<const Algorithm*> Request::chosen_algorithms() const {
  if (algorithm != nullptr) return {algorithm};
  std::vector<const Algorithm*> all;
  all.reserve(algorithms.size());
  for (const Algorithm& each : algorithms) all.push_back(&each);
  return all;
}

std::string Request::command_line() const {
  std::string line = "triptych";
  for (std::size_t i = 1; i < words.size(); ++i) line += " " + shell_word(words[i]);
  return line;
}

Flag backends_flag() {
  return {"backend", "LIST", "Of cpu, cuda and gl [all that can run here]"};
}
Flag variants_flag() {
  return {"variant", "LIST", "Of those that `triptych list` shows [all]"};
}
Flag device_flag() {
  return {"device", "N", "The GPU, as `triptych devices` numbers them [0]"};
}
Flag json_flag() {
  return {"json", "", "Print the result as JSON"};
}

Flag budget_flag(const std::string& fallback) {
  return {"budget", "SECONDS", "How long to sample each case [" + fallback + "]"};
}

}  // namespace triptych
