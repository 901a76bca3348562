// A monitor that shows the holograms of the traps that a program gives it. Use it on one thread.
#pragma once

#include <stop_token>

#include "harness/cases/input_files.hpp"
#include "harness/live/monitor.hpp"

namespace triptych::live {

struct ModulatorOptions {
  int monitor = 0;
  Settings settings;               // of the algorithm `hologram`, parsed
  SuppliedInputs inputs;           // which must outlive the modulator
  std::optional<Backend> backend;  // or else the fastest
  std::string variant = "tuned";
  int device = 0;
};

class Modulator final : public Interface {
 public:
  explicit Modulator(const ModulatorOptions& options);

  [[nodiscard]] const hologram::Task& task() const { return maker_.task(); }
  [[nodiscard]] bool stayed_on_device() const { return maker_.stayed_on_device(); }

  // Shows a hologram for each frame of the table, each at a refresh of the monitor. Returns
  // warnings.
  std::vector<std::string> show(const SuppliedInputs::mapped_type& traps,
                                const std::stop_token& stop);
  // The phases that are shown.
  void read(std::span<float> phases) const;

 private:
  std::unique_ptr<gl::GlfwLibrary> library_;
  hologram::Task task_;  // with the last traps
  gl::GlfwWindow window_;
  std::unique_ptr<gl::Device> screen_;
  HologramMaker maker_;
  HologramView view_;
  Choice choice_;
};

}  // namespace triptych::live
