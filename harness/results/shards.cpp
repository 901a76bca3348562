#include "harness/results/shards.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "harness/results/run_folder.hpp"
#include "harness/system/fingerprint.hpp"

namespace triptych {
namespace {

namespace fs = std::filesystem;

std::string problem_of(const Case& subject) {
  return subject.algorithm->name + " " + to_string(subject.problem);
}

// Numbers the distinct keys in order of first appearance.
std::map<std::string, int> number(const std::vector<Case>& cases, std::string (*key)(const Case&)) {
  std::map<std::string, int> numbers;
  for (const Case& subject : cases) numbers.emplace(key(subject), numbers.size());
  return numbers;
}

}  // namespace

ShardAssignment::ShardAssignment(const std::vector<Case>& cases, const Settings& typed, Shard shard)
    : shard_(std::move(shard)) {
  const bool by_problem = std::ssize(number(cases, problem_of)) >= shard_.count;
  const auto key = by_problem ? problem_of : describe;
  const std::map<std::string, int> numbers = number(cases, key);
  std::string listing = to_string(typed);  // Default and tuned knobs differ between machines.
  for (const Case& subject : cases) {
    owners_[describe(subject)] = numbers.at(key(subject)) % shard_.count;
    listing += problem_of(subject) + label_of(*subject.variant);
    if (subject.variant->file != nullptr) listing += subject.variant->file->hash;
  }
  shard_.dealt_from = fingerprint(listing);
}

bool ShardAssignment::is_ours(const Case& subject) const {
  return owners_.at(describe(subject)) == shard_.index;
}

std::vector<Path> shard_folders(const Path& run) {
  std::vector<Path> folders;
  std::error_code no_folder;
  for (const fs::directory_entry& entry : fs::directory_iterator(run, no_folder)) {
    const std::string name = entry.path().filename();
    const bool named_so = name.starts_with("shard-") && name.find("-of-") != std::string::npos;
    if (named_so && entry.is_directory()) folders.push_back(entry);
  }
  std::ranges::sort(folders);
  return folders;
}

Path folder_of(const Shard& shard, const Path& run) {
  const std::string of_count = fmt::format("-of-{}", shard.count);
  const std::vector<Path> others = shard_folders(run);
  for (const Path& other : others) {
    if (other.string().ends_with(of_count)) continue;
    throw bad_input(fmt::format("{}: it has {}; use as many shards again, or choose another `out`",
                                run.string(), other.filename().string()));
  }
  for (const Path& other : others) {
    if (!exists(manifest_path(other)) ||
        read_manifest(other).shard.dealt_from == shard.dealt_from) {
      continue;
    }
    throw bad_input(other.string() +
                    ": it was dealt from other cases, by another command or on other backends; "
                    "choose another `out`");
  }
  if (shard.count == 1) return run;
  if (exists(manifest_path(run))) {
    throw bad_input(run.string() + ": its run was not made in shards; choose another `out`");
  }
  if (others.empty()) require_no_report(run);
  return run / fmt::format("shard-{}{}", shard.index, of_count);
}

}  // namespace triptych
