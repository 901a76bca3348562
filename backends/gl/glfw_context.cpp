#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

#include <string>

#include "backends/error.hpp"
#include "backends/gl/context.hpp"

namespace triptych::gl {
namespace {

Error last_error(const std::string& action) {
  const char* reason = nullptr;
  glfwGetError(&reason);
  return unsupported("GLFW could not " + action + ": " +
                     (reason != nullptr ? reason : "no reason"));
}

class Library final : public Interface {
 public:
  Library() {
    if (glfwInit() != GLFW_TRUE) throw last_error("start");
  }
  ~Library() override { glfwTerminate(); }
};

class GlfwContext final : public Context {
 public:
  GlfwContext() {
    glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 4);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 5);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    window_ = Window(glfwCreateWindow(1, 1, "Triptych", nullptr, nullptr));
    if (window_.get() == nullptr) throw last_error("create an OpenGL 4.5 context");
    glfwMakeContextCurrent(window_.get());
  }

  [[nodiscard]] const char* platform() const override { return "GLFW"; }

 private:
  using Window = Owner<GLFWwindow*, glfwDestroyWindow>;
  Library library_;
  Window window_;
};

}  // namespace

std::unique_ptr<Context> open_glfw_context() {
  return std::make_unique<GlfwContext>();
}

}  // namespace triptych::gl
