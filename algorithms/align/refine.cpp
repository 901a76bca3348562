#include "algorithms/align/refine.hpp"

#include <algorithm>

namespace triptych::align {
namespace {

// How far the vertex of the parabola through three scores lies from the middle one, the highest.
double vertex(double before, double middle, double after) {
  const double curvature = 2 * middle - before - after;
  return curvature > 0 ? std::clamp((after - before) / (2 * curvature), -0.5, 0.5) : 0;
}

bool is_mirrored(const Peak& peak) {
  return peak.index % 2 == 1;
}

int best_shift(std::span<const Peak> peaks) {
  const auto best = std::ranges::max_element(peaks, {}, &Peak::score);
  return static_cast<int>(best - peaks.begin());
}

}  // namespace

Match refine(const Search& search, std::span<const Peak> peaks) {
  const auto is_unwritten = [](const Peak& peak) { return std::isnan(peak.score); };
  if (std::ranges::any_of(peaks, is_unwritten)) return {.score = NAN};

  const int shift = best_shift(peaks);
  const Peak& peak = peaks[shift];
  const int reference = peak.index / 2 / search.ring_samples;
  const double score = peak.score + (is_mirrored(peak) ? search.handicap() : 0);
  if (std::abs(score) < kTieMargin / 2) return {.reference = reference};

  const auto refined = [&](int place, int stride) {
    if (!search.is_inner(place)) return 1.0 * place;
    return place + vertex(peaks[shift - stride].score, peak.score, peaks[shift + stride].score);
  };
  const Point centre = search.centre(refined(shift % search.shifts, 1),
                                     refined(search.row_of(shift), search.shifts));
  const int turn = peak.index / 2 % search.ring_samples;
  const double degrees =
      (turn + vertex(peak.before, peak.score, peak.after)) * 360 / search.ring_samples;
  return {reference, Pose::of_rings(is_mirrored(peak), centre, degrees),
          std::clamp(score, -1.0, 1.0)};
}

}  // namespace triptych::align
