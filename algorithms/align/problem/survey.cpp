#include "algorithms/align/problem/survey.hpp"

#include <algorithm>
#include <numeric>

#include "algorithms/align/align.hpp"
#include "algorithms/align/problem/ctf.hpp"
#include "algorithms/align/problem/resize.hpp"
#include "algorithms/align/problem/task.hpp"
#include "backends/cpu/device.hpp"

namespace triptych::align {
namespace {

constexpr double kSurveySide = 28;
constexpr int kSurveyRingSamples = 64;
// At the survey's resolution, this many views represent a whole map. The user's references may all
// differ, so more of them are kept.
constexpr std::int64_t kMaxSurveyViews = 128;
constexpr std::int64_t kMaxSurveyReferences = 2048;

constexpr double kMinStandardErrors = 3;

// Indices below `count`, ordered so that any prefix is also spread over the whole range.
std::vector<std::int64_t> spread_indices(std::int64_t count, std::int64_t most) {
  auto stride = static_cast<std::int64_t>(static_cast<double>(count) / std::numbers::phi);
  while (std::gcd(stride, count) != 1) ++stride;
  std::vector<std::int64_t> indices;
  for (std::int64_t i = 0; i < std::min(count, most); ++i) indices.push_back(i * stride % count);
  return indices;
}

Array sampled_references(const Array& references, std::int64_t most) {
  const Extent size = image_size(references.layout());
  const auto indices = spread_indices(image_count(references.layout()), most);
  Array sample({.shape = {std::ssize(indices), size.y, size.x}});
  auto next = sample.values().begin();
  for (const std::int64_t index : indices) {
    next = std::ranges::copy(image_in(references, index), next).out;
  }
  return sample;
}

// More references leave time for fewer particles.
std::int64_t sample_size(const Array& references) {
  constexpr std::int64_t kPairs = 8192;
  return std::clamp<std::int64_t>(kPairs / image_count(references.layout()), 48, 256);
}

// The survey wraps each image around, which would turn a slope in the background into an edge.
void remove_slope(const Extent& size, std::span<float> image) {
  for (const auto& [side, stride] : {std::pair{size.x, std::int64_t{1}}, {size.y, size.x}}) {
    const auto from_middle = [count = side, step = stride](std::size_t pixel) {
      const std::int64_t place = static_cast<std::int64_t>(pixel) / step % count;
      return static_cast<double>(2 * place - (count - 1));
    };
    double products = 0;
    double squares = 0;
    for (std::size_t i = 0; i < image.size(); ++i) {
      products += from_middle(i) * image[i];
      squares += from_middle(i) * from_middle(i);
    }
    for (std::size_t i = 0; squares > 0 && i < image.size(); ++i) {
      image[i] -= static_cast<float>(products / squares * from_middle(i));
    }
  }
}

Array sampled_particles(const Settings& settings, const Inputs& files, std::int64_t most,
                        double shrink, const Extent& size) {
  const Extent full = image_size(files.layout(kParticles));
  const auto indices = spread_indices(image_count(files.layout(kParticles)), most);
  Array sample({.shape = {std::ssize(indices), size.y, size.x}});
  auto next = sample.values().begin();
  const bool flips_phases = settings.has("phase-flip") && settings.is_on("phase-flip");
  std::vector<float> scratch;
  for (const std::int64_t index : indices) {
    std::span<const float> image = files.images(kParticles, index, 1, scratch);
    if (flips_phases) {
      scratch = phase_flipped(image, index, files);
      image = scratch;
    }
    Array particle({.shape = {full.y, full.x}}, image);
    remove_slope(full, particle.values());
    const Array shrunken = resized(particle, shrink, size);
    next = std::ranges::copy(shrunken.values(), next).out;
  }
  return sample;
}

double shrink_factor(const Extent& size) {
  return std::min(1.0, kSurveySide / static_cast<double>(std::min(size.x, size.y)));
}

Extent shrunken_size(const Extent& size, double shrink) {
  return {std::llround(static_cast<double>(size.x) * shrink),
          std::llround(static_cast<double>(size.y) * shrink)};
}

// The grid of shifts reaches a third of the image's side from the centre.
Search wide_search(const Extent& size, bool mirror) {
  const auto reach = static_cast<int>(std::min(size.x, size.y) / 3);
  const Search search{.image = size,
                      .shifts = 2 * reach + 1,
                      .rings = particle_radius(size),
                      .ring_samples = kSurveyRingSamples,
                      .mirror = mirror};
  return search.with_margin();
}

}  // namespace

Gains::Gains(const std::vector<Match>& matches, const std::vector<Match>& rivals) {
  for (std::size_t i = 0; i < std::min(matches.size(), rivals.size()); ++i) {
    gains_.push_back(matches[i].score - rivals[i].score);
  }
}

double Gains::mean() const {
  return std::reduce(gains_.begin(), gains_.end()) / static_cast<double>(gains_.size());
}

// Blank particles gain exactly 0, and do not count. If too few remain for a test, none may lose.
bool Gains::is_significant() const {
  const std::size_t nonzero = gains_.size() - std::ranges::count(gains_, 0.0);
  const double average = mean();
  if (nonzero < kMinTested) return std::ranges::min(gains_) >= 0;
  double squares = 0;
  for (const double gain : gains_) squares += (gain - average) * (gain - average);
  const auto count = static_cast<double>(gains_.size());
  return average > kMinStandardErrors * std::sqrt(squares / (count - 1) / count);
}

// The gain must exceed both the largest loss, which shows what chance can do, and half the mean
// gain.
bool Gains::is_clear(std::size_t particle) const {
  return gains_[particle] > std::max({0.0, -std::ranges::min(gains_), mean() / 2});
}

Survey::Survey(const Settings& settings, const Inputs& files, const Array& references)
    : shrink_(shrink_factor(image_size(files.layout(kParticles)))),
      size_(shrunken_size(image_size(files.layout(kParticles)), shrink_)),
      mirror_(settings.is_on("mirror")),
      references_(sampled_references(references,
                                     settings.has("map") ? kMaxSurveyViews : kMaxSurveyReferences)),
      particles_(sampled_particles(settings, files, sample_size(references_), shrink_, size_)) {}

std::vector<Match> Survey::matches(ReferenceFit fit, std::int64_t most) const {
  const Search search = wide_search(size_, mirror_);
  const std::int64_t count = std::min(most, image_count(particles_.layout()));
  const Array references = resized(references_, fit.scale * shrink_, search.image, fit.sign);
  const auto sample = particles_.values().first(count * size_.count());
  std::vector<float> particles(sample.begin(), sample.end());
  if (fit.first_zero > 0) flip_phases(particles, size_, fit.first_zero);
  particles = wrapped_around(particles, size_, search.image);

  cpu::Device device;
  StageClock clock(device);
  const Options options{search, static_cast<int>(image_count(references.layout())),
                        static_cast<int>(count)};
  const auto aligner = make_engine<Aligner>(device, "tuned", options);
  aligner->set_references(references.values(), clock);
  std::vector<Match> found = aligner->match(particles, clock);
  for (Match& match : found) {
    match.pose.shift = {match.pose.shift.x / shrink_, match.pose.shift.y / shrink_};
  }
  return found;
}

}  // namespace triptych::align
