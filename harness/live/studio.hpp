// Keeps a texture filled with the hologram of traps that move, and watches how good it is.
#pragma once

#include <future>
#include <optional>

#include "algorithms/hologram/problem/focus.hpp"
#include "harness/live/maker.hpp"

namespace triptych::live {

// The quality and the focal plane of a recent hologram.
struct Observation {
  hologram::Merit merit;
  Array focal_plane;
};

class Studio {
 public:
  Studio(hologram::Task task, gl::Device& screen, int device_index)
      : maker_(std::move(task), screen, device_index) {}

  HologramMaker& maker() { return maker_; }

  // Makes a hologram, unless the traps and the choice have been unchanged for long enough. Returns
  // whether there is anything new to show.
  bool advance(const hologram::Traps& traps, const Choice& choice);
  // Whether the observation is of the present hologram, and that is final.
  [[nodiscard]] bool is_at_rest() const {
    return frames_to_go_ == 0 && !stale_ && !observing_.valid();
  }

  [[nodiscard]] const gl::Texture& hologram() const { return maker_.hologram(); }
  // Null until the first is ready.
  [[nodiscard]] const Observation* observation() const {
    return observation_ ? &*observation_ : nullptr;
  }
  [[nodiscard]] std::vector<std::string> status() const;

 private:
  void make_hologram(const hologram::Traps& traps);
  void start_observing();
  bool collect_observation();

  HologramMaker maker_;
  Choice choice_;
  int frames_to_go_ = 0;
  std::vector<double> recent_ms_;

  bool stale_ = false;
  std::future<Observation> observing_;
  std::optional<Observation> observation_;
};

}  // namespace triptych::live
