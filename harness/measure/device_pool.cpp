#include "harness/measure/device_pool.hpp"

#include "backends/error.hpp"
#include "backends/support/stopwatch.hpp"

namespace triptych {

Error cannot_run(Backend backend, const std::string& reason) {
  return unsupported("the " + to_string(backend) + " backend cannot run here: " + reason);
}

Device& DevicePool::get(Backend backend) {
  if (has(backend)) return *entry(backend).device;
  throw cannot_run(backend, why_not(backend));
}

DevicePool::Entry& DevicePool::entry(Backend backend) {
  if (entries_.contains(backend)) return entries_.at(backend);
  Entry opened;
  try {
    const Stopwatch stopwatch;
    opened.device = open_device(backend, backend == Backend::cpu ? 0 : index_);
    opened.device->synchronize();
    opened.open_ms = stopwatch.ms();
  } catch (const Error& error) {
    if (error.kind() == Error::Kind::bad_input) throw;
    opened = {.why_not = error.what()};
  }
  return entries_[backend] = std::move(opened);
}

}  // namespace triptych
