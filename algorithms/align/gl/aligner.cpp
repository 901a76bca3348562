#include "algorithms/align/gl/aligner.hpp"

#include <fmt/core.h>

namespace triptych::align {
namespace {

constexpr int kImageGroup = 256;

// The limit on a tile's memory also keeps each command within the driver's time limit.
MemoryNeeds needs(const gl::Device& device, const Options& options) {
  MemoryNeeds needs =
      storing_correlations(options, std::min(512 * kMebibyte, device.limits().buffer_bytes));
  // Products take up to one frequency more than a correlation does.
  constexpr std::int64_t kFurtherBytes = sizeof(Peak) + sizeof(Products);
  needs.per_polar_image += options.references * kFurtherBytes;
  return needs;
}

template <class T>
gl::Buffer<T> make_buffer(gl::Device& device, std::int64_t rows, std::int64_t length,
                          const std::string& what) {
  return gl::bindable<T>(device, rows * length, what);
}

}  // namespace

GlAligner::GlAligner(gl::Device& device, const Options& options, const Settings& knobs, Sums sums)
    : Aligner(device, options, fit_tile(options, device, needs(device, options))),
      device_(device),
      sums_(sums),
      images_(make_buffer<float>(device, images_at_once(), search().image.count(), "the images")),
      directions_(device, rings().samples, "the rings' directions"),
      polar_(make_buffer<Complex>(device, tile_size(), rings().polar_size(), "the polar images")),
      references_(make_buffer<Complex>(device, references(), rings().spectrum_size(),
                                       "the references' spectra")),
      particles_(make_buffer<Complex>(device, tile_size(), rings().spectrum_size(),
                                      "the particles' spectra")),
      correlations_(make_buffer<Complex>(
          device, tile_size(), references() * 2 * rings().frequencies(), "the correlations")),
      candidates_(make_buffer<Peak>(device, tile_size(), references(), "the peaks")),
      peaks_(make_buffer<Peak>(device, images_at_once(), search().shift_count(), "the peaks")),
      fft_(device, {rings().samples, tile_size() * rings().pairs()}),
      resample_(compile("resample.comp", knobs.extent("block-resample"))),
      normalise_(compile("normalise.comp", {kImageGroup})),
      separate_(compile("separate.comp", {16, 8})),
      best_reference_(compile("best_reference.comp", {kSearchGroup})) {
  directions_.upload(directions());
  device.staging();  // Set up now, so that the first upload does not pay for it.
}

gl::ComputeProgram GlAligner::compile(const std::string& shader, const Extent& block,
                                      gl::Defines defines) const {
  defines.insert(
      defines.end(),
      {fmt::format("COLUMNS {}", search().image.x), fmt::format("ROWS {}", search().image.y),
       fmt::format("RINGS {}", rings().count), fmt::format("SAMPLES {}", rings().samples),
       fmt::format("REFERENCES {}", references()),
       fmt::format("FOR_PRODUCTS {:d}", sums_ == Sums::as_products)});
  return {device_, "algorithms/align/gl/" + shader, block, defines};
}

void GlAligner::upload(ArrayView<const float> images) {
  device_.staging().queue_upload(Strips::of(images), images_.name());
}

void GlAligner::resample(const Resampler& resampler, Tile tile) {
  images_.bind(0);
  polar_.bind(1);
  directions_.bind(2);
  resample_.set("first", tile.first);
  resample_.set("shifts", resampler.shifts);
  resample_.set("shift_step", resampler.step);
  resample_.dispatch({rings().samples, rings().pairs(), tile.count});
  gl::barrier();
}

void GlAligner::normalise(int count) {
  polar_.bind(0);
  normalise_.dispatch({count * kImageGroup});
  gl::barrier();
}

void GlAligner::keep(Tile tile, const gl::Buffer<Complex>& spectra) const {
  polar_.bind(0);
  spectra.bind(1);
  separate_.set("first", tile.first);
  separate_.dispatch({rings().frequencies(), rings().pairs(), tile.count});
  gl::barrier();
}

void GlAligner::correlate_with(const gl::ComputeProgram& correlator,
                               const Extent& invocations) const {
  particles_.bind(0);
  references_.bind(1);
  correlations_.bind(2);
  correlator.dispatch(invocations);
  gl::barrier();
}

void GlAligner::search_with(const gl::ComputeProgram& searcher, Tile tile) const {
  correlations_.bind(0);
  candidates_.bind(1);
  searcher.dispatch({references() * kSearchGroup, tile.count});
  gl::barrier();

  candidates_.bind(0);
  peaks_.bind(1);
  best_reference_.set("first", tile.first);
  best_reference_.dispatch({tile.count * kSearchGroup});
  gl::barrier();
}

}  // namespace triptych::align
