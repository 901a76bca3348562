#include "algorithms/ct/orbit_search.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "algorithms/ct/conjugate_rays.hpp"
#include "algorithms/text.hpp"

namespace triptych::ct {
namespace {

// Differences below this share of the sinogram's variance come from the beam's drift and the like.
constexpr double kNegligible = 1e-3;

// Noise can hide one view's movement from a plain comparison. So each step near the seam is
// measured along the way that the image moves there, where the columns' noise averages out.
bool stands_still_at_seam(const Sinogram& sinogram) {
  constexpr std::int64_t kSteps = 3;  // on each side of the seam
  const std::int64_t views = sinogram.views();
  if (views < 90) return false;
  const auto step_to = [&](std::int64_t view) {
    double sum = 0;
    for (std::int64_t x = 0; x < sinogram.columns(); ++x) {
      const double way = sinogram.at(kSteps + 1, x) - sinogram.at(views - kSteps - 2, x);
      sum += way * (sinogram.at(view, x) - sinogram.at((view + views - 1) % views, x));
    }
    return sum;
  };
  double least = INFINITY;
  for (std::int64_t k = 1; k <= kSteps; ++k) {
    least = std::min({least, step_to(k), step_to(views - k)});
  }
  return std::abs(step_to(0)) < least / 2;
}

// One direction of turning, with the axis that suits it best.
struct Hypothesis {
  ConjugateRays rays;
  std::optional<double> axis;
  std::optional<Disagreement> disagreement;
};

class OrbitSearch {
 public:
  OrbitSearch(const Geometry& assumed, const Settings& given, std::span<const float> scan)
      : given_(given),
        orbit_(orbit_through(assumed.scan.views.front())),
        middle_(static_cast<double>(assumed.scan.detector.x - 1) / 2),
        sinogram_(Sinogram::of(scan, assumed.scan.detector,
                               assumed.scan.views.front().spot({}, assumed.scan.detector).y)),
        reach_(sinogram_.columns() / 96),
        smooth_(sinogram_.smoothed(reach_)),
        moving_(smooth_.moving_part()),
        variance_(sinogram_.variance()),
        degrees_(degrees_of(assumed.scan)) {}

  FoundOrbit run() {
    if (variance_ == 0 || sinogram_.columns() < kMinColumns) return {};
    if (arc_is_assumed()) settle_seam();
    const Hypothesis best = settle_direction();
    if (arc_is_assumed()) require_whole_turn(best);
    if (given_.has("offset-u")) {
      compare_offset(best);
    } else {
      settle_offset(best);
    }
    if (arc_ != 360) found_.settings.set("arc", format_number(arc_));
    return found_;
  }

 private:
  static constexpr std::int64_t kMinColumns = 8;

  [[nodiscard]] bool arc_is_assumed() const { return !given_.has("arc") && !given_.has("angles"); }

  [[nodiscard]] double given_axis() const { return middle_ - orbit_.offset_u / orbit_.pixel_u; }

  [[nodiscard]] static Error not_one_turn(const std::string& sign) {
    return bad_input(sign +
                     ", so the views are not one whole turn; give --arc, such as 180 or 200, or "
                     "--angles. If they are one turn after all, give --arc 360");
  }

  // In one turn, the first view follows the last as any other follows its neighbour.
  void settle_seam() {
    const std::int64_t last = sinogram_.views() - 1;
    if (last < 3) return;
    const double seam = smooth_.distance(last, 0);
    const auto [least, most] =
        std::minmax({smooth_.distance(0, 1), smooth_.distance(last - 1, last)});
    if (seam > 6 * most + kNegligible * variance_) {
      throw not_one_turn("the last view does not lead back to the first");
    }
    const bool repeats = seam < least / 4 || stands_still_at_seam(smooth_);
    if (!repeats || least < 1e-9 * variance_) return;
    arc_ = 360 * static_cast<double>(last + 1) / static_cast<double>(last);
    for (std::int64_t view = 0; view <= last; ++view) {
      degrees_[view] = 360 * static_cast<double>(view) / static_cast<double>(last);
    }
    found_.findings.emplace_back("The last view repeats the first, so it is taken to be at 360°.");
  }

  // Turning the other way is the same as a fan that opens the other way.
  [[nodiscard]] Hypothesis suppose(double direction) const {
    const double fan = orbit_.beam == Beam::cone ? orbit_.pixel_u / orbit_.sdd : 0;
    Hypothesis hypothesis{.rays = ConjugateRays(degrees_, direction * fan)};
    hypothesis.axis = hypothesis.rays.find_axis(sinogram_);
    if (!hypothesis.axis && given_.has("offset-u")) hypothesis.axis = given_axis();
    if (hypothesis.axis) {
      const Sinogram& telling = hypothesis.rays.is_whole_turn() ? moving_ : smooth_;
      hypothesis.disagreement = hypothesis.rays.disagreement(telling, *hypothesis.axis);
    }
    return hypothesis;
  }

  // By more than the noise of so many independent pairs explains.
  [[nodiscard]] bool is_clearly_better(const Hypothesis& one, const Hypothesis& other) const {
    if (!one.disagreement) return false;
    if (!other.disagreement) return !given_.has("offset-u");
    const double pairs = std::min(one.disagreement->pairs, other.disagreement->pairs);
    const double chance = 8 / std::sqrt(pairs / static_cast<double>(2 * reach_ + 1));
    const double floor = kNegligible / 1000 * variance_;
    return (one.disagreement->mean_square + floor) * (1.05 + chance) <
           other.disagreement->mean_square + floor;
  }

  // A parallel beam that turns the other way gives a mirror image, and nothing shows it.
  Hypothesis settle_direction() {
    Hypothesis forward = suppose(1);
    if (orbit_.beam == Beam::parallel) return forward;
    Hypothesis backward = suppose(-1);
    if (!is_clearly_better(backward, forward)) return forward;
    if (!arc_is_assumed()) {
      throw bad_input(std::string("the data show that the source turns the other way; ") +
                      (given_.has("arc") ? "change the sign of --arc" : "negate the --angles"));
    }
    arc_ = -arc_;
    found_.findings.emplace_back("The data show that the source turns clockwise.");
    return backward;
  }

  // Views half a scan apart must be opposite, as far as their noise and spacing let that be seen.
  void require_whole_turn(const Hypothesis& best) const {
    const std::optional<Disagreement>& moving = best.disagreement;
    if (!moving) return;
    const double allowed = 2 * smooth_.roughness() + moving->variance / 2 + kNegligible * variance_;
    if (moving->mean_square > allowed) {
      throw not_one_turn("views half a scan apart do not show the object from opposite sides");
    }
  }

  void compare_offset(const Hypothesis& best) {
    if (!best.axis || std::abs(*best.axis - given_axis()) <= 1) return;
    found_.findings.push_back(fmt::format("--offset-u is used as given; the data suggest {:.4g}.",
                                          (middle_ - *best.axis) * orbit_.pixel_u));
  }

  void settle_offset(const Hypothesis& best) {
    if (!best.axis) {
      throw bad_input(
          "the axis of rotation cannot be found, since no two views show the same lines from "
          "opposite sides; check the angles, or give --offset-u, which is 0 for a centred axis");
    }
    const double columns = std::round(100 * (middle_ - *best.axis)) / 100;
    if (std::abs(columns) <= 0.5) {
      found_.findings.emplace_back("The axis is within half a pixel of the detector's centre.");
      return;
    }
    const std::string offset = format_number(columns * orbit_.pixel_u);
    found_.settings.set("offset-u", offset);
    found_.findings.push_back(
        fmt::format("The axis is at column {:.2f}, counted from 0, which is --offset-u {}.",
                    middle_ - columns, offset));
  }

  const Settings& given_;
  Orbit orbit_;
  double middle_;  // the detector's central column
  Sinogram sinogram_;
  // The axis needs every detail. The angles show better with less noise.
  std::int64_t reach_;
  Sinogram smooth_;
  Sinogram moving_;
  double variance_;
  std::vector<double> degrees_;
  double arc_ = 360;
  FoundOrbit found_;
};

}  // namespace

FoundOrbit search_orbit(const Geometry& assumed, const Settings& given,
                        std::span<const float> scan) {
  return within(given.text("scan"), [&] { return OrbitSearch(assumed, given, scan).run(); });
}

}  // namespace triptych::ct
