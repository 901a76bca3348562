// A run that several processes share. Each shard is a run folder of its own, shard-K-of-N, within
// the run's.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "harness/cases/case.hpp"
#include "harness/results/manifest.hpp"

namespace triptych {

// Assigns cases to shards in the same way in every process. Where there are enough problems, a
// problem's cases stay together: its inputs are then made once, and its variants meet on one GPU.
class ShardAssignment {
 public:
  // `typed` are the settings that the cases came from.
  ShardAssignment(const std::vector<Case>& cases, const Settings& typed, Shard shard);

  [[nodiscard]] const Shard& shard() const { return shard_; }
  [[nodiscard]] bool is_ours(const Case& subject) const;

 private:
  Shard shard_;
  std::map<std::string, int> owners_;  // by the case's description
};

// The run's shard folders, sorted by name.
std::vector<Path> shard_folders(const Path& run);

// The shard's folder, or the run's own if there is one shard. Throws `bad_input` if the run has
// another shard count or other cases, since stored cases would then move between shards.
Path folder_of(const Shard& shard, const Path& run);

}  // namespace triptych
