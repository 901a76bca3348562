#include "backends/gl/fragment_probe.hpp"

#include <algorithm>
#include <functional>
#include <limits>

#include "backends/gl/program.hpp"

namespace triptych::gl {
namespace {

double fastest_ms(Device& device, const std::function<void()>& work) {
  const auto timeline = device.make_timeline();
  double fastest = std::numeric_limits<double>::infinity();
  for (int repeat = 0; repeat < 4; ++repeat) {
    const int start = timeline->mark();
    work();
    barrier();
    fastest = std::min(fastest, timeline->elapsed_ms(start, timeline->mark()));
  }
  return fastest;
}

}  // namespace

double measure_fragment_slowdown(Device& device) {
  constexpr int kSide = 1024;
  constexpr int kIterations = 4096;
  const std::string path = "backends/gl/fragment_probe.glsl";

  const Texture target(device, Texture::Shape::layers, {kSide, kSide}, 1, "a probe");
  const FragmentProgram fragment(path, {"FRAGMENT"});
  const ComputeProgram compute(device, path, {16, 16});
  fragment.set("iterations", kIterations);
  compute.set("iterations", kIterations);

  const double fragment_ms = fastest_ms(device, [&] { fragment.draw(target, 0, 0, kSide); });
  target.bind_image(0);
  return fragment_ms / fastest_ms(device, [&] { compute.dispatch(target.extent()); });
}

}  // namespace triptych::gl
