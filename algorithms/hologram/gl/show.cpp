// Puts any backend's hologram into an OpenGL texture.
#include "algorithms/hologram/hologram.hpp"
#include "backends/gl/texture.hpp"

namespace triptych::hologram {

bool Solver::show(gl::Texture& screen) {
  require_hologram();
  require_pixels(screen.extent().count(), "the texture");
  if (copy_on_device(screen)) return true;
  show_through_host(screen);
  return false;
}

void Solver::show_through_host(gl::Texture& screen) {
  require_hologram();
  require_pixels(screen.extent().count(), "the texture");
  phases_in_transit_.resize(screen.extent().count());
  download_phases(phases_in_transit_);
  screen.upload(phases_in_transit_);
}

}  // namespace triptych::hologram
