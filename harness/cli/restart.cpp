#include "harness/cli/restart.hpp"

#include <cstdlib>

#include "backends/support/text.hpp"
#include "harness/cli/console.hpp"
#include "harness/system/process.hpp"

namespace triptych {
namespace {

constexpr const char* kRestartedVariable = "TRIPTYCH_RESTARTED";
constexpr const char* kSecondsLeftVariable = "TRIPTYCH_SECONDS_LEFT";

}  // namespace

void restart(const Request& request, const Deadline& deadline) {
  say("The device is lost to this process, so a fresh one goes on.");
  setenv(kRestartedVariable, "1", 1);
  if (deadline.is_set()) {
    setenv(kSecondsLeftVariable, format_number(deadline.seconds_left()).c_str(), 1);
  }
  restart_process(request.words);
}

bool is_restarted() {
  return std::getenv(kRestartedVariable) != nullptr;
}

std::optional<Deadline> inherited_deadline() {
  const char* seconds = std::getenv(kSecondsLeftVariable);
  if (seconds == nullptr) return std::nullopt;
  return Deadline(to_number(seconds).value_or(0));
}

}  // namespace triptych
