#include "backends/gl/probes/fragment_probe.hpp"

#include "backends/gl/program.hpp"
#include "backends/support/probe.hpp"

namespace triptych::gl {

double measure_fragment_slowdown(Device& device) {
  constexpr int kSide = 1024;
  constexpr int kIterations = 4096;
  const std::string path = "backends/gl/probes/fragment_probe.glsl";

  const Texture target(device, Texture::Shape::layers, {kSide, kSide}, 1, "a probe");
  const FragmentProgram fragment(path, {"FRAGMENT"});
  const ComputeProgram compute(device, path, {16, 16});
  fragment.set("iterations", kIterations);
  compute.set("iterations", kIterations);

  const double fragment_ms = fastest_ms(device, [&] {
    fragment.draw(target, 0, 0, kSide);
    barrier();
  });
  target.bind_image(0);
  const double compute_ms = fastest_ms(device, [&] {
    compute.dispatch(target.extent());
    barrier();
  });
  return fragment_ms / compute_ms;
}

}  // namespace triptych::gl
