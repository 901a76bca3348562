#include "harness/kernels/cpu/stray_threads.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <thread>

namespace triptych {
namespace {

constexpr const char* kThreadsFolder = "/proc/self/task";

std::set<std::string> list_threads() {
  std::set<std::string> threads;
  std::error_code unknown;
  for (const auto& thread : std::filesystem::directory_iterator(kThreadsFolder, unknown))
    threads.insert(thread.path());
  return threads;
}

// The folder has a link for each thread, and two of its own.
bool may_have_more_threads(std::size_t count) {
  struct stat folder{};
  return stat(kThreadsFolder, &folder) != 0 || folder.st_nlink != count + 2;
}

// Its state follows its name, which is in brackets.
bool is_running(const std::string& thread) {
  std::string line;
  std::getline(std::ifstream(thread + "/stat"), line);
  return line.find(") R ") != std::string::npos || line.find(") D ") != std::string::npos;
}

}  // namespace

StrayThreads::StrayThreads() : earlier_(list_threads()) {}

void StrayThreads::wait() const {
  const auto is_stray = [&](const std::string& thread) {
    return !earlier_.contains(thread) && is_running(thread);
  };
  while (may_have_more_threads(earlier_.size()) && std::ranges::any_of(list_threads(), is_stray))
    std::this_thread::yield();
}

bool StrayThreads::exist() const {
  return !std::ranges::includes(earlier_, list_threads());
}

}  // namespace triptych
