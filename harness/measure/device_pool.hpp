// One device for each backend, opened when it is first needed.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "backends/device.hpp"
#include "backends/error.hpp"

namespace triptych {

Error cannot_run(Backend backend, const std::string& reason);

class DevicePool {
 public:
  // `index` picks the GPU; there is only one cpu device.
  explicit DevicePool(int index = 0) : index_(index) {}

  bool has(Backend backend) { return entry(backend).device != nullptr; }
  // Empty where the backend can run.
  const std::string& why_not(Backend backend) { return entry(backend).why_not; }
  // Throws `unsupported`, with the reason.
  Device& get(Backend backend);
  double open_ms(Backend backend) { return entry(backend).open_ms; }

 private:
  struct Entry {
    std::unique_ptr<Device> device;
    std::string why_not;
    double open_ms = 0;
  };

  Entry& entry(Backend backend);

  int index_;
  std::map<Backend, Entry> entries_;
};

}  // namespace triptych
