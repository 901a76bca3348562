#include "backends/support/host_memory.hpp"

#include <fmt/core.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <limits>
#include <optional>

#include "backends/extent.hpp"

namespace triptych {
namespace {

using Path = std::filesystem::path;

constexpr std::int64_t kUnlimited = std::numeric_limits<std::int64_t>::max();

// Where one version of Linux's control groups reports memory limits and usage.
struct CgroupVersion {
  std::string_view mark;  // in its line of /proc/self/cgroup, before the group's path
  const char* mount;
  const char* limit_file;
  const char* used_key;  // in memory.stat; excludes the page cache, which is reclaimable
};

constexpr std::array kCgroupVersions{
    CgroupVersion{"::/", "sys/fs/cgroup", "memory.max", "anon"},
    CgroupVersion{":memory:/", "sys/fs/cgroup/memory", "memory.limit_in_bytes", "total_rss"}};

// The number after `key` in one of the kernel's lists, or the first number if there is no key.
std::optional<std::int64_t> read_number(const Path& path, const std::string& key = "") {
  std::ifstream file(path);
  std::string word;
  while (word != key && file >> word) {
  }
  std::int64_t number = 0;
  if (file >> number) return number;
  return std::nullopt;
}

std::int64_t room_in_group(const Path& group, const CgroupVersion& version) {
  const std::optional<std::int64_t> limit = read_number(group / version.limit_file);
  if (!limit || *limit >= total_host_memory()) return kUnlimited;
  return *limit - read_number(group / "memory.stat", version.used_key).value_or(0);
}

// Any group above the process's own may have the tightest limit: Slurm limits a job, not its tasks.
std::int64_t room_down_to(const Path& own_group, const Path& root, const CgroupVersion& version) {
  Path group = root / version.mount;
  std::int64_t room = room_in_group(group, version);
  for (const Path& name : own_group) {
    group /= name;
    room = std::min(room, room_in_group(group, version));
  }
  return room;
}

std::int64_t room_in_control_groups(const Path& root) {
  std::int64_t room = kUnlimited;
  std::ifstream memberships(root / "proc/self/cgroup");
  for (std::string line; std::getline(memberships, line);) {
    for (const CgroupVersion& version : kCgroupVersions) {
      const std::size_t mark = line.find(version.mark);
      if (mark == std::string::npos) continue;
      const Path own_group = line.substr(mark + version.mark.size());
      room = std::min(room, room_down_to(own_group, root, version));
    }
  }
  return room;
}

std::int64_t room_under_ulimit(int resource, const Path& root, const std::string& used_key) {
  rlimit limit{};
  if (getrlimit(resource, &limit) != 0 || limit.rlim_cur >= kUnlimited) return kUnlimited;
  const std::int64_t used = 1024 * read_number(root / "proc/self/status", used_key).value_or(0);
  return static_cast<std::int64_t>(limit.rlim_cur) - used;
}

}  // namespace

std::int64_t total_host_memory() {
  return sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
}

std::int64_t available_host_memory(const Path& root) {
  const auto kibibytes = read_number(root / "proc/meminfo", "MemAvailable:");
  const std::int64_t room =
      std::min({kibibytes ? *kibibytes * 1024 : total_host_memory(), room_in_control_groups(root),
                room_under_ulimit(RLIMIT_AS, root, "VmSize:"),
                room_under_ulimit(RLIMIT_DATA, root, "VmData:")});
  return std::max<std::int64_t>(room, 0);
}

void require_host_memory(std::int64_t bytes, const std::string& what) {
  const std::int64_t available = available_host_memory();
  if (bytes <= available) return;
  throw unsupported(fmt::format("{} needs {} of host memory, and only {} is available", what,
                                format_bytes(bytes), format_bytes(available)));
}

Error host_memory_refused() {
  return unsupported("the system refused more host memory");
}

}  // namespace triptych
