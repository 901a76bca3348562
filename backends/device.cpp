#include "backends/device.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "backends/error.hpp"
#include "backends/support/stopwatch.hpp"

namespace triptych {
namespace {

class WallTimeline final : public Timeline {
 public:
  explicit WallTimeline(Device& device) : device_(device) {}

  int mark() override {
    device_.synchronize();
    stamps_ms_.push_back(stopwatch_.ms());
    return static_cast<int>(stamps_ms_.size()) - 1;
  }

  double elapsed_ms(int from, int to) override { return stamps_ms_.at(to) - stamps_ms_.at(from); }

 private:
  Device& device_;
  Stopwatch stopwatch_;
  std::vector<double> stamps_ms_;
};

}  // namespace

std::string to_string(Backend backend) {
  if (backend == Backend::cpu) return "cpu";
  return backend == Backend::cuda ? "cuda" : "gl";
}

Backend parse_backend(const std::string& name) {
  for (const Backend backend : kBackends) {
    if (to_string(backend) == name) return backend;
  }
  throw bad_input(fmt::format("there is no backend '{}'; choose from cpu, cuda, gl", name));
}

std::string format_uuid(const void* bytes) {
  const std::span digits(static_cast<const unsigned char*>(bytes), 16);
  return fmt::format("{:02x}", fmt::join(digits, ""));
}

class Device::Share final : public Interface {
 public:
  Share(Device& device, std::int64_t bytes) : device_(device), bytes_(bytes) {
    device_.reserved_bytes_ += bytes_;
    device_.peak_bytes_ = std::max(device_.peak_bytes_, device_.reserved_bytes_);
  }
  ~Share() override { device_.reserved_bytes_ -= bytes_; }

 private:
  Device& device_;
  std::int64_t bytes_;
};

Device::Reservation Device::reserve(std::int64_t bytes, const std::string& what) {
  if (bytes > limit_bytes_ - reserved_bytes_) {
    throw unsupported(fmt::format(
        "{} needs {}, and only {} of the `memory-limit` of {} is left", what, format_bytes(bytes),
        format_bytes(limit_bytes_ - reserved_bytes_), format_bytes(limit_bytes_)));
  }
  if (const std::int64_t free = free_memory(); bytes > free) {
    throw unsupported(fmt::format("{} needs {}, and {} has only {} free", what, format_bytes(bytes),
                                  info_.name, format_bytes(free)));
  }
  return std::make_unique<Share>(*this, bytes);
}

std::int64_t Device::memory_left() const {
  constexpr std::int64_t kDriverMargin = 256 * kMebibyte;
  const std::int64_t free = free_memory();
  const std::int64_t margin = info_.backend == Backend::cpu ? 0 : std::min(kDriverMargin, free / 8);
  return std::min(limit_bytes_ - reserved_bytes_, free - margin);
}

void Device::limit_memory(std::int64_t bytes) {
  limit_bytes_ = bytes > 0 ? bytes : kNoLimit;
  peak_bytes_ = reserved_bytes_;
}

void Device::set_up_late(const std::function<void()>& work) {
  synchronize();
  const Stopwatch stopwatch;
  work();
  synchronize();
  late_setup_ms_ += stopwatch.ms();
}

std::unique_ptr<Timeline> Device::make_timeline() {
  return std::make_unique<WallTimeline>(*this);
}

}  // namespace triptych
