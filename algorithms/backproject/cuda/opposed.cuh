// Back-projecting views together with their opposites. A voxel hits the same pixel of the opposite
// view as the voxel rotated by 180° about z hits in the view itself. So a texel holds both views'
// mirrored rows in float16, and one fetch serves four voxels.
#pragma once

#include "algorithms/backproject/cuda/kernels.cuh"
#include "backends/cuda/thread_place.cuh"

namespace triptych::backproject {

struct OpposedImages : Layers<Float16> {
  using Layers::Layers;

  static constexpr bool kMirrored = true;
  static constexpr Sharing kSharing = Sharing::opposed;

  static cuda::Texture allocate(cuda::Device& device, const Extent& detector, std::int64_t count) {
    return {device,
            cuda::Texture::Shape::layers,
            {detector.x, mirrored_rows(detector.y), count / views_per_layer(kSharing)},
            {.channels = 4, .bits = 16},
            "a batch of images"};
  }

  __device__ void store(int column, int row, int layer, ct::Opposed values) const {
    const ushort2 near = format.encode(values.near.own, values.near.mirror);
    const ushort2 far = format.encode(values.far.own, values.far.mirror);
    write(column, row, layer, ushort4{near.x, near.y, far.x, far.y});
  }

  [[nodiscard]] __device__ ct::Opposed sample(const Tap& tap, int layer) const {
    const auto all = read<float4>(tap, layer);
    return {{all.x, all.y}, {all.z, all.w}};
  }
};

// As add_to_runs, with a thread for two lines that lie half a turn apart.
template <class Voxels>
__global__ void add_to_opposed_runs(OpposedImages images, Voxels volume, KernelPass pass) {
  using Line = LineOf<Voxels, ct::Mirrored>;
  const auto [x, y, run_index] = cuda::thread_place();
  const Line near{volume, x, y};
  const Line far{volume, volume.size.x - 1 - x, volume.size.y - 1 - y};
  const int first_z = run_index * Line::kRun;
  const int last_z = Line::slices(volume.size.z) - 1;
  if (far.x < 0 || far.y < y || (far.y == y && far.x < x)) return;

  ct::Opposed run[Line::kRun];  // NOLINT(*-c-arrays)
#pragma unroll
  for (int k = 0; k < Line::kRun; ++k)
    run[k] = {near.load(min(first_z + k, last_z)), far.load(min(first_z + k, last_z))};

  const float unit = images.format.unit();
  for (int view = 0; view < pass.count; ++view) {
    const ViewMatrix matrix = pass.views[view];
    const auto add_samples = [&](const Line& line, bool is_far) {
      Column column = pass.lookup.column(matrix.at(line.x, line.y, first_z), matrix.per_z);
      column.first.weight *= unit;
#pragma unroll
      for (int k = 0; k < Line::kRun; ++k) {
        const Tap tap = pass.lookup.tap(column, static_cast<float>(k));
        const ct::Opposed both = images.sample(tap, pass.first_image + view);
        run[k] = run[k] + tap.weight * (is_far ? ct::Opposed{both.far, both.near} : both);
      }
    };
    add_samples(near, false);
    add_samples(far, true);
  }

#pragma unroll
  for (int k = 0; k < Line::kRun; ++k) {
    if (first_z + k > last_z) continue;
    far.store(first_z + k, run[k].far, pass.lowest);
    near.store(first_z + k, run[k].near, pass.lowest);
  }
}

}  // namespace triptych::backproject
