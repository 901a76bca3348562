// Back-projection under OpenGL, by compute shaders or by drawing.
#pragma once

#include "algorithms/backproject/runs.hpp"
#include "algorithms/common/settings.hpp"
#include "backends/gl/program.hpp"

namespace triptych::backproject {

// Both classes keep references to the images and the volume, and add() back-projects the first
// views.size() images. Images of two channels are mirrored or opposed, as the setup says and
// cuda/images.cuh describes.
class ComputeBackProjector {
 public:
  ComputeBackProjector(const gl::Device& device, const Setup& setup, const Settings& knobs,
                       const gl::Texture& images, const gl::Texture& volume);

  void add(std::span<const ViewMatrix> views, Clamp clamp) const;

 private:
  Setup setup_;
  const gl::Texture& images_;
  const gl::Texture& volume_;
  bool follows_rays_;
  std::int64_t slices_;  // halved for mirrored images
  std::int64_t run_;     // the slices of one invocation
  std::int64_t slices_per_command_;
  gl::ComputeProgram program_;
};

// One draw for each view and slice. It cannot clamp.
class FragmentBackProjector {
 public:
  FragmentBackProjector(const gl::Device& device, const Setup& setup, const Settings& knobs,
                        const gl::Texture& images, const gl::Texture& volume);

  void add(std::span<const ViewMatrix> views, Clamp clamp) const;

 private:
  Setup setup_;
  const gl::Texture& images_;
  const gl::Texture& volume_;
  gl::FragmentProgram program_;
};

}  // namespace triptych::backproject
