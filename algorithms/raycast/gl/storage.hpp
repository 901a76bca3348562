// The volume in OpenGL's texture memory, in the forms that integrate.glsl samples.
#pragma once

#include <optional>
#include <span>

#include "algorithms/raycast/raycast.hpp"
#include "backends/gl/program.hpp"
#include "backends/gl/texture.hpp"

namespace triptych::raycast {

class GlStorage {
 public:
  enum class Form : std::uint8_t { volume, slice_pairs, mirrored_planes, opposed_planes };

  // The fastest form that suits the scan, and fits beside the upload and the views that it must
  // hold: one, or with opposed planes all of them.
  static Form fastest_form(const gl::Device& device, const Options& options);
  // What a shader needs defined to sample this form.
  static gl::Defines defines(Form form);

  GlStorage(gl::Device& device, const Extent& size, const Settings& knobs, Form form);

  void load(std::span<const float> volume, StageClock& clock);
  void bind() const;
  [[nodiscard]] std::string note() const;
  [[nodiscard]] Cost cost() const;

 private:
  // Texels that pair each voxel with its neighbour along z, its mirror image or its opposite.
  struct Pairs {
    gl::Texture texture;
    gl::ComputeProgram packer;
  };

  Form form_;
  gl::Texture volume_;
  std::optional<Pairs> pairs_;
};

}  // namespace triptych::raycast
