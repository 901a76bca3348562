// What the cpu variants share: every stage up to the spectra.
#pragma once

#include "algorithms/align/align.hpp"
#include "backends/cpu/buffer.hpp"
#include "backends/cpu/device.hpp"
#include "backends/cpu/fft.hpp"

namespace triptych::align {

inline std::span<Complex> as_complex(std::span<Phasor> values) {
  return {reinterpret_cast<Complex*>(values.data()), values.size()};
}

// Equally long rows, each aligned as FFTW wants.
class FftRows {
 public:
  FftRows(Device& device, std::int64_t rows, std::int64_t length, const std::string& what)
      : length_(length), pitch_(length + length % 2), values_(device, rows * pitch_, what) {}

  std::span<Phasor> operator[](std::int64_t row) {
    return {&values_[row * pitch_], static_cast<std::size_t>(length_)};
  }

 private:
  std::int64_t length_;
  std::int64_t pitch_;
  cpu::Vector<Phasor> values_;
};

class CpuAligner : public Aligner {
 public:
  using DeviceType = cpu::Device;

 protected:
  CpuAligner(cpu::Device& device, const Options& options, const Settings& knobs,
             const MemoryNeeds& needs);

  [[nodiscard]] int threads() const { return threads_; }
  Peak& peak(int polar_image) { return peaks_[polar_image]; }

  // Calls store(image, ring, frequency, value) for the spectra of the tile's first polar images.
  template <class Store>
  void for_each_coefficient(int count, const Store& store) {
    const Rings all = rings();
#pragma omp parallel for num_threads(threads_)
    for (int image = 0; image < count; ++image) {
      for (int pair = 0; pair < all.pairs(); ++pair) {
        const Phasor* transformed = &polar_[image][pair * all.samples];
        for (int frequency = 0; frequency < all.frequencies(); ++frequency) {
          const RingPair both = separate(transformed, frequency, all.samples);
          store(image, 2 * pair, frequency, both.inner);
          store(image, 2 * pair + 1, frequency, both.outer);
        }
      }
    }
  }

 private:
  void upload(ArrayView<const float> images) final { images_ = images; }
  void resample(const Resampler& resampler, Tile tile) final;
  void normalise(int count) final;
  void transform(int count) final;
  void download(std::span<Peak> peaks) final;

  int threads_;
  std::vector<Phasor> directions_;
  std::span<const float> images_;
  FftRows polar_;
  cpu::Fft fft_;
  cpu::Vector<Peak> peaks_;
};

EngineVariant<Aligner> cpu_tuned();

}  // namespace triptych::align
