#include "backends/gl/device.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

#include "backends/error.hpp"
#include "backends/gl/check.hpp"
#include "backends/gl/context/video_memory.hpp"
#include "backends/gl/objects.hpp"
#include "backends/gl/probes/fragment_probe.hpp"
#include "backends/gl/timeline.hpp"
#include "backends/support/host_memory.hpp"

namespace triptych::gl {
namespace {

thread_local Device* current_device = nullptr;

std::int64_t integer(GLenum name) {
  GLint64 value = 0;
  glGetInteger64v(name, &value);
  return value;
}

Extent three_integers(GLenum name) {
  std::array<GLint, 3> sides{};
  for (int axis = 0; axis < 3; ++axis) glGetIntegeri_v(name, axis, &sides.at(axis));
  return {sides[0], sides[1], sides[2]};
}

std::string text(GLenum name) {
  return reinterpret_cast<const char*>(glGetString(name));
}

bool is_software(const std::string& renderer) {
  constexpr std::array kNames{"llvmpipe", "softpipe", "SwiftShader", "Basic Render"};
  return std::ranges::any_of(
      kNames, [&](const char* name) { return renderer.find(name) != std::string::npos; });
}

DeviceInfo describe(const Context& context, int index) {
  DeviceInfo info;
  info.backend = Backend::gl;
  info.index = index;
  info.name = text(GL_RENDERER);
  info.driver = fmt::format("OpenGL {}, through {}", text(GL_VERSION), context.platform());
  info.blocks = {three_integers(GL_MAX_COMPUTE_WORK_GROUP_SIZE),
                 integer(GL_MAX_COMPUTE_WORK_GROUP_INVOCATIONS)};
  info.software = is_software(info.name);
  if (info.software) {
    info.name += " on the CPU";
    info.memory_bytes = total_host_memory();
    return info;
  }
  info.memory_bytes = query_video_memory().value_or(VideoMemory{}).dedicated_bytes;
  // GLEW's own flag is set wherever the functions can be found, and Mesa finds them in any driver.
  if (glewGetExtension("GL_EXT_memory_object") == GL_TRUE) {
    std::array<GLubyte, GL_UUID_SIZE_EXT> uuid{};
    glGetUnsignedBytei_vEXT(GL_DEVICE_UUID_EXT, 0, uuid.data());
    info.uuid = format_uuid(uuid.data());
  }
  return info;
}

// Mesa's drivers accept a texture of 1 GiB, and a larger one only on a large card.
std::int64_t safe_texture_bytes(const DeviceInfo& info) {
  if (info.software) return 512 * kMebibyte;
  return (text(GL_VENDOR).starts_with("NVIDIA") ? 2048 : 1024) * kMebibyte;
}

Device::Limits query_limits(const DeviceInfo& info) {
  const std::int64_t side_2d = integer(GL_MAX_TEXTURE_SIZE);
  const std::int64_t side_3d = integer(GL_MAX_3D_TEXTURE_SIZE);
  // A multiprocessor makes 2^28 fetches in about a tenth of a second. Only NVIDIA reports the
  // multiprocessor count; any other GPU is assumed to be small.
  const std::int64_t multiprocessors = GLEW_NV_shader_thread_group ? integer(GL_SM_COUNT_NV) : 4;
  return {.work_group_count = three_integers(GL_MAX_COMPUTE_WORK_GROUP_COUNT),
          .texture_3d = {side_3d, side_3d, side_3d},
          .texture_layers = {side_2d, side_2d, integer(GL_MAX_ARRAY_TEXTURE_LAYERS)},
          .texture_bytes = safe_texture_bytes(info),
          .buffer_bytes = integer(GL_MAX_SHADER_STORAGE_BLOCK_SIZE),
          .uniform_bytes = integer(GL_MAX_UNIFORM_BLOCK_SIZE),
          .fetches_per_command = multiprocessors << 28};
}

void load_entry_points() {
  glewExperimental = GL_TRUE;
  const GLenum status = glewInit();
  // Under EGL, GLEW loads all of OpenGL and then complains that it has no GLX display.
  if (status != GLEW_OK && status != GLEW_ERROR_NO_GLX_DISPLAY) {
    throw unsupported(fmt::format("GLEW could not load OpenGL: {}",
                                  reinterpret_cast<const char*>(glewGetErrorString(status))));
  }
}

bool glfw_works() {
  try {
    return open_glfw_context() != nullptr;
  } catch (const Error&) {
    return false;
  }
}

// EGL needs no display, so it is preferred. If it finds no GPU, GLFW may still reach one through a
// display. GLFW is not tried if GPUs are hidden, since it might pick one of those.
bool choose_glfw() {
  const char* setting = std::getenv("TRIPTYCH_GL_CONTEXT");
  const std::string choice = setting != nullptr ? setting : "";
  if (choice == "egl" || choice == "glfw") return choice == "glfw";
  if (!choice.empty()) {
    throw bad_input(fmt::format("TRIPTYCH_GL_CONTEXT is '{}'; choose egl or glfw", choice));
  }
  return count_egl_gpus() == 0 && count_hidden_egl_gpus() == 0 && glfw_works();
}

bool uses_glfw() {
  static const bool chosen = choose_glfw();
  return chosen;
}

}  // namespace

int count_devices() {
  if (uses_glfw()) return 1;
  if (count_egl_devices() == 0 && count_hidden_egl_gpus() > 0) {
    throw unsupported("CUDA_VISIBLE_DEVICES leaves it no GPU");
  }
  if (count_egl_devices() == 0) {
    throw unsupported(
        "EGL finds no device and GLFW no display; install your GPU's EGL driver, or "
        "libegl-mesa0 and libgl1-mesa-dri for software OpenGL");
  }
  return count_egl_devices();
}

std::unique_ptr<Device> open_device(int index) {
  return open_device(uses_glfw() ? open_glfw_context() : open_egl_context(index), index);
}

std::unique_ptr<Device> open_device(std::unique_ptr<Context> context, int index) {
  load_entry_points();
  DeviceInfo info = describe(*context, index);
  const Device::Limits limits = query_limits(info);
  check("describe its device");
  return std::make_unique<Device>(std::move(context), std::move(info), limits);
}

Device::Device(std::unique_ptr<Context> context, DeviceInfo info, const Limits& limits)
    : triptych::Device(std::move(info)), context_(std::move(context)), limits_(limits) {
  current_device = this;
}

Device::~Device() {
  if (current_device == this) current_device = nullptr;
}

Device* Device::current() {
  return current_device;
}

void Device::synchronize() {
  glFinish();
  check_for_reset("finish its work");
  check("finish its work");
}

std::unique_ptr<Timeline> Device::make_timeline() {
  // llvmpipe's timer queries read 0 around compute shaders.
  std::unique_ptr<Timeline> queries = info().software ? nullptr : make_query_timeline();
  return queries != nullptr ? std::move(queries) : triptych::Device::make_timeline();
}

void Device::evict_caches() {
  // OpenGL does not tell the size of the cache; this is twice the largest in use.
  constexpr std::int64_t kBytes = 256 * kMebibyte;
  BufferName filler;
  glCreateBuffers(1, filler.receive());
  glNamedBufferStorage(filler.get(), kBytes, nullptr, 0);
  glClearNamedBufferData(filler.get(), GL_R32F, GL_RED, GL_FLOAT, nullptr);
  synchronize();
}

std::map<std::string, double> Device::measure_traits() {
  if (info().software) return {};
  return {{"fragment_slowdown", measure_fragment_slowdown(*this)}};
}

std::int64_t Device::free_memory() const {
  const std::optional<VideoMemory> memory = info().software ? std::nullopt : query_video_memory();
  if (!memory) return available_host_memory();
  return memory->usable_bytes(memory->free_shared_bytes > 0 ? available_host_memory() : 0);
}

}  // namespace triptych::gl
