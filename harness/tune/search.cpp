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
double max_seconds(const Point& point, const std::vector<Point>& tried) {
  const Point& neighbour = *nearest(tried, point);
  return neighbour.attempt.seconds * std::exp2(steps_between(neighbour, point));
}

std::vector<Point> lay_out(const SearchSpace& space) {
  const Lattice lattice(space.knobs, space.candidates);
  std::vector<Point> points;
  for (const Settings& candidate : space.candidates) {
    const Attempt untried{candidate};
    points.push_back({untried, lattice.place(candidate)});
  }
  return points;
}

}  // namespace

SearchSpace make_search_space(const std::vector<Axis>& axes, const Settings& start,
                              const VariantInfo& variant) {
  SearchSpace space{.knobs = names_of(axes), .candidates = {start}};
  for (const Settings& values : combinations(axes)) {
    const Settings knobs = start.with(values);
    if (knobs != start && variant.broken_constraint(knobs) == nullptr)
      space.candidates.push_back(knobs);
  }
  return space;
}

std::vector<Attempt> search(const SearchSpace& space, const Attempt& start, const Screen& screen,
                            double seconds) {
  std::vector<Point> untried = lay_out(space);
  Point best = untried.front();
  best.attempt = start;
  untried.erase(untried.begin());
  std::vector<Point> tried{best};

  while (!untried.empty()) {
    const auto next = nearest(untried, best);
    Point point = *next;
    untried.erase(next);
    if (max_seconds(point, tried) > seconds) continue;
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

}  // namespace triptych
