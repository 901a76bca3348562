// Working memory that counts against the device's limit.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "backends/device.hpp"

namespace triptych::cpu {

class Buffer {
 public:
  // The values start as NaN. That also maps their pages, which a first run would have to wait for.
  Buffer(triptych::Device& device, std::int64_t count, const std::string& what)
      : reservation_(device.reserve(count * kFloatBytes, what)), array_({.shape = {count}}) {
    poison(array_.values());
  }

  [[nodiscard]] std::span<float> values() { return array_.values(); }
  [[nodiscard]] std::span<const float> values() const { return array_.values(); }

 private:
  triptych::Device::Reservation reservation_;
  Array array_;
};

// A Buffer of any element type, initialized to zero.
template <class T>
class Vector {
 public:
  Vector(triptych::Device& device, std::int64_t count, const std::string& what)
      : reservation_(device.reserve(count * static_cast<std::int64_t>(sizeof(T)), what)),
        values_(count) {}

  T& operator[](std::int64_t index) { return values_[index]; }
  const T& operator[](std::int64_t index) const { return values_[index]; }
  [[nodiscard]] std::span<const T> values() const { return values_; }

 private:
  triptych::Device::Reservation reservation_;
  std::vector<T> values_;
};

// Each thread copies the share that a static schedule gives it, which then stays in its own cache.
inline void copy_in_parallel(std::span<const float> source, std::span<float> target, int threads) {
#pragma omp parallel for simd num_threads(threads)
  for (std::size_t i = 0; i < source.size(); ++i) target[i] = source[i];
}

}  // namespace triptych::cpu
