// One OpenGL 4.5 context, on a GPU or in software. A thread has one open at a time.
#pragma once

#include <optional>

#include "backends/device.hpp"
#include "backends/gl/context/context.hpp"
#include "backends/gl/staging.hpp"

namespace triptych::gl {

class Device final : public triptych::Device {
 public:
  static constexpr Backend kBackend = Backend::gl;

  // llvmpipe silently ends an invocation's loops after 65,535 iterations in all.
  static constexpr int kIterationsPerInvocation = 32768;
  // The shared memory per work group that every driver guarantees.
  static constexpr std::int64_t kSharedBytes = 32768;

  struct Limits {
    Extent work_group_count;
    Extent texture_3d;
    Extent texture_layers;
    std::int64_t texture_bytes = 0;  // a size known to work; drivers report no limit
    std::int64_t buffer_bytes = 0;   // per shader storage block
    std::int64_t uniform_bytes = 0;  // per uniform block
    // How many texture fetches one dispatch or draw may make. Drivers reset a GPU that is busy
    // with a single command for a few seconds.
    std::int64_t fetches_per_command = 0;
  };

  Device(std::unique_ptr<Context> context, DeviceInfo info, const Limits& limits);
  ~Device() override;

  // The device that this thread opened last, or null if it has been closed.
  static Device* current();

  [[nodiscard]] const Limits& limits() const { return limits_; }
  Staging& staging() { return staging_ ? *staging_ : staging_.emplace(); }

  void synchronize() override;
  std::unique_ptr<Timeline> make_timeline() override;
  void evict_caches() override;
  void pin(const Array& /*array*/) override { staging(); }
  Amounts measure_ceilings() override;
  std::map<std::string, double> measure_traits() override;

 private:
  [[nodiscard]] std::int64_t free_memory() const override;

  std::unique_ptr<Context> context_;
  Limits limits_;
  std::optional<Staging> staging_;
};

int count_devices();
std::unique_ptr<Device> open_device(int index);
// Uses a context that is already current, such as a window's.
std::unique_ptr<Device> open_device(std::unique_ptr<Context> context, int index);

}  // namespace triptych::gl
