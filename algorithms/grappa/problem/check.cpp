#include "algorithms/grappa/problem/check.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>
#include <set>

#include "algorithms/element_check.hpp"
#include "algorithms/grappa/problem/fourier.hpp"
#include "algorithms/grappa/problem/synthetic.hpp"
#include "algorithms/grappa/reference.hpp"
#include "algorithms/random.hpp"
#include "backends/cpu/device.hpp"

namespace triptych::grappa {
namespace {

constexpr std::int64_t kComparedSamples = 4096;  // of a pattern
constexpr std::size_t kComparedPatterns = 5;
constexpr double kMaxGain = 1.5;

struct Expectation {
  std::int64_t sample;
  Estimate estimate;
};

// A seeded choice among what the pattern fills. Every fourth lies in its first or last gap, or at
// its first or last point.
void expect_samples(const Task& task, const Inputs& inputs, std::int64_t slice,
                    const Pattern& pattern, std::vector<Expectation>& expected) {
  const Options& options = task.options;
  const Sampling& sampling = task.samplings[slice];
  const Kspace kspace = task.kspace_of(inputs, slice);
  const Reference reference(pattern.stencil, options, task.calibration_of(inputs, slice),
                            sampling.block);
  const std::uint64_t seed = task.settings.integer("seed");
  std::uint64_t draws = 0;
  const auto draw = [&](std::int64_t count, bool at_edge = false) {
    if (at_edge) return random_index(seed, draws++, 2) * (count - 1);
    return random_index(seed, draws++, count);
  };
  for (std::int64_t i = 0; i < kComparedSamples; ++i) {
    const std::int64_t coil = i % options.size.z;
    const std::int64_t kind = draw(8);
    const int gap = pattern.gaps[draw(std::ssize(pattern.gaps), kind == 0)];
    const std::int64_t line = gap + draw(pattern.stencil.target_lines);
    const std::int64_t point = pattern.points.first + draw(pattern.points.count(), kind == 1);
    if (line < 0 || line >= kspace.lines() || sampling.kept[line].has(static_cast<int>(point)))
      continue;
    expected.push_back({slice * options.size.count() + kspace.index(coil, line, point),
                        reference.estimate(kspace, gap, coil, line, point)});
  }
}

// Each pattern costs a calibration, so only a few are compared: the one that fills the most, and
// others spread over the rest.
std::vector<Expectation> expectations(const Task& task, const Inputs& inputs, std::int64_t slice) {
  std::vector<Pattern> patterns = find_patterns(task.options, task.samplings[slice]);
  std::ranges::stable_sort(patterns, std::greater(), [](const Pattern& pattern) {
    return std::ssize(pattern.gaps) * pattern.stencil.target_lines * pattern.points.count();
  });
  const std::size_t compared = std::min(patterns.size(), kComparedPatterns);
  std::vector<Expectation> expected;
  for (std::size_t i = 0; i < compared; ++i)
    expect_samples(task, inputs, slice, patterns[i * patterns.size() / compared], expected);
  return expected;
}

std::vector<float> true_images(const Task& task, const Inputs& inputs) {
  if (!task.synthetic && !inputs.arrays.contains(kTruth)) return {};
  const Extent size = task.options.size;
  const CoilTransform transform(size);
  std::vector<float> images(task.image_layout().count());
  std::vector<Phasor> full(size.count());
  for (std::int64_t slice = 0; slice < task.slices(); ++slice) {
    if (task.synthetic) {
      full = synthetic_slice(task, slice);
    } else {
      std::memcpy(full.data(), host_slice_of(inputs, kTruth, slice).data(),
                  full.size() * sizeof(Phasor));
    }
    const auto image = std::span(images).subspan(slice * size.x * size.y, size.x * size.y);
    transform.make_image(full.data(), full.data(), image, cpu::default_threads());
  }
  return images;
}

double length_of(std::span<const float> values) {
  double squares = 0;
  for (const double value : values) squares += value * value;
  return std::sqrt(squares);
}

// How much stronger the filled lines are than the acquired ones on either side. Signal is about as
// strong, so the excess is magnified noise.
double gain_of(const Kspace& filled, const Sampling& sampling) {
  const std::vector<double> powers = filled.line_powers();
  double found = 0;
  double due = 0;
  for (std::size_t i = 1; i < sampling.whole_lines.size(); ++i) {
    const int before = sampling.whole_lines[i - 1];
    const int after = sampling.whole_lines[i];
    for (int line = before + 1; line < after; ++line) {
      if (sampling.kept[line].count() > 0) continue;
      found += powers[line];
      due += std::midpoint(powers[before], powers[after]);
    }
  }
  return due > 0 ? std::sqrt(found / due) : 0;
}

// Both outputs come in one piece, and the image first.
class GrappaCheck final : public Check {
 public:
  GrappaCheck(const Task& task, const Inputs& inputs)
      : task_(task),
        given_(inputs.arrays.at(kKspace)),
        compared_{0, task.slices() - 1},
        truth_(true_images(task, inputs)) {
    for (const std::int64_t slice : compared_)
      std::ranges::move(expectations(task, inputs, slice), std::back_inserter(expected_));
  }

  void inspect(const std::string& output, std::int64_t /*offset*/,
               std::span<const float> values) override {
    if (output == kImage) {
      images_.assign(values.begin(), values.end());
      return;
    }
    seen_ = {};
    compare_samples(values);
    const std::int64_t floats = 2 * task_.options.size.count();
    for (std::int64_t slice = 0; slice < task_.slices(); ++slice) {
      if (!keeps_samples(slice, values.subspan(slice * floats, floats))) seen_.error = INFINITY;
      compare_image(slice, values.subspan(slice * floats, floats));
    }
    warn_of_noise(values.subspan(task_.slices() / 2 * floats, floats),
                  task_.samplings[task_.slices() / 2]);
    score();
  }

  Assessment conclude() override {
    images_.clear();
    return std::exchange(seen_, {.error = INFINITY});
  }

 private:
  void note(double miss, double scale) {
    if (miss > 0) seen_.error = std::max(seen_.error, miss / scale);
  }

  void compare_samples(std::span<const float> filled) {
    for (const auto& [sample, right] : expected_) {
      const std::complex<double> seen(filled[2 * sample], filled[2 * sample + 1]);
      note(std::abs(seen - right.value), right.scale);
    }
  }

  [[nodiscard]] bool keeps_samples(std::int64_t slice, std::span<const float> parts) const {
    const Sampling& sampling = task_.samplings[slice];
    const Kspace filled{parts, task_.options.size, sampling.axis};
    const Kspace given{given_->values().subspan(slice * parts.size(), parts.size()), filled.size,
                       sampling.axis};
    for (std::int64_t coil = 0; coil < filled.size.z; ++coil) {
      for (std::int64_t line = 0; line < filled.lines(); ++line) {
        for (int point = sampling.kept[line].first; point < sampling.kept[line].end; ++point) {
          if (filled(coil, line, point) != given(coil, line, point)) return false;
        }
      }
    }
    return true;
  }

  // By Parseval's theorem, the image is as long a vector as its k-space.
  void compare_image(std::int64_t slice, std::span<const float> filled) {
    const Extent size = task_.options.size;
    const auto image = std::span(images_).subspan(slice * size.x * size.y, size.x * size.y);
    const double length = length_of(filled);
    note(std::abs(length_of(image) - length), length);
    if (!compared_.contains(slice)) return;
    const double brightest = largest_magnitude(image);
    for (const std::int64_t row : {size.y / 3, size.y - 1}) {
      const std::vector<double> right = reference_image_row(filled, size, row);
      for (std::int64_t x = 0; x < size.x; ++x)
        note(std::abs(image[row * size.x + x] - right[x]), brightest);
    }
  }

  void warn_of_noise(std::span<const float> slice, const Sampling& sampling) {
    const double gain = gain_of({slice, task_.options.size, sampling.axis}, sampling);
    if (gain < kMaxGain) return;
    seen_.warnings.push_back(
        fmt::format("noise makes the filled lines {:.1f} times as strong as the acquired ones; try "
                    "a larger `regularization` or a smaller `kernel`",
                    gain));
  }

  void score() {
    const double length = length_of(truth_);
    if (length == 0) return;
    std::vector<float> misses(truth_.size());
    std::ranges::transform(images_, truth_, misses.begin(), std::minus());
    seen_.quality[kImageError] = length_of(misses) / length;
  }

  Task task_;
  std::shared_ptr<const Array> given_;
  std::set<std::int64_t> compared_;
  std::vector<float> truth_;
  std::vector<Expectation> expected_;
  std::vector<float> images_;
  Assessment seen_{.error = INFINITY};
};

}  // namespace

std::unique_ptr<Check> make_check(const Task& task, const Inputs& inputs) {
  return std::make_unique<GrappaCheck>(task, inputs);
}

}  // namespace triptych::grappa
