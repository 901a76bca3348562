#include "harness/cli/commands/two_builds.hpp"

#include <fmt/core.h>

#include "backends/support/text.hpp"
#include "harness/cli/commands/build_pair.hpp"
#include "harness/system/process.hpp"

namespace triptych {
namespace {

std::string require_program(const std::string& path, const Console& console) {
  if (std::error_code unknown; !std::filesystem::is_regular_file(path, unknown)) {
    throw bad_input(path + ": --builds takes two programs, such as build/triptych");
  }
  const std::string program = std::filesystem::absolute(path);
  const Finished version = run_process({program, "--version"}).value_or(Finished{});
  if (!version.output.starts_with("Triptych")) throw bad_input(path + ": not a build of Triptych");
  console.say(fmt::format("{} is {}.", path, trim(version.output)));
  return program;
}

std::vector<BuildPair> plan_pairs(const Request& request, const std::vector<std::string>& stages) {
  std::vector<BuildPair> pairs;
  const Benchmarks benchmarks = request.runner().plan_benchmarks(request.scope());
  for (const Case& subject : benchmarks.cases) {
    pairs.emplace_back(subject, request, stages);
  }
  return pairs;
}

}  // namespace

Comparison compare_builds(const Request& request, const std::vector<std::string>& stages,
                          double percent) {
  if (request.settings.has("rate")) {
    throw bad_input("--rate would fit each build its own length, and so hide a change in speed");
  }
  const Programs programs{require_program(request.operands.at(0), request.console),
                          require_program(request.operands.at(1), request.console)};
  std::vector<BuildPair> pairs = plan_pairs(request, stages);
  const std::size_t comparisons = pairs.size() * (stages.empty() ? common_stages() : stages).size();

  std::vector<BuildPair*> open;
  for (BuildPair& pair : pairs) open.push_back(&pair);
  for (int round = 1; !open.empty(); ++round) {
    request.console.say(fmt::format("Round {}: {}.", round, counted(open.size(), "case")));
    for (BuildPair* pair : open) pair->run_round(programs);
    std::erase_if(open,
                  [&](const BuildPair* pair) { return pair->is_settled(comparisons, percent); });
  }
  Comparison comparison;
  for (const BuildPair& pair : pairs) pair.enter_into(comparison, comparisons);
  return comparison;
}

}  // namespace triptych
