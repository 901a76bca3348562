#include "harness/system/draft_name.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <mutex>
#include <random>

#include "backends/error.hpp"

namespace triptych {
namespace {

constexpr std::size_t kMaxDrafts = 1024;

// A signal handler cannot lock, so each slot holds a copy of a name, owned by whoever swaps it out.
std::array<std::atomic<char*>, kMaxDrafts> open_drafts;

void remove_open_drafts() {
  for (std::atomic<char*>& slot : open_drafts) {
    if (const char* path = slot.exchange(nullptr)) unlink(path);
  }
}

// The process then ends by the same signal, as its parent expects.
void remove_drafts_and_end(int number) {
  remove_open_drafts();
  static_cast<void>(std::signal(number, SIG_DFL));
  static_cast<void>(std::raise(number));
}

// A signal that is ignored, as under nohup, or that has a handler, is left as it is.
void remove_drafts_at_the_end() {
  static_cast<void>(std::atexit(remove_open_drafts));
  struct sigaction removal{};
  removal.sa_handler = remove_drafts_and_end;
  sigfillset(&removal.sa_mask);
  for (const int number : {SIGHUP, SIGINT, SIGQUIT, SIGILL, SIGABRT, SIGBUS, SIGFPE, SIGSEGV,
                           SIGPIPE, SIGALRM, SIGTERM, SIGUSR1, SIGUSR2, SIGXCPU}) {
    struct sigaction current{};
    if (sigaction(number, nullptr, &current) == 0 && current.sa_handler == SIG_DFL)
      sigaction(number, &removal, nullptr);
  }
}

// Random, since processes on several machines may share a folder.
std::string new_draft_name() {
  std::random_device random;
  return fmt::format(".triptych-{:08x}{:08x}.part", random(), random());
}

}  // namespace

DraftName::DraftName(const std::filesystem::path& folder) : path_(folder / new_draft_name()) {
  static std::once_flag once;
  std::call_once(once, remove_drafts_at_the_end);
  char* const copy = strdup(c_str());
  for (std::atomic<char*>& slot : open_drafts) {
    char* vacant = nullptr;
    if (!slot.compare_exchange_strong(vacant, copy)) continue;
    slot_ = &slot;
    return;
  }
  std::free(copy);
  throw failure("too many files are being written at once");
}

DraftName::~DraftName() {
  unlink(c_str());
  std::free(slot_->exchange(nullptr));
}

}  // namespace triptych
