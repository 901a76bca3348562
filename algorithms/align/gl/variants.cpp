#include "algorithms/align/gl/aligner.hpp"

namespace triptych::align {
namespace {

// The paper's stages, one after the other.
class Plain final : public GlAligner {
 public:
  Plain(gl::Device& device, const Options& options, const Settings& knobs)
      : GlAligner(device, options, knobs, {}),
        inverse_(device, {rings().samples, tile_size() * references()}),
        search_(compile("search.comp", {kSearchGroup}, {"INVERTS 0"})) {}

 private:
  void find_peaks(Tile tile, StageClock& clock) override {
    clock.part(kCorrelateStage, [&] { correlate(tile.count); });
    clock.part(kFftStage, [&] { inverse_.transform(correlations(), FftDirection::inverse); });
    clock.part(kPeakStage, [&] { search_with(search_, tile); });
  }

  gl::Fft inverse_;
  gl::ComputeProgram search_;
};

// Reads each spectrum a quarter as often, and never stores a score.
class Tuned final : public GlAligner {
 public:
  Tuned(gl::Device& device, const Options& options, const Settings& knobs)
      : GlAligner(device, options, knobs, {.side = 4, .stack = 4}),
        inverse_(device, rings().samples),
        search_(compile("search.comp", {kSearchGroup}, defines())) {}

 private:
  [[nodiscard]] gl::Defines defines() const {
    gl::Defines all = inverse_.defines(rings().samples);
    all.emplace_back("INVERTS 1");
    return all;
  }

  void find_peaks(Tile tile, StageClock& clock) override {
    clock.part(kCorrelateStage, [&] { correlate(tile.count); });
    clock.part(kPeakStage, [&] {
      inverse_.bind();
      search_with(search_, tile);
    });
  }

  gl::GroupFft inverse_;
  gl::ComputeProgram search_;
};

}  // namespace

Variants<Aligner> Aligner::gl_variants() {
  const Knob resample = block_knob("32x8", kResampleStage);
  return {make_variant({"plain",
                        "The paper's stages, as compute shaders",
                        {block_knob("32x8"), resample},
                        kTolerance},
                       construct<Plain, gl::Device>),
          make_variant({"tuned",
                        "Matrix products, and the inverse FFT fused with the search",
                        {block_knob("8x32"), resample},
                        kTolerance},
                       construct<Tuned, gl::Device>)};
}

}  // namespace triptych::align
