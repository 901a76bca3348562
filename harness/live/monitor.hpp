// A monitor that is a light modulator, and its window. Needs a gl::GlfwLibrary.
#pragma once

#include "algorithms/hologram/problem/task.hpp"
#include "backends/gl/context/context.hpp"
#include "backends/gl/context/glfw.hpp"
#include "harness/live/view.hpp"

namespace triptych::live {

// Throws `bad_input`, naming the monitors that there are.
Extent monitor_size(int monitor);

// As hologram::resolve(), for a modulator that fills the monitor unless it is given a size.
hologram::Task resolve_on_monitor(int monitor, Settings settings, const Inputs& files);

// Fills the monitor, and shares textures with `sharing` if that is not null.
gl::GlfwWindow open_modulator_window(int monitor, GLFWwindow* sharing);
// Shows the phases pixel for pixel. The window's context must be current.
void show_bare(const gl::Texture& phases, const HologramView& view, const gl::GlfwWindow& window);

// By glfwGetWindowSize or glfwGetFramebufferSize, which differ on a scaled display.
Extent size_by(void (*query)(GLFWwindow*, int*, int*), const gl::GlfwWindow& window);

class WindowContext final : public gl::Context {
 public:
  explicit WindowContext(const gl::GlfwWindow& window) { glfwMakeContextCurrent(window.get()); }
  [[nodiscard]] const char* platform() const override { return "GLFW"; }
};

}  // namespace triptych::live
