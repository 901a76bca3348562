// FDK's back-projection alone, from filtered views and a 3 × 4 matrix for each: the task of the
// RabbitCT benchmark (Rohkohl et al., 2009).
#pragma once

#include "algorithms/backproject/passes.hpp"
#include "algorithms/engine.hpp"

namespace triptych::backproject {

struct Options {
  Extent volume;
  Extent detector;
  std::vector<ViewMatrix> matrices;
};

class BackProjector : public BasicEngine {
 public:
  using Options = backproject::Options;
  static Variants<BackProjector> cpu_variants();
  static Variants<BackProjector> cuda_variants();
  static Variants<BackProjector> gl_variants();

  // Computes the volume on the device, from views [view][row][column].
  void back_project(ArrayView<const float> views, StageClock& clock);
  // Fills `out` with as many whole slices of that volume as it holds.
  void read(std::int64_t first_slice, ArrayView<float> out, StageClock& clock);

  [[nodiscard]] Amounts demands() const;

 protected:
  BackProjector(Options options, Design design);

  [[nodiscard]] const Setup& setup() const { return setup_; }
  // The most views that add() takes at once.
  [[nodiscard]] std::int64_t batch_views() const;

 private:
  virtual void zero() = 0;
  virtual void add(ArrayView<const float> views, std::span<const ViewMatrix> matrices,
                   StageClock& clock) = 0;
  virtual void download(std::int64_t first_slice, ArrayView<float> out, StageClock& clock) = 0;

  Options options_;
  Setup setup_;
};

Algorithm algorithm();

}  // namespace triptych::backproject
