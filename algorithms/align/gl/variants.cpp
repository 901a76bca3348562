#include <fmt/core.h>

#include "algorithms/align/gl/aligner.hpp"

namespace triptych::align {
namespace {

// The paper's stages, one after the other.
class Plain final : public GlAligner {
 public:
  Plain(gl::Device& device, const Options& options, const Settings& knobs)
      : GlAligner(device, options, knobs, Sums::one_by_one),
        correlate_(compile("correlate.comp", knobs.extent("block"))),
        inverse_(device, {rings().samples, tile_size() * references()}),
        search_(compile("search.comp", {kSearchGroup})) {
    correlate_.set("handicap", search().handicap());
  }

 private:
  void find_peaks(Tile tile, StageClock& clock) override {
    clock.part(kCorrelateStage, [&] {
      correlate_with(correlate_, {rings().frequencies(), references(), tile.count});
    });
    clock.part(kFftStage, [&] { inverse_.transform(correlations(), FftDirection::inverse); });
    clock.part(kPeakStage, [&] { search_with(search_, tile); });
  }

  gl::ComputeProgram correlate_;
  gl::Fft inverse_;
  gl::ComputeProgram search_;
};

// Reads each spectrum once for a whole square of pairings, and never stores a score.
class Tuned final : public GlAligner {
 public:
  Tuned(gl::Device& device, const Options& options, const Settings& knobs)
      : GlAligner(device, options, knobs, Sums::as_products),
        multiply_(compile("multiply.comp", {kLanes, kLanes}, {fmt::format("PATCH {}", kPatch)})),
        inverse_(device, rings().samples),
        search_(compile("search.comp", {kSearchGroup}, inverse_.defines(rings().samples))) {
    multiply_.set("pairs", rings().pairs());
    search_.set("handicap", search().handicap());
  }

 private:
  static constexpr int kLanes = 16;
  static constexpr int kPatch = 4;

  void find_peaks(Tile tile, StageClock& clock) override {
    clock.part(kCorrelateStage, [&] {
      multiply_.set("count", tile.count);
      correlate_with(multiply_, {ceil_div(references(), kPatch), ceil_div(tile.count, kPatch),
                                 rings().frequencies()});
    });
    clock.part(kPeakStage, [&] {
      inverse_.bind();
      search_with(search_, tile);
    });
  }

  gl::ComputeProgram multiply_;
  gl::GroupFft inverse_;
  gl::ComputeProgram search_;
};

}  // namespace

Variants<Aligner> Aligner::gl_variants() {
  const Knob resample = block_knob("32x8", kResampleStage);
  return {make_variant<Plain>({"plain",
                               "The paper's stages, as compute shaders",
                               {block_knob("32x8"), resample},
                               kTolerance}),
          make_variant<Tuned>({"tuned",
                               "Matrix products, and the inverse FFT fused with the search",
                               {resample},
                               kTolerance})};
}

}  // namespace triptych::align
