#include "algorithms/align/problem/judge.hpp"

#include <algorithm>
#include <set>

#include "algorithms/align/problem/synthetic.hpp"
#include "algorithms/random.hpp"

namespace triptych::align {
namespace {

constexpr int kSampledRivals = 4;
// A tolerance in grid steps, which covers the rounding of a pose to float32.
constexpr double kSlack = 0.01;

// The nearest step, or the two nearest where a parabola's vertex lies half way.
std::set<int> nearest_steps(double place) {
  return {static_cast<int>(std::lround(place - kSlack)),
          static_cast<int>(std::lround(place + kSlack))};
}

// Returns 0 if the parabola through the scores has its vertex at `offset`.
double parabola_error(double before, double middle, double after, double offset) {
  return std::abs(offset * (2 * middle - before - after) - (after - before) / 2);
}

// Converts a ring centre's x or y to a column or row of the grid of shifts.
double place_of(const Search& search, double coordinate) {
  return coordinate / search.shift_step + search.middle();
}

}  // namespace

Judge::Judge(Task task, const Inputs& inputs, std::int64_t particle, bool exhaustive)
    : task_(std::move(task)),
      references_(task_.references_in(inputs)),
      particle_(particle),
      exhaustive_(exhaustive) {
  std::vector<float> scratch;
  std::span<const float> image = inputs.images(kParticles, particle, 1, scratch);
  image = task_.padded(task_.corrected(image, particle, inputs, scratch), scratch);
  image_.assign(image.begin(), image.end());
}

double Judge::error_of(const Match& match) {
  const Search& search = task_.search;
  const Point centre = match.pose.centre();
  double least = INFINITY;
  for (const int row : nearest_steps(place_of(search, centre.y))) {
    for (const int column : nearest_steps(place_of(search, centre.x))) {
      if (std::min(column, row) < 0 || std::max(column, row) >= search.shifts) continue;
      least = std::min(least, error_at(match, column, row));
    }
  }
  return least;
}

// The error, supposing that the peak was found at that column and row of the grid.
double Judge::error_at(const Match& match, int column, int row) {
  const Search& search = task_.search;
  const Pose& pose = match.pose;
  const Pairing pairing{row * search.shifts + column, match.reference};
  const std::vector<double> by_turn = scores(pairing, pose.mirror);
  const double to_beat = best_rival(pairing) + (pose.mirror ? search.handicap() : 0);

  const int samples = search.ring_samples;
  const auto score = [&](int turn) { return by_turn[(turn % samples + samples) % samples]; };
  const double turn = pose.turn() / 360 * samples;
  double least = INFINITY;
  for (const int step : nearest_steps(turn)) {
    const double angle_error =
        parabola_error(score(step - 1), score(step), score(step + 1), turn - step);
    const double score_error = std::abs(match.score - score(step));
    least = std::min(least, std::max({angle_error, score_error, to_beat - score(step)}));
  }

  const double across = place_of(search, pose.centre().x) - column;
  const double down = place_of(search, pose.centre().y) - row;
  return std::max({least, shift_error(pairing.shift, column, 1, across),
                   shift_error(pairing.shift, row, search.shifts, down)});
}

double Judge::shift_error(int shift, int place, int stride, double offset) {
  if (!task_.search.is_inner(place)) return std::abs(offset) < kSlack ? 0 : INFINITY;
  if (!exhaustive_) return 0;
  return parabola_error(best_at(shift - stride), best_at(shift), best_at(shift + stride), offset);
}

double Judge::best_rival(Pairing pairing) {
  const Search& search = task_.search;
  double best = best_of(pairing);
  if (exhaustive_) {
    for (int shift = 0; shift < search.shift_count(); ++shift)
      best = std::max(best, best_at(shift));
    return best;
  }
  std::vector<Pairing> rivals;
  for (const int shift : search.neighbours(pairing.shift))
    rivals.push_back({shift, pairing.reference});
  for (int draw = 0; draw < kSampledRivals; ++draw) {
    const std::int64_t position = particle_ * kSampledRivals + draw;
    rivals.push_back({pairing.shift, random_index(task_.seed, position, task_.references)});
  }
  if (task_.synthetic) {
    const Match truth = true_match(task_, particle_);
    const auto step = [&](double at) {
      return static_cast<int>(std::lround(place_of(search, at)));
    };
    const Point centre = truth.pose.centre();
    rivals.push_back({step(centre.y) * search.shifts + step(centre.x), truth.reference});
  }
  for (const Pairing rival : rivals) best = std::max(best, best_of(rival));
  return best;
}

double Judge::best_at(int shift) {
  double best = -INFINITY;
  for (int reference = 0; reference < task_.references; ++reference) {
    best = std::max(best, best_of({shift, reference}));
  }
  return best;
}

double Judge::best_of(Pairing pairing) {
  const auto [known, is_new] = bests_.emplace(pairing, 0);
  if (is_new) {
    known->second = std::max(std::ranges::max(scores(pairing, false)),
                             std::ranges::max(scores(pairing, true)) - task_.search.handicap());
  }
  return known->second;
}

std::vector<double> Judge::scores(Pairing pairing, bool mirror) const {
  const Search& search = task_.search;
  const std::int64_t pixels = search.image.count();
  const auto reference = references_->values().subspan(pairing.reference * pixels, pixels);
  return scores_by_turn(polar_image(search, image_, search.centre(pairing.shift)),
                        polar_image(search, reference, {}), mirror);
}

}  // namespace triptych::align
