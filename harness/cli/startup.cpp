#include "harness/measure/startup.hpp"

#include <fmt/core.h>

#include "harness/cli/commands.hpp"
#include "harness/measure/device_pool.hpp"

namespace triptych {
namespace {

int startup(const Request& request) {
  const Backend backend = parse_backend(request.flags.text("backend"));
  DevicePool devices(request.device());
  devices.get(backend);
  fmt::print("{}{}\n", kStartupPrefix, devices.open_ms(backend));
  return kExitDone;
}

}  // namespace

Command startup_command() {
  return {.name = kStartupCommand, .flags = {backends_flag(), device_flag()}, .run = startup};
}

}  // namespace triptych
