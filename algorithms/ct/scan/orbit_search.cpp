#include "algorithms/ct/scan/orbit_search.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "algorithms/ct/scan/conjugate_rays.hpp"
#include "algorithms/ct/scan/skipped_views.hpp"
#include "backends/support/text.hpp"

namespace triptych::ct {
namespace {

// Differences below this share of the sinogram's variance come from scatter and the like.
constexpr double kNegligible = 2e-4;
// Angles are judged on a sinogram that is smoothed to a resolution of about this many columns.
constexpr std::int64_t kDetail = 48;
constexpr double kMaxUncertainty = 0.5;  // of the axis, in columns

// The difference between a view and the previous one, projected on `flow`.
double step_along(std::span<const float> flow, const Sinogram& sinogram, std::int64_t view) {
  const std::span<const float> now = sinogram.view(view);
  const std::span<const float> before =
      sinogram.view((view + sinogram.views() - 1) % sinogram.views());
  double sum = 0;
  for (std::size_t i = 0; i < flow.size(); ++i) sum += flow[i] * (now[i] - before[i]);
  return sum;
}

// Whether the last view repeats the first: the steps on both sides of that seam are alike, and the
// step across it is near zero. Noise can hide this from a plain comparison of views, but averages
// out when the steps are projected on the image's motion.
bool last_view_repeats_first(const Sinogram& sinogram) {
  constexpr std::int64_t kSteps = 3;      // on each side
  constexpr std::int64_t kMinViews = 90;  // for the image to move one way over all those steps
  const std::int64_t views = sinogram.views();
  if (views < kMinViews) return false;
  std::vector<float> flow(sinogram.view(0).size());
  std::ranges::transform(sinogram.view(kSteps + 1), sinogram.view(views - kSteps - 2), flow.begin(),
                         std::minus{});
  std::vector<double> steps;
  for (std::int64_t k = 1; k <= kSteps; ++k) {
    steps.insert(steps.end(),
                 {step_along(flow, sinogram, k), step_along(flow, sinogram, views - k)});
  }
  const auto [min_step, max_step] = std::ranges::minmax(steps);
  return min_step > max_step / 2 && std::abs(step_along(flow, sinogram, 0)) < min_step / 2;
}

// One direction of turning, with the axis that suits it best.
struct Hypothesis {
  ConjugateRays rays;
  std::optional<Axis> axis;
  std::optional<Disagreement> disagreement;
};

class OrbitSearch {
 public:
  OrbitSearch(const Geometry& assumed, const Settings& given, const ScanValues& scan)
      : given_(given),
        orbit_(orbit_through(assumed.scan.views.front())),
        middle_(static_cast<double>(assumed.scan.detector.x - 1) / 2),
        sinogram_(Sinogram::of(assumed.scan, scan)),
        reach_(sinogram_.columns() / (2 * kDetail)),
        smooth_(sinogram_.smoothed(reach_)),
        moving_(smooth_.moving_part()),
        variance_(sinogram_.variance()),
        degrees_(degrees_of(assumed.scan)) {}

  FoundOrbit run() {
    if (variance_ == 0 || sinogram_.columns() < kMinColumns) return {};
    const bool is_checked = arc_is_assumed() || !given_.has("offset-u");
    if (is_checked && !given_.has("angles")) require_even_spacing();
    if (arc_is_assumed()) settle_seam();
    const Hypothesis best = settle_direction();
    if (is_checked) require_agreement(best);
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

  void require_even_spacing() const {
    const std::optional<std::int64_t> view = find_view_after_gap(smooth_, kNegligible * variance_);
    if (!view) return;
    throw bad_input(fmt::format(
        "the object jumps between views {} and {}, counted from 0, as if views were left out "
        "there; give the true `angles`. If they are evenly spaced after all, give `arc` and "
        "`offset-u`",
        *view - 1, *view));
  }

  // In one turn, the first view follows the last as any other follows its neighbour.
  void settle_seam() {
    const std::int64_t last = sinogram_.views() - 1;
    if (last < 3) return;
    const double seam = smooth_.distance(last, 0);
    const auto [min_step, max_step] =
        std::minmax({smooth_.distance(0, 1), smooth_.distance(last - 1, last)});
    if (is_jump(seam, max_step, kNegligible * variance_)) {
      throw bad_input(
          "the last view does not lead back to the first, so the views are not one whole turn; "
          "give "
          "`arc`, such as 180 or 200, or `angles`. If they are one turn after all, give `arc=360`");
    }
    const bool repeats = seam < min_step / 4 || last_view_repeats_first(smooth_);
    if (!repeats || min_step < 1e-9 * variance_) return;
    arc_ = 360 * static_cast<double>(last + 1) / static_cast<double>(last);
    for (std::int64_t view = 0; view <= last; ++view) {
      degrees_[view] = 360 * static_cast<double>(view) / static_cast<double>(last);
    }
    found_.findings.emplace_back("The last view repeats the first, so it is taken to be at 360°.");
  }

  // Turning the other way is the same as a fan that opens the other way.
  [[nodiscard]] Hypothesis try_direction(double direction) const {
    const double fan = orbit_.beam == Beam::cone ? orbit_.pixel_u / orbit_.sdd : 0;
    Hypothesis hypothesis{.rays = ConjugateRays(degrees_, direction * fan)};
    hypothesis.axis = hypothesis.rays.find_axis(sinogram_);
    if (!hypothesis.axis && given_.has("offset-u")) hypothesis.axis = Axis{given_axis()};
    if (hypothesis.axis) {
      const Sinogram& compared = hypothesis.rays.is_whole_turn() ? moving_ : smooth_;
      hypothesis.disagreement = hypothesis.rays.disagreement(compared, hypothesis.axis->column);
    }
    return hypothesis;
  }

  // Whether `one` beats `other` by 5 %, plus four standard deviations of the ratio's noise for this
  // number of independent pairs.
  [[nodiscard]] bool is_clearly_better(const Hypothesis& one, const Hypothesis& other) const {
    if (!one.disagreement) return false;
    if (!other.disagreement) return !given_.has("offset-u");
    const double pairs = std::min(one.disagreement->pairs, other.disagreement->pairs);
    const double scatter = 2 / std::sqrt(pairs / static_cast<double>(2 * reach_ + 1));
    const double rounding = 1e-6 * variance_;
    return (one.disagreement->mean_square + rounding) * (1.05 + 4 * scatter) <
           other.disagreement->mean_square + rounding;
  }

  // A parallel beam that turns the other way gives a mirror image, and nothing shows it.
  Hypothesis settle_direction() {
    Hypothesis forward = try_direction(1);
    if (orbit_.beam == Beam::parallel) return forward;
    Hypothesis backward = try_direction(-1);
    if (!is_clearly_better(backward, forward)) return forward;
    if (!arc_is_assumed()) {
      throw bad_input(std::string("the data show that the source turns the other way; ") +
                      (given_.has("arc") ? "change the sign of `arc`" : "negate the `angles`"));
    }
    arc_ = -arc_;
    found_.findings.emplace_back("The data show that the source turns clockwise.");
    return backward;
  }

  // Opposite views must agree, as far as the noise and the gaps between views let that be seen.
  // And a scan that is said to be short must not end where it began.
  void require_agreement(const Hypothesis& best) const {
    if (!best.disagreement) return;
    const double found = best.disagreement->mean_square;
    const bool whole = best.rays.is_whole_turn();
    const double movement = whole ? best.disagreement->variance : moving_.variance();
    // The ends of a short scan are extrapolated, which doubles their noise, and keep their ring
    // artefacts.
    const double noise = whole ? 2 * smooth_.roughness() + kNegligible * variance_
                               : 4 * smooth_.roughness() + 0.01 * variance_;
    const std::int64_t last = smooth_.views() - 1;
    const double seam = smooth_.distance(last, 0);
    const bool closes = !whole && given_.has("arc") &&
                        seam < 2 * smooth_.distance(last - 1, last) &&
                        found > 2 * seam + kNegligible * variance_;
    if (found <= noise + movement / 2 && !closes) return;
    throw bad_input(
        "views that should be opposite do not show the same lines; give the scan's true `arc` or "
        "`angles`. If they are right, give them and `offset-u`");
  }

  void compare_offset(const Hypothesis& best) {
    if (!best.axis || std::abs(best.axis->column - given_axis()) <= 1 + 3 * best.axis->uncertainty)
      return;
    found_.findings.push_back(fmt::format("`offset-u` is used as given; the data suggest {:.4g}.",
                                          (middle_ - best.axis->column) * orbit_.pixel_u));
  }

  void settle_offset(const Hypothesis& best) {
    if (!best.axis || best.axis->uncertainty > kMaxUncertainty) {
      throw bad_input(
          "the axis of rotation cannot be found, since no two views clearly show the same lines "
          "from opposite sides; check `arc` or `angles`, or give `offset-u`, which is 0 for a "
          "centred axis");
    }
    const double columns = std::round(100 * (middle_ - best.axis->column)) / 100;
    if (std::abs(columns) <= std::max(0.5, 3 * best.axis->uncertainty)) {
      found_.findings.emplace_back(
          "The axis is at the detector's centre, as far as the data show.");
      return;
    }
    const std::string offset = format_number(columns * orbit_.pixel_u);
    found_.settings.set("offset-u", offset);
    found_.findings.push_back(
        fmt::format("The axis is at column {:.2f}, counted from 0, which is `offset-u={}`.",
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

FoundOrbit search_orbit(const Geometry& assumed, const Settings& given, const ScanValues& scan) {
  return within(given.text("scan"), [&] { return OrbitSearch(assumed, given, scan).run(); });
}

}  // namespace triptych::ct
