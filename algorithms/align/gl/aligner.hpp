// What the gl variants share: all but the step from spectra to the peak of each reference.
#pragma once

#include "algorithms/align/align.hpp"
#include "backends/gl/fft/fft.hpp"

namespace triptych::align {

class GlAligner : public Aligner {
 public:
  using DeviceType = gl::Device;

 protected:
  static constexpr int kSearchGroup = 64;

  // How the sums over rings are made, and so how spectra and correlations are laid out.
  enum class Sums : std::uint8_t { one_by_one, as_products };

  GlAligner(gl::Device& device, const Options& options, const Settings& knobs, Sums sums);

  [[nodiscard]] gl::ComputeProgram compile(const std::string& shader, const Extent& block,
                                           gl::Defines defines = {}) const;
  [[nodiscard]] const gl::Buffer<Complex>& correlations() const { return correlations_; }

  // From the spectra to correlations(), with correlate.comp or multiply.comp.
  void correlate_with(const gl::ComputeProgram& correlator, const Extent& invocations) const;
  // From correlations() to the tile's peaks, with search.comp in either of its forms.
  void search_with(const gl::ComputeProgram& searcher, Tile tile) const;

 private:
  void upload(ArrayView<const float> images) final;
  void resample(const Resampler& resampler, Tile tile) final;
  void normalise(int count) final;
  void transform(int /*count*/) final { fft_.transform(polar_, FftDirection::forward); }
  void keep_references(Tile tile) final { keep(tile, references_); }
  void keep_particles(int count) final { keep({0, count}, particles_); }
  void download(std::span<Peak> peaks) final { peaks_.download(peaks); }

  void keep(Tile tile, const gl::Buffer<Complex>& spectra) const;

  gl::Device& device_;
  Sums sums_;
  gl::Buffer<float> images_;
  gl::Buffer<Phasor> directions_;
  gl::Buffer<Complex> polar_;
  gl::Buffer<Complex> references_;
  gl::Buffer<Complex> particles_;
  gl::Buffer<Complex> correlations_;
  gl::Buffer<Peak> candidates_;  // [polar image][reference]
  gl::Buffer<Peak> peaks_;
  gl::Fft fft_;
  gl::ComputeProgram resample_;
  gl::ComputeProgram normalise_;
  gl::ComputeProgram separate_;
  gl::ComputeProgram best_reference_;
};

}  // namespace triptych::align
