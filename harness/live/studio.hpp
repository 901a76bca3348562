// Keeps a texture filled with the hologram of traps that move, and watches how good it is.
#pragma once

#include <future>
#include <optional>

#include "algorithms/hologram/problem/focus.hpp"
#include "algorithms/hologram/problem/task.hpp"
#include "backends/gl/texture.hpp"
#include "harness/measure/device_pool.hpp"

namespace triptych::live {

struct Choice {
  Backend backend = Backend::cpu;
  std::string variant = "tuned";
  bool iterates = true;       // GSW, or else SR
  bool through_host = false;  // even where the hologram could stay on the device

  bool operator==(const Choice&) const = default;
};

// The quality and the focal plane of a recent hologram.
struct Observation {
  hologram::Merit merit;
  Array focal_plane;
};

class Studio {
 public:
  // `screen` is the OpenGL context that shows the hologram, and also the gl backend.
  Studio(hologram::Task task, gl::Device& screen, int device_index);

  // The next backend that can run here.
  Backend backend_after(Backend backend);

  // Makes a hologram, unless the traps and the choice have been unchanged for long enough. Returns
  // whether there is anything new to show.
  bool advance(const hologram::Traps& traps, const Choice& choice);
  // Whether the observation is of the present hologram, and that is final.
  [[nodiscard]] bool is_at_rest() const {
    return frames_to_go_ == 0 && !stale_ && !observing_.valid();
  }

  [[nodiscard]] const gl::Texture& hologram() const { return hologram_; }
  // Null until the first is ready.
  [[nodiscard]] const Observation* observation() const {
    return observation_ ? &*observation_ : nullptr;
  }
  [[nodiscard]] std::vector<std::string> status() const;

 private:
  // Throws `unsupported`, with the reason.
  Device& device(Backend backend);
  void make_hologram(const hologram::Traps& traps);
  void start_observing();
  bool collect_observation();

  hologram::Task task_;
  gl::Device& screen_;
  DevicePool devices_;
  gl::Texture hologram_;
  std::unique_ptr<hologram::Solver> solver_;
  std::int64_t capacity_ = 0;

  Choice choice_;
  hologram::Traps traps_;
  hologram::Drives drives_;
  int frames_to_go_ = 0;
  std::vector<double> recent_ms_;
  bool stayed_on_device_ = false;

  bool stale_ = false;
  std::future<Observation> observing_;
  std::optional<Observation> observation_;
};

}  // namespace triptych::live
