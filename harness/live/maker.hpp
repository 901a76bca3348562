// Makes each hologram from the one before, into a texture.
#pragma once

#include "algorithms/hologram/problem/task.hpp"
#include "backends/gl/texture.hpp"
#include "harness/measure/device_pool.hpp"

namespace triptych::live {

// Fewer iterations than for a single hologram, since each starts from the one before.
inline Settings default_settings() {
  return {{"iterations", "5"}};
}

struct Choice {
  Backend backend = Backend::cpu;
  std::string variant = "tuned";
  bool iterates = true;       // GSW, or else SR
  bool through_host = false;  // even where the hologram could stay on the device

  bool operator==(const Choice&) const = default;
};

class HologramMaker {
 public:
  // `screen` is the OpenGL context that shows the hologram, and also the gl backend.
  HologramMaker(hologram::Task task, gl::Device& screen, int device_index);

  // The next backend that can run here.
  Backend backend_after(Backend backend);
  Backend fastest_backend();

  // Sets up a solver, unless the last one will do. Throws `unsupported`, and then changes nothing.
  void prepare(std::size_t traps, const Choice& choice);
  void make(const hologram::Traps& traps, const Choice& choice);

  [[nodiscard]] const hologram::Task& task() const { return task_; }
  // These are of the last hologram.
  [[nodiscard]] const gl::Texture& hologram() const { return hologram_; }
  [[nodiscard]] const hologram::Traps& traps() const { return traps_; }
  [[nodiscard]] bool stayed_on_device() const { return stayed_on_device_; }

 private:
  Device& device(Backend backend);

  hologram::Task task_;
  gl::Device& screen_;
  DevicePool devices_;
  gl::Texture hologram_;
  std::unique_ptr<hologram::Solver> solver_;
  Choice solvers_choice_;
  std::size_t capacity_ = 0;

  hologram::Traps traps_;
  hologram::Drives drives_;
  bool stayed_on_device_ = false;
};

}  // namespace triptych::live
