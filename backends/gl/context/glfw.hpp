// GLFW, and windows with an OpenGL 4.5 context. Errors are `unsupported`, with GLFW's reason.
#pragma once

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

#include <mutex>
#include <string>

#include "backends/error.hpp"
#include "backends/extent.hpp"
#include "backends/support/owner.hpp"

namespace triptych::gl {

inline Error last_glfw_error(const std::string& action) {
  const char* reason = nullptr;
  glfwGetError(&reason);
  return unsupported("GLFW could not " + action + ": " +
                     (reason != nullptr ? reason : "no reason"));
}

// Only one may exist at a time, and it must outlive every window.
class GlfwLibrary final : public Interface {
 public:
  GlfwLibrary() {
    if (!claim_.owns_lock()) throw unsupported("this process has a window open already");
    if (glfwInit() != GLFW_TRUE) throw last_glfw_error("start");
  }
  ~GlfwLibrary() override { glfwTerminate(); }

 private:
  static std::mutex& in_use() {
    static std::mutex mutex;
    return mutex;
  }

  std::unique_lock<std::mutex> claim_{in_use(), std::try_to_lock};
};

using GlfwWindow = Owner<GLFWwindow*, glfwDestroyWindow>;

// The window is full screen on `monitor`, if given, and shares textures with `sharing`.
inline GlfwWindow open_glfw_window(const Extent& size, const char* title,
                                   GLFWmonitor* monitor = nullptr, GLFWwindow* sharing = nullptr) {
  glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 4);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 5);
  glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
  glfwWindowHint(GLFW_CONTEXT_ROBUSTNESS, GLFW_LOSE_CONTEXT_ON_RESET);
  GlfwWindow window(glfwCreateWindow(static_cast<int>(size.x), static_cast<int>(size.y), title,
                                     monitor, sharing));
  if (window.get() == nullptr) throw last_glfw_error("create an OpenGL 4.5 context");
  return window;
}

}  // namespace triptych::gl
