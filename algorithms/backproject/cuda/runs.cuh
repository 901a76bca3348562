// The tuned back-projection kernel. A thread takes a run of voxels along z, whose sums stay in
// registers through all the views. Each view takes one division for the whole run, and the run's
// fetches are in flight together.
#pragma once

#include "algorithms/backproject/cuda/kernels.cuh"
#include "backends/cuda/reduce.cuh"
#include "backends/cuda/thread_place.cuh"

namespace triptych::backproject {

inline constexpr int kWideRunLines = 4;

// A thread's line along z, and the line that lies half a turn from it.
struct Lines {
  int2 near;
  int2 far;
  bool are_taken;
};

template <Sharing kSharing>
__device__ Lines lines_of_thread(const ThreadOrder& order, int3 size) {
  const int2 sides = order.is_along_y ? int2{size.y, size.x} : int2{size.x, size.y};
  const auto [along, unsheared, run] = cuda::thread_place();
  const int shear = __float2int_rn(order.slope * static_cast<float>(along % 4));
  const int across = shear == 0 ? unsheared : (unsheared + shear + 3 * sides.y) % sides.y;

  const int2 far{sides.x - 1 - along, sides.y - 1 - across};
  const bool comes_first = along < far.x || (along == far.x && across <= far.y);
  const bool are_taken =
      far.x >= 0 && unsheared < sides.y && (!is_opposed(kSharing) || comes_first);
  if (order.is_along_y) return {{across, along}, {far.y, far.x}, are_taken};
  return {{along, across}, far, are_taken};
}

// Reads and writes the voxels that share a fetch, as one value.
template <class Voxels>
struct SharedVoxels {
  Voxels volume;
  Lines lines;
  float lowest;

  __device__ void load(int2 line, int z, float& value) const {
    value = volume.load(line.x, line.y, z);
  }
  __device__ void load(int2 line, int z, ct::Mirrored& values) const {
    load(line, z, values.own);
    load(line, volume.size.z - 1 - z, values.mirror);
  }
  template <class Value>
  __device__ void load(int2 line, int z, ct::Opposed<Value>& values) const {
    load(line, z, values.near);
    load(lines.far, z, values.far);
  }

  // Where a clamp holds the air at zero, many voxels need no store.
  __device__ void add(int2 line, int z, float old, float gain) const {
    const float sum = at_least(lowest, old + gain);
    if (sum != old) volume.store(line.x, line.y, z, sum);
  }
  __device__ void add(int2 line, int z, ct::Mirrored old, ct::Mirrored gain) const {
    add(line, z, old.own, gain.own);
    if (2 * z != volume.size.z - 1) add(line, volume.size.z - 1 - z, old.mirror, gain.mirror);
  }
  template <class Value>
  __device__ void add(int2 line, int z, ct::Opposed<Value> old, ct::Opposed<Value> gain) const {
    add(line, z, old.near, gain.near);
    if (lines.far.x != line.x || lines.far.y != line.y) add(lines.far, z, old.far, gain.far);
  }
};

// The whole block must call it. Constant memory is slow where warps are at different views.
inline __device__ const ViewMatrix* share_views(const KernelPass& pass) {
  __shared__ std::array<float4, kMaxViewsPerPass * sizeof(ViewMatrix) / sizeof(float4)> memory;
  auto* const views = reinterpret_cast<ViewMatrix*>(memory.data());
  for (int view = cuda::thread_rank(); view < pass.count; view += cuda::block_threads())
    views[view] = pass.views[view];
  __syncthreads();
  return views;
}

// Adds the views' samples at a run of `line` to `sums`. Returns whether any view sees that run.
template <class Images, int kRun>
__device__ __forceinline__ bool add_samples(const Images& images, const KernelPass& pass,
                                            const ViewMatrix* views, int2 line, int first_z,
                                            std::array<typename Images::Value, kRun>& sums) {
  bool is_seen = false;
  for (int view = 0; view < pass.count; ++view) {
    const ViewMatrix matrix = views[view];
    const Column column = pass.lookup.column(matrix.at(line.x, line.y, first_z), matrix.per_z);
    if (!pass.lookup.reaches(column, kRun)) continue;
    is_seen = true;
#pragma unroll
    for (int k = 0; k < kRun; ++k) {
      const Tap tap = pass.lookup.tap(column, static_cast<float>(k));
      sums[k] = sums[k] + tap.weight * images.sample(tap, pass.first_image + view);
    }
  }
  return is_seen;
}

template <class Images, class Voxels, int kRun>
__global__ void add_to_runs(Images images, Voxels volume, KernelPass pass) {
  using Run = std::array<typename Images::Value, kRun>;
  const ViewMatrix* const views = share_views(pass);
  const Lines lines = lines_of_thread<Images::kSharing>(pass.order, volume.size);
  if (!lines.are_taken) return;
  const int first_z = blockIdx.z * kRun;
  const int last_z = slices_to_visit(volume.size.z, Images::kSharing) - 1;

  Run sums{};
  bool is_seen = false;
  if constexpr (is_opposed(Images::kSharing)) {
    // At the far line's pixel, the view itself serves the far line and its opposite the near one.
    is_seen = add_samples<Images, kRun>(images, pass, views, lines.far, first_z, sums);
#pragma unroll
    for (int k = 0; k < kRun; ++k) sums[k] = sums[k].swapped();
  }
  is_seen |= add_samples<Images, kRun>(images, pass, views, lines.near, first_z, sums);
  // A later pass may have to clamp what an earlier one has left.
  if (!is_seen && pass.first_image == 0) return;

  const SharedVoxels<Voxels> voxels{volume, lines, pass.lowest};
  const float unit = images.format.unit();
  Run old{};
#pragma unroll
  for (int k = 0; k < kRun; ++k) voxels.load(lines.near, min(first_z + k, last_z), old[k]);
#pragma unroll
  for (int k = 0; k < kRun; ++k) {
    if (first_z + k <= last_z) voxels.add(lines.near, first_z + k, old[k], unit * sums[k]);
  }
}

// With few views in a pass, reading and writing a surface takes most of the texture unit's time. So
// here a thread takes the runs of four lines along x, and moves their voxels four at a time.
template <int kRun>
__global__ void add_to_wide_runs(PlainImages images, SurfaceVoxels volume, KernelPass pass) {
  const auto [quad, y, run] = cuda::thread_place();
  const int x = kWideRunLines * quad;
  const int first_z = run * kRun;
  if (x >= volume.size.x || y >= volume.size.y) return;

  std::array<std::array<float, kRun>, kWideRunLines> sums{};
  bool is_seen = false;
#pragma unroll
  for (int i = 0; i < kWideRunLines; ++i) {
    is_seen |=
        add_samples<PlainImages, kRun>(images, pass, pass.views, {x + i, y}, first_z, sums[i]);
  }
  if (!is_seen && pass.first_image == 0) return;

  std::array<float4, kRun> old;
#pragma unroll
  for (int k = 0; k < kRun; ++k)
    old[k] = volume.load_four(x, y, min(first_z + k, volume.size.z - 1));
#pragma unroll
  for (int k = 0; k < kRun; ++k) {
    const float4 sum{
        at_least(pass.lowest, old[k].x + sums[0][k]), at_least(pass.lowest, old[k].y + sums[1][k]),
        at_least(pass.lowest, old[k].z + sums[2][k]), at_least(pass.lowest, old[k].w + sums[3][k])};
    const bool has_changed =
        sum.x != old[k].x || sum.y != old[k].y || sum.z != old[k].z || sum.w != old[k].w;
    if (has_changed && first_z + k < volume.size.z) volume.store_four(x, y, first_z + k, sum);
  }
}

}  // namespace triptych::backproject
