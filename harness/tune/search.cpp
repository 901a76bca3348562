#include "harness/tune/search.hpp"

#include <algorithm>
#include <cmath>

#include "harness/tune/lattice.hpp"

namespace triptych {
namespace {

struct Point {
  Attempt attempt;
  std::vector<int> place;
};

double steps_between(const Point& a, const Point& b) {
  double squares = 0;
  for (std::size_t i = 0; i < a.place.size(); ++i) squares += std::pow(a.place[i] - b.place[i], 2);
  return std::sqrt(squares);
}

template <class Points>
auto nearest(Points& points, const Point& to) {
  return std::ranges::min_element(points, {}, [&](const Point& p) { return steps_between(p, to); });
}

// A step may double the time, as halving the threads does.
double most_seconds(const Point& point, const std::vector<Point>& tried) {
  const Point& neighbour = *nearest(tried, point);
  return neighbour.attempt.seconds * std::exp2(steps_between(neighbour, point));
}

// The start comes first, and the others keep its values for the knobs that are not on an axis.
std::vector<Settings> candidates_from(const std::vector<Axis>& axes, const Settings& start) {
  std::vector<Settings> candidates{start};
  for (const Settings& values : combinations(axes)) {
    if (start.with(values) != start) candidates.push_back(start.with(values));
  }
  return candidates;
}

std::vector<Point> lay_out(const std::vector<Axis>& axes, const Settings& start) {
  const std::vector<Settings> candidates = candidates_from(axes, start);
  const Lattice lattice(names_of(axes), candidates);
  std::vector<Point> points;
  for (const Settings& candidate : candidates) {
    const Attempt untried{candidate};
    points.push_back({untried, lattice.place(candidate)});
  }
  return points;
}

}  // namespace

std::vector<Attempt> search(const std::vector<Axis>& axes, const Attempt& start,
                            const Screen& screen, double seconds) {
  std::vector<Point> untried = lay_out(axes, start.knobs);
  Point best = untried.front();
  best.attempt = start;
  untried.erase(untried.begin());
  std::vector<Point> tried{best};

  while (!untried.empty()) {
    const auto next = nearest(untried, best);
    Point point = *next;
    untried.erase(next);
    if (most_seconds(point, tried) > seconds) continue;
    point.attempt = screen(point.attempt.knobs, best.attempt.ms);
    seconds -= point.attempt.seconds;
    tried.push_back(point);
    if (point.attempt.ms < best.attempt.ms) best = point;
  }
  std::vector<Attempt> attempts(tried.size());
  std::ranges::transform(tried, attempts.begin(), &Point::attempt);
  std::ranges::stable_sort(attempts, {}, &Attempt::ms);
  return attempts;
}

std::size_t count_candidates(const std::vector<Axis>& axes, const Settings& start) {
  return candidates_from(axes, start).size();
}

}  // namespace triptych
