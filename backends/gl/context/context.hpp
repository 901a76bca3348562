// OpenGL 4.5 contexts that need no window: through EGL, or else through a hidden GLFW window.
#pragma once

#include <memory>

#include "backends/support/owner.hpp"

namespace triptych::gl {

// Current on the creating thread for as long as it lives.
class Context : public Interface {
 public:
  [[nodiscard]] virtual const char* platform() const = 0;
};

// Hardware comes first, in CUDA's order, so that an index means one GPU to both APIs. NVIDIA's
// GPUs that CUDA_VISIBLE_DEVICES leaves out are hidden.
int count_egl_devices();
int count_egl_gpus();
int count_hidden_egl_gpus();
std::unique_ptr<Context> open_egl_context(int index);

std::unique_ptr<Context> open_glfw_context();

}  // namespace triptych::gl
