#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <limits>
#include <string_view>
#include <vector>

#include "backends/error.hpp"
#include "backends/gl/context.hpp"

namespace triptych::gl {
namespace {

constexpr EGLAttrib kSoftwareRank = std::numeric_limits<EGLAttrib>::max();

struct Display {
  EGLDisplay handle;
  EGLAttrib rank;
};

template <class Function>
Function load(const char* name) {
  return reinterpret_cast<Function>(eglGetProcAddress(name));
}

// CUDA's devices rank by their CUDA number, then comes other hardware, then software.
EGLAttrib rank_of(EGLDeviceEXT device) {
  const auto query_string = load<PFNEGLQUERYDEVICESTRINGEXTPROC>("eglQueryDeviceStringEXT");
  const auto query_attribute = load<PFNEGLQUERYDEVICEATTRIBEXTPROC>("eglQueryDeviceAttribEXT");
  const char* listed = query_string(device, EGL_EXTENSIONS);
  const std::string_view extensions = listed != nullptr ? listed : "";
  if (extensions.find("EGL_MESA_device_software") != std::string_view::npos) return kSoftwareRank;

  EGLAttrib cuda_index = 0;
  const bool has_cuda = extensions.find("EGL_NV_device_cuda") != std::string_view::npos &&
                        query_attribute(device, EGL_CUDA_DEVICE_NV, &cuda_index) == EGL_TRUE;
  return has_cuda ? cuda_index : kSoftwareRank - 1;
}

std::vector<Display> find_displays() {
  const auto query_devices = load<PFNEGLQUERYDEVICESEXTPROC>("eglQueryDevicesEXT");
  std::array<EGLDeviceEXT, 64> devices{};
  EGLint count = 0;
  if (query_devices == nullptr) return {};
  if (query_devices(devices.size(), devices.data(), &count) != EGL_TRUE) return {};

  std::vector<Display> displays;
  for (EGLint i = 0; i < count; ++i) {
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, devices.at(i), nullptr);
    if (eglInitialize(display, nullptr, nullptr) == EGL_TRUE) {
      displays.push_back({display, rank_of(devices.at(i))});
    }
  }
  std::ranges::stable_sort(displays, {}, &Display::rank);
  return displays;
}

// EGL keeps one display per device for the whole process, so these are never terminated.
const std::vector<Display>& displays() {
  static const std::vector<Display> found = find_displays();
  return found;
}

class EglContext final : public Context {
 public:
  explicit EglContext(EGLDisplay display) : display_(display), context_(create(display)) {
    if (eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, context_) != EGL_TRUE) {
      const EGLint code = eglGetError();
      eglDestroyContext(display_, context_);
      throw unsupported(fmt::format("EGL cannot work without a surface (error {:#x})", code));
    }
  }

  ~EglContext() override {
    if (eglGetCurrentContext() == context_) {
      eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    }
    eglDestroyContext(display_, context_);
  }

  [[nodiscard]] const char* platform() const override { return "EGL"; }

 private:
  static EGLContext create(EGLDisplay display) {
    // clang-format off
    constexpr std::array<EGLint, 7> kAttributes{
        EGL_CONTEXT_MAJOR_VERSION, 4,
        EGL_CONTEXT_MINOR_VERSION, 5,
        EGL_CONTEXT_OPENGL_PROFILE_MASK, EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
        EGL_NONE};
    // clang-format on
    if (eglBindAPI(EGL_OPENGL_API) != EGL_TRUE) throw unsupported("this EGL has no desktop OpenGL");
    EGLContext context =
        eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, kAttributes.data());
    if (context == EGL_NO_CONTEXT) {
      throw unsupported(
          fmt::format("the driver offers no OpenGL 4.5 (EGL error {:#x})", eglGetError()));
    }
    return context;
  }

  EGLDisplay display_;
  EGLContext context_;
};

}  // namespace

int count_egl_devices() {
  return static_cast<int>(displays().size());
}

int count_egl_gpus() {
  const auto in_software = std::ranges::count(displays(), kSoftwareRank, &Display::rank);
  return count_egl_devices() - static_cast<int>(in_software);
}

std::unique_ptr<Context> open_egl_context(int index) {
  return std::make_unique<EglContext>(displays().at(index).handle);
}

}  // namespace triptych::gl
