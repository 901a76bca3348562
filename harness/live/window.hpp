// The live window, and a second that fills the modulator's monitor. Needs a gl::GlfwLibrary.
#pragma once

#include "harness/live/scene.hpp"
#include "harness/live/studio.hpp"

namespace triptych::live {

struct WindowOptions {
  hologram::Task task;
  std::optional<Backend> backend;  // or else the fastest
  Choice choice;
  int device = 0;
  std::optional<int> slm_monitor;
  std::function<void(const std::string&)> warn;  // reports a choice that could not be applied
};

// Runs until the window is closed or the program is interrupted.
void run_window(const WindowOptions& options, Scene& scene);

}  // namespace triptych::live
