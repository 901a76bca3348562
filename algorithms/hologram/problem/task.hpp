// What the user's flags and files ask for.
#pragma once

#include "algorithms/hologram/hologram.hpp"
#include "algorithms/hologram/problem/look_up_table.hpp"

namespace triptych::hologram {

std::int64_t max_traps_of(const std::vector<Traps>& frames);

struct Task {
  Settings settings;  // those that apply, with their defaults
  Optics optics;
  double lit_share = 1;  // of the optics
  std::vector<Traps> frames;
  Recipe recipe;
  std::uint64_t seed = 1;
  bool warm = false;  // Each frame starts from the previous frame's drives.
  LookUpTable lut;
  std::vector<std::string> warnings;

  [[nodiscard]] std::int64_t max_traps() const { return max_traps_of(frames); }
  // The drives that a frame starts from, given the previous frame's final drives.
  [[nodiscard]] Drives start_of(std::size_t frame, std::span<const Phasor> last) const;
};

std::vector<Parameter> parameters();
InputSpec traps_input();
std::vector<InputSpec> inputs();

// Throws `bad_input`.
Task resolve(const Settings& given, const Inputs& files);

// The frames of the table `traps`. Throws `bad_input`.
std::vector<Traps> frames_in_file(const Task& task, const Inputs& files);
// The warnings of the first frame that has any.
std::vector<std::string> warnings_about_frames(const Task& task);

}  // namespace triptych::hologram
