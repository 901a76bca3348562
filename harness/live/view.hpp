// Draws into the bound framebuffer, on or off screen. Each view belongs to the context that it was
// made in.
#pragma once

#include "backends/gl/buffer.hpp"
#include "backends/gl/program.hpp"
#include "harness/live/canvas.hpp"
#include "harness/live/scene.hpp"
#include "harness/live/studio.hpp"

namespace triptych::live {

class HologramView {
 public:
  HologramView(gl::Device& device, const hologram::LookUpTable& lut);

  void draw(const gl::Texture& phases, const gl::Viewport& viewport) const;
  // Pixel for pixel, in the middle of an otherwise black screen that is at least as large.
  void draw_bare(const gl::Texture& phases, const Extent& screen) const;

 private:
  gl::FragmentProgram program_;
  gl::Buffer<float> levels_;
};

// The focal plane with the traps in it, the hologram beside it, and lettering under both.
class Dashboard {
 public:
  static constexpr int kSide = hologram::kFocalPlaneSide;
  static constexpr Extent kSize{2 * kSide, kSide + 4 * Canvas::kLineHeight + 8};

  Dashboard(gl::Device& device, const hologram::Task& task);

  // On a screen of another size, it keeps its shape in the upper left corner.
  void draw(const Scene& scene, const Studio& studio, const Extent& screen);
  // The position in the focal plane under a pixel, which counts from the upper left corner.
  [[nodiscard]] Point place_at(Point pixel, const Extent& screen) const;

 private:
  void mark_traps(const Scene& scene, Canvas& canvas) const;

  hologram::Optics optics_;
  HologramView hologram_;
  gl::FragmentProgram program_;
  gl::Texture planes_;
};

}  // namespace triptych::live
