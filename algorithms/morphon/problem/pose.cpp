#include "algorithms/morphon/problem/pose.hpp"

#include <numbers>
#include <numeric>

#include "algorithms/morphon/problem/shifts.hpp"

namespace triptych::morphon {
namespace {

constexpr double kDegree = std::numbers::pi / 180;
// Overlaps, as shares of the smaller image's unmasked area. The search allows less than is
// accepted, so that a pose which merely stopped at the search's limit is rejected.
constexpr double kMinOverlap = 0.33;
constexpr double kMinOverlapSearched = 0.25;

// By Rodrigues' formula.
Vec3d turned(const Vec3d& point, const Vec3d& turn) {
  const double angle = length(turn);
  if (angle == 0) return point;
  const Vec3d axis = 1 / angle * turn;
  return std::cos(angle) * point + std::sin(angle) * cross(axis, point) +
         (1 - std::cos(angle)) * dot(axis, point) * axis;
}

Vec3d centre_of(const Extent& size) {
  return 0.5 * last_place(size);
}

GridMap map_of(const Similarity& pose, const Extent& size, const Vec3d& spacing,
               const Vec3d& centre) {
  GridMap map{.size = size, .is_same_grid = false};
  for (Vec3d& step : map.steps) step = pose.zoom * turned(step * spacing, pose.turn) / spacing;
  map.origin = centre + pose.shift / spacing - map(centre);
  return map;
}

// An image is tried at every 10°, and a volume at every 20° up to 60° about any axis.
std::vector<Vec3d> turns_to_try(int dimensions) {
  std::vector<Vec3d> turns;
  if (dimensions == 2) {
    for (int step = -17; step <= 18; ++step) turns.push_back({0, 0, 10 * kDegree * step});
    return turns;
  }
  const Extent steps{7, 7, 7};
  for (std::int64_t i = 0; i < steps.count(); ++i) {
    const Vec3d step = place_of(i, steps) - centre_of(steps);
    if (length(step) <= 3) turns.push_back(20 * kDegree * step);
  }
  return turns;
}

struct Match {
  Similarity pose;
  double correlation = 0;
  double overlap = 0;
  double score = 0;
};

// Compares two thumbnails.
class PoseSearch {
 public:
  PoseSearch(const Pair& pair, const Options& options, std::int64_t cells)
      : dimensions_(options.dimensions()) {
    const Vec3d sides = cell_sides(options.size, options.spacing, cells);
    fixed_ = make_thumbnail(options.size, pair.fixed->view(), pair.fixed_mask(), sides);
    moving_ = make_thumbnail(options.size, pair.moving->view(), pair.moving_mask(), sides);
    spacing_ = sides * options.spacing;
    centre_ = (centre_of(options.size) - 0.5 * (sides - Vec3d{1, 1, 1})) / sides;
    shown_ = std::min(weight_of(fixed_), weight_of(moving_));
  }

  [[nodiscard]] Match match(const Similarity& pose) const {
    const Image<Cell> other = posed(pose);
    Correlation correlation;
    for (std::int64_t i = 0; i < std::ssize(other.values()); ++i)
      correlation.add(fixed_[i].value, other[i].value, fixed_[i].weight * other[i].weight);
    return scored(pose, correlation);
  }

  // Each turn at its best shift, with the best first.
  [[nodiscard]] std::vector<Match> candidates() const {
    const std::vector<Vec3d> turns = turns_to_try(dimensions_);
    std::vector<Match> matches(turns.size());
#pragma omp parallel for schedule(dynamic)
    for (std::size_t i = 0; i < turns.size(); ++i) matches[i] = best_shift(turns[i]);
    std::ranges::stable_sort(matches, std::greater{}, &Match::score);
    return matches;
  }

  // By a compass search, with steps from half a cell to an eighth.
  [[nodiscard]] Match refined(const Similarity& start) const {
    constexpr int kMaxRounds = 20;
    Match best = match(start);
    double step = 0.5;
    for (int round = 0; round < kMaxRounds && step > 0.1; ++round) {
      const double before = best.score;
      for (const Similarity& move : moves(step)) {
        const Similarity& pose = best.pose;
        const Match next =
            match({pose.turn + move.turn, pose.shift + move.shift, pose.zoom * move.zoom});
        if (next.score > best.score) best = next;
      }
      if (best.score == before) step /= 2;
    }
    return best;
  }

 private:
  static double weight_of(const Image<Cell>& cells) {
    return std::accumulate(cells.values().begin(), cells.values().end(), Cell{}).weight;
  }

  // The score is Fisher's z times the square root of the overlap, since evidence grows with both.
  [[nodiscard]] Match scored(const Similarity& pose, const Correlation& correlation) const {
    const double overlap = correlation.weight() / shown_;
    const double value = correlation.value();
    if (!(overlap >= kMinOverlapSearched) || !std::isfinite(value)) return {pose};
    return {pose, value, overlap, std::atanh(0.999 * value) * std::sqrt(overlap)};
  }

  [[nodiscard]] Image<Cell> posed(const Similarity& pose) const {
    const Extent& size = fixed_.size();
    const GridMap map = map_of(pose, size, spacing_, centre_);
    const Vec3d last = last_place(size);
    return {size, [&](std::int64_t i) {
              const Vec3d there = map(place_of(i, size));
              const double inside = 1 + std::min({smallest(there), smallest(last - there), 0.0});
              if (inside <= 0) return Cell{};
              const Cell cell = moving_.at(there);
              return Cell{cell.value, inside * cell.weight};
            }};
  }

  // Tries shifts in whole cells: up to two thirds of each side, but a sixth for a volume that is
  // also turned.
  [[nodiscard]] Match best_shift(const Vec3d& turn) const {
    const Extent& size = fixed_.size();
    const int sixths = dimensions_ == 3 && length(turn) > 0 ? 1 : 4;
    const auto count = [&](std::int64_t side) { return side * sixths / 6 * 2 + 1; };
    const Extent shifts{count(size.x), count(size.y), count(size.z)};
    const std::vector<Correlation> correlations =
        correlate_at_shifts(fixed_, posed({turn}), shifts);
    Match best;
    for (std::int64_t i = 0; i < std::ssize(correlations); ++i) {
      const Match next = scored({}, correlations[i]);
      if (!(next.score > best.score)) continue;
      const Vec3d shift = place_of(i, shifts) - centre_of(shifts);
      best = next;
      best.pose = {turn, turned(shift * spacing_, turn)};
    }
    return best;
  }

  // The angle that moves no point by more than a cell along either other axis.
  [[nodiscard]] double angle_of_a_cell(int axis) const {
    const int u = (axis + 1) % 3;
    const int v = (axis + 2) % 3;
    const Vec3d radius = centre_ * spacing_;
    return std::min(spacing_[u] / radius[v], spacing_[v] / radius[u]);
  }

  // Small changes of pose, each of which moves the thumbnail's rim by about `cells` cells.
  [[nodiscard]] std::vector<Similarity> moves(double cells) const {
    std::vector<Similarity> all;
    for (const double step : {-cells, cells}) {
      for (int axis = 0; axis < 3; ++axis) {
        const Vec3d way = step * kAxes.at(axis);
        if (axis < dimensions_) all.push_back({.shift = way * spacing_});
        if (axis == 2 || dimensions_ == 3) all.push_back({.turn = angle_of_a_cell(axis) * way});
      }
      all.push_back({.zoom = std::exp(step / length(centre_))});
    }
    return all;
  }

  int dimensions_;
  Image<Cell> fixed_;
  Image<Cell> moving_;
  Vec3d spacing_;  // of the cells
  Vec3d centre_;   // of the image, among the cells
  double shown_;
};

// The most that the pose moves the middle of a side by, in pixels of the coarsest level.
double coarse_distance(const Similarity& pose, const Options& options) {
  const GridMap map = pose.in_pixels(options);
  const Vec3d centre = centre_of(options.size);
  const Vec3d coarse = options.ratio(0, options.most_levels() - 1).as<double>();
  double most = 0;
  for (const Vec3d& axis : kAxes) {
    for (const Vec3d& place : {centre - centre * axis, centre + centre * axis})
      most = std::max(most, length((map(place) - place) / coarse));
  }
  return most;
}

// The pose found from the identity is kept unless another is clearly better, since a repeating
// pattern matches in many poses.
Similarity likeliest_pose(const PoseSearch& search, int dimensions) {
  constexpr std::size_t kRefined = 4;
  constexpr double kClearGain = 1.15;
  const Match near = search.refined({});
  // An oval head matches itself well upside down, which only an image is tried at.
  if (near.correlation > (dimensions == 2 ? 0.995 : 0.9)) return near.pose;
  Match best = near;
  const std::vector<Match> candidates = search.candidates();
  std::array<Match, kRefined> refined;
#pragma omp parallel for
  for (std::size_t i = 0; i < kRefined; ++i) refined.at(i) = search.refined(candidates[i].pose);
  for (const Match& far : refined) {
    if (far.score > std::max(best.score, kClearGain * near.score)) best = far;
  }
  return best.pose;
}

}  // namespace

GridMap Similarity::in_pixels(const Options& options) const {
  return map_of(*this, options.size, options.spacing, centre_of(options.size));
}

std::optional<Similarity> find_pose(const Pair& pair, const Options& options) {
  constexpr std::int64_t kMinPixels = 256;
  constexpr double kReach = 1.4;
  if (options.size.count() < kMinPixels) return std::nullopt;
  const std::int64_t cells = options.dimensions() == 2 ? 1200 : 5000;
  const Similarity rough = likeliest_pose(PoseSearch(pair, options, cells), options.dimensions());
  // Even within its reach, the Morphon's smoothing takes much of a turn out of the field.
  const bool is_turned = length(rough.turn) > 2 * kDegree;
  if (!is_turned && coarse_distance(rough, options) < kReach) return std::nullopt;

  const PoseSearch finer(pair, options, 6 * cells);
  const Match best = finer.refined(rough);
  const bool matches = best.correlation > 0.5 && best.overlap > kMinOverlap;
  const bool helps = best.score > 1.4 * finer.match({}).score;
  return matches && helps ? std::optional(best.pose) : std::nullopt;
}

}  // namespace triptych::morphon
