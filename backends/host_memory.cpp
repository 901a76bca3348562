#include "backends/host_memory.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <optional>

#include "backends/error.hpp"
#include "backends/extent.hpp"

namespace triptych {
namespace {

// The number after `key` in one of the kernel's lists, or the first number if there is no key.
std::optional<std::int64_t> read_number(const char* path, const std::string& key = "") {
  std::ifstream file(path);
  std::string word;
  while (word != key && file >> word) {
  }
  std::int64_t number = 0;
  if (file >> number) return number;
  return std::nullopt;
}

}  // namespace

std::int64_t total_host_memory() {
  return sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
}

std::int64_t available_host_memory() {
  const auto kibibytes = read_number("/proc/meminfo", "MemAvailable:");
  const std::int64_t available = kibibytes ? *kibibytes * 1024 : total_host_memory();
  const auto container_limit = read_number("/sys/fs/cgroup/memory.max");
  if (!container_limit) return available;
  const std::int64_t used = read_number("/sys/fs/cgroup/memory.stat", "anon").value_or(0);
  return std::min(available, *container_limit - used);
}

void require_host_memory(std::int64_t bytes, const std::string& what) {
  const std::int64_t available = available_host_memory();
  if (bytes <= available) return;
  throw unsupported(fmt::format("{} needs {} of host memory, and only {} is available", what,
                                format_bytes(bytes), format_bytes(available)));
}

}  // namespace triptych
