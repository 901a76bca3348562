// The winners of tunings, one small file each. Files are written atomically, so any number of
// processes can share the folder.
#pragma once

#include <optional>
#include <string>

#include "harness/cases/case.hpp"
#include "harness/system/file.hpp"
#include "harness/system/user_cache.hpp"

namespace triptych {

inline constexpr int kCacheFormat = 1;

struct TuningKey {
  std::string algorithm;
  std::string variant;  // with its backend
  std::string device;
  std::string size;   // the problem's size_parameters()
  std::string fixed;  // the knobs that were not searched
  // An entry that differs in these alone is stale.
  std::string driver;
  std::string kernel_version;
};

// The key for this build. `resolved` holds the problem's settings.
TuningKey tuning_key(const Case& subject, const Settings& resolved, const Settings& fixed,
                     const DeviceInfo& device);

class TuningCache {
 public:
  struct Found {
    std::optional<Settings> knobs;
    std::string note;  // why an entry that is there was ignored
  };

  explicit TuningCache(Path folder = cache_folder("tuning")) : folder_(std::move(folder)) {}

  [[nodiscard]] const Path& folder() const { return folder_; }
  // Throws, and suggests a fix, if entries cannot be stored.
  void require_writable() const { require_writable_cache(folder_); }
  [[nodiscard]] Found find(const TuningKey& key) const;
  void store(const TuningKey& key, const Settings& knobs) const;
  // Where an unfinished tuning keeps its Journal. `search` tells all else that it was asked for.
  [[nodiscard]] Path journal_path(const TuningKey& key, const std::string& search) const;

 private:
  [[nodiscard]] bool has_other_versions(const TuningKey& key) const;

  Path folder_;
};

}  // namespace triptych
