#include <fmt/core.h>

#include "algorithms/align/align.hpp"
#include "algorithms/align/refine.hpp"

namespace triptych::align {
namespace {

void require_range(std::int64_t value, std::int64_t least, std::int64_t most, const char* what) {
  if (value >= least && value <= most) return;
  throw bad_input(fmt::format("an alignment takes from {} to {} {}", least, most, what));
}

Options validated(const Options& options) {
  const Search& search = options.search;
  require_range(search.image.x, 3, kMaxSide, "columns");
  require_range(search.image.y, 3, kMaxSide, "rows");
  require_range(options.references, 1, kMaxReferences, "references");
  require_range(search.shifts, 1, kMaxShifts, "shifts along a side");
  if (!(search.shift_step > 0)) throw bad_input("the step between shifts must be above 0");
  require_range(search.rings, 1, std::min(search.max_rings(), kMaxRings), "rings here");
  require_range(search.ring_samples, kMinSamples, kMaxSamples, "samples on a ring");
  return options;
}

}  // namespace

// The CPU takes fewer, to show its progress more often.
int images_in_batch(const Extent& image, const Device& device) {
  const std::int64_t most = device.info().backend == Backend::cpu ? 64 : 256;
  const std::int64_t bytes = std::min(32 * kMebibyte, device.memory_limit() / 8);
  return static_cast<int>(std::clamp<std::int64_t>(bytes / kFloatBytes / image.count(), 1, most));
}

// A batch is cut into equal tiles, since a GPU's FFT costs as much for a tile that is not full.
int fit_tile(const Options& options, const Device& device, const MemoryNeeds& needs) {
  constexpr std::int64_t kMaxTile = 4096;
  constexpr int kEnoughForReferences = 64;
  const Search search = validated(options).search;
  const std::int64_t spare =
      device.memory_left() - needs.fixed - options.references * needs.per_reference;
  const std::int64_t each =
      needs.per_polar_image + 2 * kFloatBytes * rings_of(options).polar_size();
  const std::int64_t fitting =
      std::clamp<std::int64_t>(std::min(spare / 2, needs.per_tile) / each, 1, kMaxTile);
  const int particles = std::min(options.particles, images_in_batch(search.image, device));
  const int wanted = std::max(particles * search.shift_count(),
                              std::min(options.references, kEnoughForReferences));
  return static_cast<int>(ceil_div(wanted, ceil_div(wanted, fitting)));
}

Aligner::Aligner(const Device& device, const Options& options, int tile_size)
    : options_(validated(options)),
      tile_size_(tile_size),
      images_at_once_(std::min(images_in_batch(options.search.image, device),
                               std::max(options.references, options.particles))) {}

void Aligner::set_references(ArrayView<const float> images, StageClock& clock) {
  const std::int64_t pixels = search().image.count();
  if (std::ssize(images) != references() * pixels) {
    throw bad_input(fmt::format("this aligner takes {} references of {}x{}", references(),
                                search().image.x, search().image.y));
  }
  for (int first = 0; first < references(); first += images_at_once_) {
    const int count = std::min(images_at_once_, references() - first);
    clock.upload([&] { upload(images.subspan(first * pixels, count * pixels)); });
    prepare(1, count, clock, [&](Tile tile) {
      clock.part(kFftStage, [&] { keep_references({first + tile.first, tile.count}); });
    });
  }
  has_references_ = true;
}

std::vector<Match> Aligner::match(ArrayView<const float> particles, StageClock& clock) {
  const std::size_t pixels = search().image.count();
  if (!has_references_) throw bad_input("no references have been set yet");
  if (particles.size() % pixels != 0) {
    throw bad_input(fmt::format("this aligner takes whole particles of {}x{}", search().image.x,
                                search().image.y));
  }
  std::vector<Match> matches;
  while (!particles.empty()) {
    const std::size_t values = std::min(particles.size(), images_at_once_ * pixels);
    match_batch(particles.first(values), matches, clock);
    particles = particles.subspan(values);
  }
  return matches;
}

void Aligner::match_batch(ArrayView<const float> particles, std::vector<Match>& matches,
                          StageClock& clock) {
  const auto count = static_cast<int>(std::ssize(particles) / search().image.count());
  const std::size_t shifts = search().shift_count();
  clock.upload([&] { upload(particles); });
  prepare(search().shifts, count, clock, [&](Tile tile) {
    clock.part(kFftStage, [&] { keep_particles(tile.count); });
    find_peaks(tile, clock);
  });

  std::vector<Peak> peaks(count * shifts, {NAN, NAN, NAN, 0});
  clock.download([&] { download(peaks); });
  clock.compute([&] {
    for (std::size_t first = 0; first < peaks.size(); first += shifts) {
      matches.push_back(refine(search(), std::span(peaks).subspan(first, shifts)));
    }
  });
}

void Aligner::prepare(int shifts, int images, StageClock& clock,
                      const std::function<void(Tile)>& use) {
  const Resampler resampler{.rings = rings(),
                            .columns = static_cast<int>(search().image.x),
                            .rows = static_cast<int>(search().image.y),
                            .shifts = shifts,
                            .step = static_cast<float>(search().shift_step)};
  const int total = images * shifts * shifts;
  clock.compute([&] {
    for (int first = 0; first < total; first += tile_size_) {
      const Tile tile{first, std::min(tile_size_, total - first)};
      clock.part(kResampleStage, [&] { resample(resampler, tile); });
      clock.part(kNormaliseStage, [&] { normalise(tile.count); });
      clock.part(kFftStage, [&] { transform(tile.count); });
      use(tile);
    }
  });
}

// Four multiply-adds for each ring and frequency.
Demands Aligner::demands(double polar_images) const {
  const double terms = polar_images * references() * rings().count * rings().frequencies();
  const Amounts amounts{{Resource::fma, 8 * terms}};
  return {{"compute", amounts}, {kCorrelateStage, amounts}};
}

std::vector<Phasor> Aligner::directions() const {
  std::vector<Phasor> all;
  for (int sample = 0; sample < rings().samples; ++sample) {
    const Point direction = search().direction(sample);
    all.push_back({static_cast<float>(direction.x), static_cast<float>(direction.y)});
  }
  return all;
}

}  // namespace triptych::align
