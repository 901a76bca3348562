#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <limits>
#include <string_view>
#include <vector>

#include "backends/device.hpp"
#include "backends/error.hpp"
#include "backends/gl/context/context.hpp"
#include "backends/gl/context/visible_gpus.hpp"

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

bool has_extension(EGLDeviceEXT device, std::string_view name) {
  const auto query_string = load<PFNEGLQUERYDEVICESTRINGEXTPROC>("eglQueryDeviceStringEXT");
  const char* listed = query_string(device, EGL_EXTENSIONS);
  return listed != nullptr && std::string_view(listed).find(name) != std::string_view::npos;
}

// All zeros if the driver does not tell.
std::string uuid_of(EGLDeviceEXT device) {
  const auto query_binary = load<PFNEGLQUERYDEVICEBINARYEXTPROC>("eglQueryDeviceBinaryEXT");
  std::array<char, 16> uuid{};
  EGLint size = 0;
  if (query_binary != nullptr) {
    query_binary(device, EGL_DEVICE_UUID_EXT, uuid.size(), uuid.data(), &size);
  }
  return format_uuid(uuid.data());
}

// CUDA's devices rank by their CUDA number, then comes other hardware, then software. A hidden
// device has no rank.
std::optional<EGLAttrib> rank_of(EGLDeviceEXT device) {
  if (has_extension(device, "EGL_MESA_device_software")) return kSoftwareRank;
  if (!has_extension(device, "EGL_NV_device_cuda")) return kSoftwareRank - 1;

  if (const auto visible = visible_nvidia_gpus()) {
    const auto found = std::ranges::find(*visible, uuid_of(device));
    if (found == visible->end()) return std::nullopt;
    return found - visible->begin();
  }
  const auto query_attribute = load<PFNEGLQUERYDEVICEATTRIBEXTPROC>("eglQueryDeviceAttribEXT");
  EGLAttrib cuda_index = 0;
  const bool has_cuda = query_attribute(device, EGL_CUDA_DEVICE_NV, &cuda_index) == EGL_TRUE;
  return has_cuda ? cuda_index : kSoftwareRank - 1;
}

struct DisplayList {
  std::vector<Display> displays;
  int hidden = 0;
};

DisplayList find_displays() {
  const auto query_devices = load<PFNEGLQUERYDEVICESEXTPROC>("eglQueryDevicesEXT");
  std::array<EGLDeviceEXT, 64> devices{};
  EGLint count = 0;
  if (query_devices == nullptr) return {};
  if (query_devices(devices.size(), devices.data(), &count) != EGL_TRUE) return {};

  DisplayList found;
  for (EGLDeviceEXT device : std::span(devices).first(count)) {
    const std::optional<EGLAttrib> rank = rank_of(device);
    if (!rank) {
      ++found.hidden;
      continue;
    }
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, device, nullptr);
    if (eglInitialize(display, nullptr, nullptr) == EGL_TRUE) {
      found.displays.push_back({display, *rank});
    }
  }
  std::ranges::stable_sort(found.displays, {}, &Display::rank);
  return found;
}

// EGL keeps one display per device for the whole process, so these are never terminated.
const DisplayList& display_list() {
  static const DisplayList found = find_displays();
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
  static EGLContext try_to_create(EGLDisplay display, EGLint on_reset) {
    // clang-format off
    const std::array<EGLint, 9> attributes{
        EGL_CONTEXT_MAJOR_VERSION, 4,
        EGL_CONTEXT_MINOR_VERSION, 5,
        EGL_CONTEXT_OPENGL_PROFILE_MASK, EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
        EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY, on_reset,
        EGL_NONE};
    // clang-format on
    return eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes.data());
  }

  // After a GPU reset, AMD's driver aborts a process that has not requested reset notification. A
  // driver without that feature refuses the request, hence the second attempt.
  static EGLContext create(EGLDisplay display) {
    if (eglBindAPI(EGL_OPENGL_API) != EGL_TRUE) throw unsupported("this EGL has no desktop OpenGL");
    EGLContext context = try_to_create(display, EGL_LOSE_CONTEXT_ON_RESET);
    if (context == EGL_NO_CONTEXT) context = try_to_create(display, EGL_NO_RESET_NOTIFICATION);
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
  return static_cast<int>(display_list().displays.size());
}

int count_egl_gpus() {
  const auto in_software =
      std::ranges::count(display_list().displays, kSoftwareRank, &Display::rank);
  return count_egl_devices() - static_cast<int>(in_software);
}

int count_hidden_egl_gpus() {
  return display_list().hidden;
}

std::unique_ptr<Context> open_egl_context(int index) {
  return std::make_unique<EglContext>(display_list().displays.at(index).handle);
}

}  // namespace triptych::gl
