#include "algorithms/raycast/problem/contract.hpp"

#include "algorithms/raycast/problem/check.hpp"
#include "algorithms/raycast/rays.hpp"

namespace triptych::raycast {
namespace {

std::vector<float> vectors_of(const ct::Scan& scan) {
  std::vector<float> values;
  for (const ct::View& view : scan.views) {
    for (const Vec3d& precise : {view.source, view.centre, view.u, view.v}) {
      const Vec3f vector = precise.as<float>();
      values.insert(values.end(), {vector.x, vector.y, vector.z});
    }
  }
  return values;
}

std::string why_unsupported(const Options& options) {
  if (options.sampling != Sampling::steps) return "a kernel file takes only `sampling=steps`";
  if (options.scan.views.front().beam != ct::Beam::cone)
    return "a kernel file takes only `beam=cone`";
  return "";
}

}  // namespace

KernelContract kernel_contract() {
  const Settings odd{
      {"size", "37x29x23"}, {"detector", "45x33"}, {"projections", "7"}, {"step", "0.3"}};
  return {
      .texture_inputs = {"volume"},
      .examples = {odd.with({{"voxel", "0.5x0.8x1.7"}, {"offset-u", "3.1"}, {"offset-v", "-4.3"}}),
                   odd.with({{"view", "far"}, {"projections", "8"}, {"size", "24"}}),
                   odd.with({{"sod", "5"}, {"sdd", "9"}, {"pixel", "0.7"}})},
      .tolerance = kFloatTolerance,
      .texture_tolerance = kTextureTolerance};
}

KernelSignature kernel_signature(const Options& options) {
  const Layout vectors{.shape = {std::ssize(options.scan.views), 4, 3}};
  const auto values = static_cast<double>(options.grid.size.count() + options.scan.ray_count());
  return {
      .arrays = {{.name = "volume", .shape = ct::layout_of(options.grid).shape, .is_halved = true},
                 {.name = "views", .shape = vectors.shape},
                 {.name = "projections",
                  .role = KernelArray::Role::output,
                  .shape = ct::layout_of(options.scan).shape,
                  .is_stack = true}},
      .demands = {{Resource::memory, kFloatBytes * values},
                  {Resource::trilinear, count_samples(options)}},
      .add_tables = [vectors, scan = options.scan](
                        Inputs& inputs) { inputs.add("views", vectors, vectors_of(scan)); },
      .why_unsupported = why_unsupported(options)};
}

}  // namespace triptych::raycast
