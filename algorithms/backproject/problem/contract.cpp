#include "algorithms/backproject/problem/contract.hpp"

namespace triptych::backproject {
namespace {

// Row by row.
std::vector<float> entries_of(std::span<const ViewMatrix> matrices) {
  std::vector<float> entries;
  for (const ViewMatrix& matrix : matrices) {
    for (int row = 0; row < 3; ++row) {
      entries.insert(entries.end(),
                     {matrix.per_x[row], matrix.per_y[row], matrix.per_z[row], matrix.origin[row]});
    }
  }
  return entries;
}

}  // namespace

// The first example is tilted, and in the second the source passes through the volume.
KernelContract kernel_contract() {
  const Settings odd{{"size", "21x17x19"}, {"detector", "29x23"}, {"projections", "7"}};
  return {
      .texture_inputs = {"views"},
      .examples = {odd.with({{"voxel", "0.5x0.8x1.7"},
                             {"offset-u", "1.1"},
                             {"offset-v", "-4.3"},
                             {"tilt", "20"}}),
                   odd.with(
                       {{"sod", "3.1"}, {"sdd", "25"}, {"pixel", "0.9"}, {"projections", "35"}}),
                   odd.with({{"size", "1"}, {"detector", "3x2"}, {"projections", "1"}})},
      .tolerance = kFloatTolerance,
      .texture_tolerance = kTextureTolerance};
}

KernelSignature kernel_signature(const Task& task) {
  const Layout views = task.views_layout();
  const Layout matrices{.shape = {views.item_count(), 3, 4}};
  const auto voxels = static_cast<double>(task.grid.size.count());
  return {
      .arrays = {{.name = "views", .shape = views.shape, .is_stack = true, .is_halved = true},
                 {.name = "matrices", .shape = matrices.shape},
                 {"volume", KernelArray::Role::output, ct::layout_of(task.grid).shape}},
      .demands = {{Resource::memory, kFloatBytes * (voxels + static_cast<double>(views.count()))},
                  {Resource::bilinear, voxels * static_cast<double>(views.item_count())}},
      .add_tables = [matrices, entries = entries_of(task.options.matrices)](Inputs& inputs) {
        inputs.add("matrices", matrices, entries);
      }};
}

}  // namespace triptych::backproject
