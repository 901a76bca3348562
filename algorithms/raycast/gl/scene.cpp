#include "algorithms/raycast/gl/scene.hpp"

#include <algorithm>
#include <cmath>

namespace triptych::raycast {

std::int64_t rows_per_command(const gl::Device& device, const Options& options) {
  const auto samples =
      std::min<std::int64_t>(std::llround(max_samples_per_ray(options)), kSamplesPerPass);
  const std::int64_t fetches_per_row = samples * options.scan.detector.x;
  return std::max<std::int64_t>(1, device.limits().fetches_per_command / fetches_per_row);
}

void set_scene(const gl::Program& program, const Scene<float>& scene) {
  program.set("half_size", scene.half_size);
  program.set("voxel_mm", scene.voxel_mm);
  program.set("step_mm", scene.step_mm);
  program.set("dominance_margin", static_cast<float>(kDominanceMargin));
  program.set("columns", scene.columns);
  program.set("rows", scene.rows);
}

}  // namespace triptych::raycast
