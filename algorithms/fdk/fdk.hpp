// Filtered back-projection of a circular scan, after Feldkamp, Davis and Kress.
//
//   auto fdk = make_engine<fdk::Reconstructor>(*device, "tuned", options);
//   StageClock clock(*device);
//   fdk->load(scan);
//   fdk->reconstruct(0, volume, clock);
#pragma once

#include <optional>
#include <span>

#include "algorithms/ct/scan/scan_values.hpp"
#include "algorithms/engine.hpp"
#include "algorithms/fdk/plan.hpp"
#include "algorithms/fdk/tables.hpp"
#include "backends/support/strips.hpp"

namespace triptych::fdk {

inline constexpr const char* kFilterStage = "filter";

using backproject::kFloatTolerance;
using backproject::kTextureTolerance;
// float16 keeps 11 bits, of the stored value and again of the filtered one.
inline constexpr double kHalfTolerance = kTextureTolerance + 2 * 0x1p-11;

// The loop over slabs and batches, around the steps that each backend supplies.
class Reconstructor : public BasicEngine {
 public:
  using Options = fdk::Options;

  static Variants<Reconstructor> cpu_variants();
  static Variants<Reconstructor> cuda_variants();
  static Variants<Reconstructor> gl_variants();

  // Takes line integrals [view][v][u], which must stay alive until the reconstruction ends.
  void load(ct::ScanValues scan);
  // Fills `out` with as many whole slices as it holds, from `first_slice` on, in 1/mm. If slices
  // are requested in rising order, none is computed twice.
  void reconstruct(std::int64_t first_slice, ArrayView<float> out, StageClock& clock);

  [[nodiscard]] std::string note() const final;
  [[nodiscard]] Demands demands() const;

 protected:
  // A batch of views, cropped to the slab's band of rows.
  struct Batch {
    Strips views;                    // as measured, without the padding
    std::span<const float> weights;  // [view][column]
    std::span<const backproject::ViewMatrix> matrices;
    const Batch* opposite = nullptr;  // if the sharing is opposed
  };

  // `plan` comes from make_plan() or make_sharing_plan().
  Reconstructor(Options options, const Plan& plan, backproject::Design design);

  [[nodiscard]] const Plan& plan() const { return plan_; }
  [[nodiscard]] const Tables& tables() const { return tables_; }
  [[nodiscard]] const backproject::Setup& setup() const { return setup_; }

 private:
  // Offers `out` as the next slab's memory, so that download() has nothing to copy. Returns
  // whether it is taken.
  virtual bool offer_as_slab(ArrayView<float> /*out*/) { return false; }
  // Zeroes the slab, and takes the pixel weights of its band.
  virtual void start_slab(std::span<const float> pixel_weights, StageClock& clock) = 0;
  virtual void upload(const Batch& batch, StageClock& clock) = 0;
  virtual void filter(const Batch& batch) = 0;
  virtual void back_project(const Batch& batch) = 0;
  // `first_slice` counts from the start of the slab.
  virtual void download(std::int64_t first_slice, ArrayView<float> out, StageClock& clock) = 0;

  const std::vector<backproject::ViewMatrix>& matrices_for(const backproject::Window& window);
  Strips read_views(std::int64_t first, std::int64_t count, const ct::ScanValues::Crop& band,
                    std::vector<float>& scratch, StageClock& clock) const;
  void compute_slab(const backproject::Window& window, StageClock& clock);
  void fill_from_slab(std::int64_t first_slice, ArrayView<float> out, StageClock& clock);

  Options options_;
  Plan plan_;
  backproject::Setup setup_;
  Tables tables_;
  std::vector<backproject::ViewMatrix> matrices_;
  ct::ScanValues scan_;
  std::array<std::vector<float>, 2> read_views_;  // from a file: a batch, and its opposites
  std::optional<std::int64_t> slab_held_;         // the first slice of the slab on the device
};

// For the variants on a GPU that add many views in a pass.
std::vector<Knob> batched_knobs(const Settings& defaults = {});

Algorithm algorithm();

}  // namespace triptych::fdk
