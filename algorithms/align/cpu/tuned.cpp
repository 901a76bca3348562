// The sum over rings is a matrix product for each frequency. A thread takes a block of polar images
// and a strip of references, and goes on to their peaks before the products leave its cache.
#include "algorithms/align/cpu/aligner.hpp"
#include "algorithms/align/cpu/simd.hpp"

namespace triptych::align {
namespace {

// The products of this many polar images with a strip stay in the L2 cache.
constexpr int kBlockImages = 4 * kBandImages;

// What one thread works in.
struct Workspace {
  explicit Workspace(Rings rings)
      : products(kBlockImages * rings.frequencies()),
        correlations(kStripReferences * rings.samples) {}

  std::vector<ProductStrip> products;  // [polar image][frequency]
  std::vector<Phasor> correlations;    // [reference][turn], of one polar image
};

class Tuned final : public CpuAligner {
 public:
  Tuned(cpu::Device& device, const Options& options, const Settings& knobs)
      : CpuAligner(device, options, knobs, needs(options)),
        strips_(static_cast<int>(ceil_div(references(), kStripReferences))),
        depth_(2 * rings().pairs()),
        size_(rings().spectrum_size()),
        references_(device, strips_ * size_, "the references' spectra"),
        particles_(device, (tile_size() + kBandImages - 1) * size_, "the particles' spectra"),
        strip_peaks_(device, tile_size() * strips_, "the peaks"),
        inverse_({rings().samples, kStripReferences}) {}

 private:
  // A tile's spectra stay in the last-level cache while the references' spectra stream through.
  static MemoryNeeds needs(const Options& options) {
    const std::int64_t spectrum = 2 * kFloatBytes * rings_of(options).spectrum_size();
    const std::int64_t peaks = ceil_div(options.references, kStripReferences) * sizeof(Peak);
    return {spectrum, spectrum + peaks, 24 * kMebibyte};
  }

  void keep_references(Tile tile) override {
    for_each_coefficient(tile.count, [&](int image, int ring, int frequency, Phasor value) {
      const int reference = tile.first + image;
      Strip& strip = references_[reference / kStripReferences * size_ + frequency * depth_ + ring];
      strip.re[reference % kStripReferences] = value.re;
      strip.im[reference % kStripReferences] = value.im;
    });
  }

  void keep_particles(int count) override {
    for_each_coefficient(count, [&](int image, int ring, int frequency, Phasor value) {
      particles_[image * size_ + frequency * depth_ + ring] = value;
    });
  }

  void find_peaks(Tile tile, StageClock& clock) override {
    clock.part(kCorrelateStage, [&] { search_strips(tile.count); });
    clock.part(kPeakStage, [&] {
      for (int image = 0; image < tile.count; ++image) {
        const auto peaks = strip_peaks_.values().subspan(image * strips_, strips_);
        peak(tile.first + image) = std::ranges::max(peaks, {}, &Peak::score);
      }
    });
  }

  void search_strips(int count) {
#pragma omp parallel num_threads(threads())
    {
      Workspace workspace(rings());
#pragma omp for collapse(2) schedule(dynamic)
      for (int strip = 0; strip < strips_; ++strip) {
        for (int first = 0; first < count; first += kBlockImages) {
          const Tile block{first, std::min(kBlockImages, count - first)};
          multiply_block(block, strip, workspace);
          for (int image = 0; image < block.count; ++image) {
            transform_back(image, workspace);
            strip_peaks_[(first + image) * strips_ + strip] = peak_of(strip, workspace);
          }
        }
      }
    }
  }

  void multiply_block(Tile block, int strip, Workspace& workspace) const {
    const int frequencies = rings().frequencies();
    for (int frequency = 0; frequency < frequencies; ++frequency) {
      const auto strips =
          references_.values().subspan(strip * size_ + frequency * depth_, rings().count);
      for (int image = 0; image < block.count; image += kBandImages) {
        multiply({.rings = &particles_[(block.first + image) * size_ + frequency * depth_],
                  .ring_pitch = size_,
                  .products = &workspace.products[image * frequencies + frequency],
                  .product_pitch = frequencies},
                 strips);
      }
    }
  }

  void transform_back(int image, Workspace& workspace) const {
    const Rings all = rings();
    const Phasor handicap = bias();
    const ProductStrip* strips = &workspace.products[image * all.frequencies()];
    for (int lane = 0; lane < kStripReferences; ++lane) {
      Phasor* spectrum = &workspace.correlations[lane * all.samples];
      for (int frequency = 0; frequency < all.frequencies(); ++frequency) {
        const ProductStrip& strip = strips[frequency];
        const Products sums{strip.re_re[lane], strip.re_im[lane], strip.im_re[lane],
                            strip.im_im[lane]};
        sums.store(spectrum, frequency, all.samples, handicap);
      }
    }
    inverse_.transform(as_complex(workspace.correlations), FftDirection::inverse);
  }

  // Only the best reference's scores are searched one by one.
  [[nodiscard]] Peak peak_of(int strip, const Workspace& workspace) const {
    const int samples = rings().samples;
    const int first = strip * kStripReferences;
    const auto correlation = [&](int lane) {
      return std::span(workspace.correlations).subspan(lane * samples, samples);
    };
    Lanes tops{};
    const int lanes = std::min(kStripReferences, references() - first);
    for (int lane = 0; lane < lanes; ++lane) tops[lane] = highest(correlation(lane));
    const auto best =
        static_cast<int>(std::max_element(tops.begin(), tops.begin() + lanes) - tops.begin());

    const std::span<const float> scores(&correlation(best).front().re, 2 * samples);
    const auto within = static_cast<int>(std::ranges::find(scores, tops[best]) - scores.begin());
    return peak_at(correlation(best).data(), (first + best) * 2 * samples + within, samples);
  }

  int strips_;
  int depth_;
  std::int64_t size_;
  cpu::Vector<Strip> references_;  // [strip][frequency][ring]
  cpu::Vector<Phasor> particles_;  // [polar image][frequency][ring]
  cpu::Vector<Peak> strip_peaks_;  // [polar image][strip]
  cpu::Fft inverse_;
};

}  // namespace

EngineVariant<Aligner> cpu_tuned() {
  return make_variant<Tuned>(
      {.name = "tuned",
       .summary = "Matrix products in SIMD, transformed and searched while in the cache",
       .knobs = {threads_knob()},
       .tolerance = kTolerance,
       .fused_stages = {kPeakStage}});
}

}  // namespace triptych::align
