// Reference-based alignment of cryo-EM particles, as SPIDER does it: Bubinski (2010).
#pragma once

#include "algorithms/align/correlation.hpp"
#include "algorithms/align/search.hpp"
#include "algorithms/engine.hpp"

namespace triptych::align {

inline constexpr const char* kResampleStage = "resample";
inline constexpr const char* kNormaliseStage = "normalise";
inline constexpr const char* kFftStage = "fft";
inline constexpr const char* kCorrelateStage = "correlate";
inline constexpr const char* kPeakStage = "peak";

// Within these limits, the kernels' grids, loops and 32-bit indices are valid on every device.
inline constexpr int kMaxSide = 4096;
inline constexpr int kMaxReferences = 65535;
inline constexpr int kMaxShifts = 101;
inline constexpr int kMaxRings = 1024;
inline constexpr int kMinSamples = 8;
inline constexpr int kMaxSamples = 1024;

// A parabola draws on three scores. Each sums up to 2¹⁰ rings, whose roundings of 2⁻²⁴ add up as
// their square root does, and as many again come from the resampling and the FFTs.
inline constexpr double kTolerance = 3 * 0x1p-17;
// Each of two spectra of norm 1 is off by up to 2⁻¹¹ in float16. Their products are rounded too,
// for which no allowance is made.
inline constexpr double kHalfTolerance = 3 * 0x1p-10;

struct Options {
  Search search;
  int references = 1;
  int particles = 1;  // the usual number per call; any number is accepted
};

inline Rings rings_of(const Options& options) {
  return {options.search.rings, options.search.ring_samples};
}

// How many images are uploaded at once.
int images_in_batch(const Extent& image, const Device& device);

// Some consecutive polar images.
struct Tile {
  int first;
  int count;
};

// What a variant keeps on its device, in bytes, beyond the polar images themselves.
struct MemoryNeeds {
  std::int64_t per_reference = 0;
  std::int64_t per_polar_image = 0;
  std::int64_t per_tile = 0;  // the budget for a tile, including its polar images
  std::int64_t fixed = 0;
};

// The needs of a variant that keeps spectra in float32, and a tile's correlations.
inline MemoryNeeds storing_correlations(const Options& options, std::int64_t per_tile) {
  const Rings rings = rings_of(options);
  const std::int64_t spectrum = 2 * kFloatBytes * rings.spectrum_size();
  return {spectrum, spectrum + 2 * kFloatBytes * options.references * rings.samples, per_tile};
}

// How many polar images to work on at once.
int fit_tile(const Options& options, const Device& device, const MemoryNeeds& needs);

class Aligner : public BasicEngine {
 public:
  using Options = align::Options;
  static Variants<Aligner> cpu_variants();
  static Variants<Aligner> cuda_variants();
  static Variants<Aligner> gl_variants();

  // Both take images as [image][y][x]. The references' spectra stay on the device.
  void set_references(ArrayView<const float> images, StageClock& clock);
  std::vector<Match> match(ArrayView<const float> particles, StageClock& clock);

  // The cost of correlating this many polar images with every reference.
  [[nodiscard]] virtual Demands demands(double polar_images) const;

 protected:
  Aligner(const Device& device, const Options& options, int tile_size);

  [[nodiscard]] const Search& search() const { return options_.search; }
  [[nodiscard]] Rings rings() const { return rings_of(options_); }
  [[nodiscard]] int references() const { return options_.references; }
  [[nodiscard]] int tile_size() const { return tile_size_; }
  [[nodiscard]] int images_at_once() const { return images_at_once_; }
  // To be added to a correlation's scores.
  [[nodiscard]] Phasor bias() const { return {0, -search().handicap()}; }
  // The direction of each sample on a ring: exp(2πi · sample / samples).
  [[nodiscard]] std::vector<Phasor> directions() const;

 private:
  virtual void upload(ArrayView<const float> images) = 0;

  // These work on one tile.
  virtual void resample(const Resampler& resampler, Tile tile) = 0;
  // Scales to a weighted mean of 0 and a spectrum of norm 1, and multiplies each ring by the square
  // root of its weight.
  virtual void normalise(int count) = 0;
  virtual void transform(int count) = 0;
  // Both separate the rings' spectra, into whatever order the variant correlates them in.
  virtual void keep_references(Tile references) = 0;
  virtual void keep_particles(int count) = 0;
  // Correlates, transforms back and searches, and names those stages to the clock.
  virtual void find_peaks(Tile tile, StageClock& clock) = 0;

  // One peak for each polar image. A peak may have kNoScore unless its shift is the particle's best
  // or next to the best.
  virtual void download(std::span<Peak> peaks) = 0;

  // Resamples, normalises and transforms the polar images, and calls `use` on each tile. References
  // pass 1 for `shifts`.
  void prepare(int shifts, int images, StageClock& clock, const std::function<void(Tile)>& use);
  void match_batch(ArrayView<const float> particles, std::vector<Match>& matches,
                   StageClock& clock);

  Options options_;
  int tile_size_;
  int images_at_once_;
  bool has_references_ = false;
};

Algorithm algorithm();

}  // namespace triptych::align
