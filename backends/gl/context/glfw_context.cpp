#include "backends/gl/context/context.hpp"
#include "backends/gl/context/glfw.hpp"

namespace triptych::gl {
namespace {

class GlfwContext final : public Context {
 public:
  GlfwContext() {
    glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
    window_ = open_glfw_window({1, 1}, "Triptych");
    glfwMakeContextCurrent(window_.get());
  }

  [[nodiscard]] const char* platform() const override { return "GLFW"; }

 private:
  GlfwLibrary library_;
  GlfwWindow window_;
};

}  // namespace

std::unique_ptr<Context> open_glfw_context() {
  return std::make_unique<GlfwContext>();
}

}  // namespace triptych::gl
