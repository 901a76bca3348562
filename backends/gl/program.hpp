// Shader programs, compiled from embedded files.
//
// A file has no #version line. It may #include "other/embedded/files" by their paths from the
// project's root, and a compute shader gets its work group size from ComputeProgram.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "backends/gl/device.hpp"
#include "backends/gl/objects.hpp"
#include "backends/gl/texture.hpp"
#include "backends/support/vec3.hpp"

namespace triptych::gl {

// Each entry is the text after #define, such as "ROWS 2".
using Defines = std::vector<std::string>;

class Program {
 public:
  void set(const char* uniform, int value) const;
  void set(const char* uniform, float value) const;
  void set(const char* uniform, Vec3f value) const;
  void set(const char* uniform, std::span<const Vec3f> values) const;

 protected:
  explicit Program(ProgramName name) : name_(std::move(name)) {}
  [[nodiscard]] GLuint name() const { return name_.get(); }
  // A driver may put off compiling until the first command that uses a program, when it knows
  // what is bound. So the first use starts with `empty_command`, which counts as set-up.
  void use(void (*empty_command)()) const;

 private:
  ProgramName name_;
  mutable bool was_used_ = false;
};

// When to flush a dispatch. A driver's watchdog times each submission, so long work is flushed at
// once. For a brief shader, a flush costs more than the shader itself.
enum class Submit : std::uint8_t { at_once, with_later_work };

class ComputeProgram : public Program {
 public:
  // Throws `unsupported` for a work group that the device cannot run.
  ComputeProgram(const Device& device, const std::string& path, const Extent& work_group,
                 const Defines& defines = {});

  // From a whole shader, with its own #version and work group. `name` stands for it in messages.
  static ComputeProgram from_text(const Device& device, const std::string& name,
                                  const std::string& text);

  // Enough work groups to cover `invocations`.
  void dispatch(const Extent& invocations, Submit submit = Submit::at_once) const;

 private:
  ComputeProgram(const Device& device, ProgramName name);

  Extent work_group_;
  Extent group_count_limit_;
};

// x and y are the lower left corner.
struct Viewport {
  int x = 0;
  int y = 0;
  int width = 0;
  int height = 0;
};

// A fragment shader that runs once for every texel of a layer.
class FragmentProgram : public Program {
 public:
  enum class Blend : std::uint8_t { replace, add };

  explicit FragmentProgram(const std::string& path, const Defines& defines = {});

  void draw(const Texture& target, int layer, int first_row, int rows,
            Blend blend = Blend::replace) const;
  // For every pixel of a rectangle of the framebuffer that is bound.
  void draw(const Viewport& viewport) const;

 private:
  FramebufferName framebuffer_;
  VertexArrayName no_vertices_;
};

// Makes what shaders have written visible to everything after.
void barrier();

}  // namespace triptych::gl
