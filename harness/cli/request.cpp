#include "harness/cli/request.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "backends/support/text.hpp"
#include "harness/cli/launcher.hpp"
#include "harness/system/process.hpp"

namespace triptych {
namespace {

Shard parse_shard(const std::string& text) {
  const std::vector<std::string> pieces = split(text, '/');
  if (pieces.size() != 2) throw bad_input(fmt::format("--shard: '{}' is not K/N, as in 0/4", text));
  const Parameter part{.name = "shard", .type = Parameter::Type::integer, .range = {0, 1e6}};
  Shard shard{std::stoi(part.parse(pieces[0])), std::stoi(part.parse(pieces[1]))};
  if (shard.index >= shard.count) {
    throw bad_input(fmt::format("--shard {}: K counts from 0, and so must be below N", text));
  }
  return shard;
}

std::vector<std::string> listed_names(const Settings& flags, const std::string& flag) {
  if (!flags.has(flag)) return {};
  std::vector<std::string> names = split(to_lower(flags.text(flag)), ',');
  std::ranges::transform(names, names.begin(), trim);
  return names;
}

}  // namespace

double Request::number(const Parameter& flag, double fallback) const {
  return has(flag.name) ? parse_number(flag.parse(flags.text(flag.name))) : fallback;
}

std::string Request::path(const std::string& flag) const {
  const Parameter file{.name = flag, .type = Parameter::Type::file};
  return has(flag) ? file.parse(flags.text(flag)) : "";
}

int Request::device() const {
  const Parameter flag{.name = "device", .type = Parameter::Type::integer, .range = {0, 1023}};
  if (has(flag.name)) return static_cast<int>(number(flag, 0));
  const std::optional<Rank> rank = find_rank();
  return rank ? rank->local_index % std::max(count_gpus(), 1) : 0;
}

Runner Request::runner() const {
  return {algorithms,
          {.worker_program = kThisProgram, .listener = std::bind_front(&Console::show, &console)}};
}

Scope Request::scope() const {
  Scope scope{.algorithm = algorithm != nullptr ? algorithm->name : "",
              .settings = settings,
              .variants = listed_names(flags, "variant"),
              .device = device(),
              .device_is_named = has("device"),
              .timeout_seconds = number({.name = "timeout", .range = {0.001, 1e7}}, kNoTimeout)};
  for (const std::string& name : listed_names(flags, "backend"))
    scope.backends.push_back(parse_backend(name));
  if (has("explain")) scope.explain = path("explain");
  return scope;
}

Sampling Request::sampling() const {
  const Parameter samples{.name = "samples", .type = Parameter::Type::integer, .range = {1, 2000}};
  Sampling sampling{.samples = static_cast<int>(number(samples, 0))};
  if (has("budget")) sampling.budget_seconds = number({.name = "budget", .range = {0, 1e6}}, 0);
  return sampling;
}

Storage Request::storage() const {
  Storage storage{.command = command_line()};
  if (has("out")) storage.out = flags.text("out");
  if (has("shard")) {
    storage.shard = parse_shard(flags.text("shard"));
  } else if (const std::optional<Rank> rank = find_rank()) {
    storage.shard = {rank->index, rank->count};
  }
  return storage;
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

std::string shell_word(const std::string& word) {
  const bool plain =
      !word.empty() && word.find_first_of(" \t\n'\"`$\\|&;<>()*?[]{}#~!") == std::string::npos;
  return plain ? word : "'" + replace_all(word, "'", "'\\''") + "'";
}

Flag backend_flag() {
  return {"backend", "cpu|cuda|gl", "Where to run [the fastest here]"};
}
Flag variant_flag() {
  return {"variant", "NAME", "One of those that `triptych list` shows [tuned]"};
}
Flag backends_flag() {
  return {"backend", "LIST", "Any of cpu, cuda and gl [all that can run here]"};
}
Flag variants_flag() {
  return {"variant", "LIST", "Any of those that `triptych list` shows [all]"};
}
Flag device_flag() {
  return {"device", "N", "The GPU, as `triptych devices` numbers them [0, or by rank]"};
}
Flag timeout_flag() {
  return {"timeout", "SECONDS", "Fail a case whose set-up, or any one run, takes longer [none]"};
}

Flag explain_flag() {
  return {"explain", "DIR", "Save a wrong result, the right one and their difference"};
}

Flag shard_flag() {
  return {"shard", "K/N", "Take share K of N, from 0 [by rank, under mpirun or srun]"};
}
Flag json_flag() {
  return {"json", "", "Print the result as JSON"};
}

Flag print_all_flag() {
  return {"print-all", "", "Print the whole report, in place of a summary that fits the screen"};
}

Flag budget_flag(const std::string& fallback) {
  return {"budget", "SECONDS",
          "How long to sample a case that is not yet steady [" + fallback + "]"};
}
Flag samples_flag() {
  return {"samples", "N", "Take exactly this many samples of each case, whatever the --budget"};
}

}  // namespace triptych
