// Forward projection: the line integrals through a volume, from a source to each detector pixel.
//
//   auto projector = make_engine<Projector>(*device, "tuned", options);
//   StageClock clock(*device);
//   projector->load(volume, clock);
//   projector->project(0, projections, clock);
#pragma once

#include <span>
#include <string>
#include <vector>

#include "algorithms/ct/geometry.hpp"
#include "algorithms/engine.hpp"

namespace triptych::raycast {

enum class Sampling : std::uint8_t {
  steps,   // trilinear, at the midpoints of equal steps
  slices,  // bilinear, once per voxel plane along the ray's dominant axis (Joseph's method)
};

struct Options {
  ct::Grid grid;
  ct::Scan scan;
  Sampling sampling = Sampling::steps;
  double step_voxels = 0.25;  // of the smallest side

  [[nodiscard]] double step_mm() const { return step_voxels * smallest(grid.voxel_mm); }
};

// Throws `bad_input`, naming the limit, if the kernels cannot count the pixels or the samples.
void require_countable(const Options& options);

// What a way of storing the volume costs.
struct Cost {
  // Per sample. The flops are for locating, blending and adding it.
  double flops = 0;
  double bilinear_fetches = 0;
  double trilinear_fetches = 0;
  double repack_bytes = 0;  // read and written, for each voxel
};

class Projector : public BasicEngine {
 public:
  using Options = raycast::Options;

  static Variants<Projector> cpu_variants();
  static Variants<Projector> cuda_variants();
  static Variants<Projector> gl_variants();

  // Takes a volume [z][y][x], which must stay alive until the last call of project().
  void load(ArrayView<const float> volume, StageClock& clock);
  // Fills `out` with as many whole views [row][column] as it holds, from `first_view` on.
  void project(std::int64_t first_view, ArrayView<float> out, StageClock& clock);

  [[nodiscard]] virtual Cost cost() const = 0;

 protected:
  explicit Projector(Options options);
  [[nodiscard]] const Options& options() const { return options_; }

 private:
  virtual void store(ArrayView<const float> volume, StageClock& clock) = 0;
  // The most views that cast() takes at once.
  [[nodiscard]] virtual std::int64_t batch_views() const = 0;
  virtual void cast(std::span<const ct::View> views, ArrayView<float> out, StageClock& clock) = 0;

  Options options_;
  bool loaded_ = false;
};

// How many views a GPU should hold at once: enough to keep it busy, within the memory left.
std::int64_t views_per_batch(const Device& device, const Options& options);

Algorithm algorithm();

}  // namespace triptych::raycast
