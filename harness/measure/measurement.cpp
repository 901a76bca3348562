#include "harness/measure/measurement.hpp"

#include "backends/support/text.hpp"

namespace triptych {

std::vector<std::string> Measurement::stage_names() const {
  std::vector<std::string> names = common_stages();
  std::erase_if(names, [&](const std::string& name) { return !stages.contains(name); });
  for (const auto& [name, timing] : stages) add_once(names, name);
  return names;
}

double Measurement::throughput(const std::string& stage) const {
  const double ms = stages.at(stage).median_ms;
  return ms > 0 ? work / (ms / 1000) : 0;
}

}  // namespace triptych
