// Working memory that counts against the device's limit.
#pragma once

#include <span>
#include <string>

#include "backends/device.hpp"

namespace triptych::cpu {

class Buffer {
 public:
  // The values are left unset.
  Buffer(triptych::Device& device, std::int64_t count, const std::string& what)
      : reservation_(device.reserve(count * kFloatBytes, what)), array_({.shape = {count}}) {}

  [[nodiscard]] std::span<float> values() { return array_.values(); }
  [[nodiscard]] std::span<const float> values() const { return array_.values(); }

 private:
  triptych::Device::Reservation reservation_;
  Array array_;
};

}  // namespace triptych::cpu
