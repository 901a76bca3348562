#include "harness/measure/startup.hpp"

#include "backends/error.hpp"
#include "backends/support/text.hpp"
#include "harness/system/process.hpp"

namespace triptych {
namespace {

double one_startup_ms(Backend backend, int device_index) {
  const Finished child = run_process({kThisProgram, kStartupCommand, "--backend",
                                      to_string(backend), "--device", std::to_string(device_index)})
                             .value_or(Finished{});
  const std::string_view prefix = kStartupPrefix;
  for (const std::string& word : split_words(child.output)) {
    if (word.starts_with(prefix)) return parse_number(word.substr(prefix.size()));
  }
  throw failure("a fresh process could not start the backend: " + trim(child.complaints));
}

}  // namespace

Timing measure_startup(Backend backend, int device_index) {
  std::vector<double> samples_ms(3);
  for (double& ms : samples_ms) ms = one_startup_ms(backend, device_index);
  return summarize(samples_ms);
}

}  // namespace triptych
