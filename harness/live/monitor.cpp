#include "harness/live/monitor.hpp"

#include <fmt/core.h>

#include "backends/support/text.hpp"

namespace triptych::live {
namespace {

GLFWmonitor* find_monitor(int index) {
  int count = 0;
  GLFWmonitor* const* monitors = glfwGetMonitors(&count);
  if (index >= 0 && index < count) return monitors[index];
  std::vector<std::string> listed;
  for (int each = 0; each < count; ++each) {
    const Extent size = monitor_size(each);
    listed.push_back(
        fmt::format("{} is {}, {}x{}", each, glfwGetMonitorName(monitors[each]), size.x, size.y));
  }
  throw bad_input(fmt::format("there is no monitor {}; {}", index,
                              listed.empty() ? "none is connected" : join(listed, "; ")));
}

const GLFWvidmode& video_mode(int monitor) {
  const GLFWvidmode* mode = glfwGetVideoMode(find_monitor(monitor));
  if (mode == nullptr) throw gl::last_glfw_error("tell a monitor's size");
  return *mode;
}

}  // namespace

Extent monitor_size(int monitor) {
  const GLFWvidmode& mode = video_mode(monitor);
  return {mode.width, mode.height};
}

hologram::Task resolve_on_monitor(int monitor, Settings settings, const Inputs& files) {
  const Extent screen = monitor_size(monitor);
  if (!settings.has("slm") && files.arrays.empty())
    settings.set("slm", fmt::format("{}x{}", screen.x, screen.y));
  hologram::Task task = hologram::resolve(settings, files);
  if (task.optics.slm.fits_in(screen)) return task;
  throw bad_input(fmt::format("monitor {} has {}x{} pixels, too few for a modulator of {}", monitor,
                              screen.x, screen.y, task.settings.text("slm")));
}

gl::GlfwWindow open_modulator_window(int monitor, GLFWwindow* sharing) {
  glfwWindowHint(GLFW_AUTO_ICONIFY, GLFW_FALSE);
  glfwWindowHint(GLFW_CENTER_CURSOR, GLFW_FALSE);
  // GLFW would otherwise switch the monitor to its highest rate.
  glfwWindowHint(GLFW_REFRESH_RATE, video_mode(monitor).refreshRate);
  gl::GlfwWindow window = gl::open_glfw_window(monitor_size(monitor), "Triptych's modulator",
                                               find_monitor(monitor), sharing);
  glfwSetInputMode(window.get(), GLFW_CURSOR, GLFW_CURSOR_HIDDEN);
  return window;
}

void show_bare(const gl::Texture& phases, const HologramView& view, const gl::GlfwWindow& window) {
  const Extent screen = size_by(glfwGetFramebufferSize, window);
  if (!phases.extent().fits_in(screen)) {
    throw unsupported(
        fmt::format("the modulator's window got only {}x{} pixels", screen.x, screen.y));
  }
  glBindFramebuffer(GL_FRAMEBUFFER, 0);
  view.draw_bare(phases, screen);
  glfwSwapBuffers(window.get());
  glFinish();  // The next hologram overwrites the texture.
}

Extent size_by(void (*query)(GLFWwindow*, int*, int*), const gl::GlfwWindow& window) {
  int width = 0;
  int height = 0;
  query(window.get(), &width, &height);
  return {std::max(width, 1), std::max(height, 1)};
}

}  // namespace triptych::live
