// The simultaneous algebraic reconstruction technique, with ordered subsets, on any trajectory.
//
//   auto sart = make_engine<sart::Reconstructor>(*device, "tuned", options);
//   StageClock clock(*device);
//   sart->load(scan, clock);
//   for (int i = 0; i < 20; ++i) sart->iterate(clock);
//   sart->read(0, volume, clock);
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "algorithms/backproject/passes.hpp"
#include "algorithms/ct/scan/scan_values.hpp"
#include "algorithms/engine.hpp"
#include "algorithms/raycast/problem/check.hpp"
#include "algorithms/sart/options.hpp"

namespace triptych::sart {

inline constexpr const char* kProjectStage = "project";
inline constexpr const char* kUpdateStage = "texture-update";

// The ray caster's tolerance on three axes, plus the back-projector's on two. Later updates correct
// the errors of earlier ones, so errors do not accumulate.
inline constexpr double kFloatTolerance = raycast::kFloatTolerance + 2 * 0x1p-12;
inline constexpr double kTextureTolerance = raycast::kTextureTolerance + 2 * 0x1p-9;

// The loop over subsets, around the steps that each backend supplies. The volume and the scan stay
// on the device.
class Reconstructor : public BasicEngine {
 public:
  using Options = sart::Options;

  static Variants<Reconstructor> cpu_variants();
  static Variants<Reconstructor> cuda_variants();
  static Variants<Reconstructor> gl_variants();

  // Takes line integrals [view][v][u], which must stay alive while iterating. Zeroes the volume.
  void load(ArrayView<const float> scan, StageClock& clock);
  // The same for views that come one by one, such as some rows of a larger scan. A GPU copies each
  // at once, and cpu refers to their values.
  void load_views(const ct::ViewSource& views, StageClock& clock);
  // The same for views that stay in a file. A GPU reads them once, and cpu in every iteration.
  void load_from_file(Sequence views, StageClock& clock);
  // Processes every view once. Returns the RMS of the rays' residuals, each taken before its
  // update.
  double iterate(StageClock& clock) { return iterate_in_parts(1, clock).front(); }
  // As iterate(), but returns a residual for each of `parts` equal groups of subsets. There must be
  // at least `parts` subsets.
  std::vector<double> iterate_in_parts(std::int64_t parts, StageClock& clock);
  // Fills `out` with as many whole slices as it holds, from `first_slice` on, in 1/mm.
  void read(std::int64_t first_slice, ArrayView<float> out, StageClock& clock);

  // The demands of one iteration.
  [[nodiscard]] Demands demands() const;

 protected:
  // A range of views, by position in view_order().
  struct Subset {
    std::int64_t first;
    std::int64_t count;
    double scale;  // the relaxation, over the count
  };

  Reconstructor(const Options& options, backproject::Design design);

  // The options with the views in view_order(), and `subset` capped at the number of views.
  [[nodiscard]] const Options& options() const { return options_; }
  [[nodiscard]] const backproject::Setup& setup() const { return setup_; }

 private:
  virtual void store(std::int64_t place, ArrayView<const float> view) = 0;
  // Whether store() takes a copy, and does not just refer to the view.
  [[nodiscard]] virtual bool copies_views() const { return true; }
  virtual void zero() = 0;
  // Makes an image of each view's scaled residual_per_mm(), and adds up the residuals' squares.
  virtual void project(const Subset& subset) = 0;
  virtual void back_project(std::span<const backproject::ViewMatrix> views,
                            backproject::Clamp clamp) = 0;
  // Refreshes the ray caster's copy of the volume, in variants that have one.
  virtual void update_texture() {}
  // The sum of squared residuals since the last call.
  virtual double take_sum_of_squares() = 0;
  virtual void download(std::int64_t first_slice, ArrayView<float> out, StageClock& clock) = 0;

  [[nodiscard]] virtual raycast::Cost cost() const = 0;

  void start(StageClock& clock);
  void read_views(const Sequence& file, std::int64_t first, std::int64_t end, StageClock& clock);
  double take_views(std::int64_t first, std::int64_t end, StageClock& clock);
  void update_subsets(std::int64_t first, std::int64_t end, StageClock& clock);
  void update(const Subset& subset, StageClock& clock);

  std::vector<std::int64_t> order_;
  Options options_;
  backproject::Setup setup_;
  std::vector<backproject::ViewMatrix> matrices_;
  std::optional<Sequence> file_;   // if each subset's views are read from it
  std::vector<float> file_views_;  // those that were read last
  bool loaded_ = false;
};

Algorithm algorithm();

}  // namespace triptych::sart
