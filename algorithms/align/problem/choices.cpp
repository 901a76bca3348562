#include "algorithms/align/problem/choices.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "algorithms/align/align.hpp"
#include "algorithms/align/problem/ctf.hpp"
#include "algorithms/align/problem/relion.hpp"
#include "algorithms/align/problem/resize.hpp"
#include "algorithms/align/problem/survey.hpp"
#include "algorithms/align/problem/task.hpp"
#include "algorithms/common/median.hpp"
#include "backends/support/text.hpp"

namespace triptych::align {
namespace {

// The survey's matches with one fit, and what they gain over the other contrast's.
struct Trial {
  const Survey* survey;
  ReferenceFit fit;
  std::vector<Match> matches;
  Gains gains;
};

// Programs write a pixel size of 1 when they do not know it.
bool has_pixel_size(const Layout& layout) {
  return layout.pixel_size() > 0 && layout.pixel_size() != 1;
}

double to_five_digits(double scale) {
  return parse_number(fmt::format("{:.5g}", scale));
}

// If a file lacks its pixel size, the references may be cropped or binned, or a size of 1 may be
// true.
std::vector<double> possible_scales(const Layout& particles, const Layout& references) {
  constexpr double kDistinct = 0.04;
  const auto stated = [&] { return references.pixel_size() / particles.pixel_size(); };
  if (has_pixel_size(particles) && has_pixel_size(references)) return {to_five_digits(stated())};

  std::vector<double> scales{1};
  const auto add = [&](double scale) {
    const auto is_alike = [&](double other) { return std::abs(scale / other - 1) < kDistinct; };
    if (std::ranges::none_of(scales, is_alike)) scales.push_back(to_five_digits(scale));
  };
  if (particles.pixel_size() > 0 && references.pixel_size() > 0) add(stated());
  add(static_cast<double>(particles.extent().x) / static_cast<double>(references.extent().x));
  return scales;
}

Trial try_contrasts(const Survey& survey, double scale, const Settings& given) {
  const std::vector<Match> same = survey.matches({scale, 1});
  const std::vector<Match> opposite = survey.matches({scale, -1});
  const bool is_opposite = given.has("contrast") ? given.text("contrast") == kOppositeContrast
                                                 : Gains(same, opposite).mean() < 0;
  if (is_opposite) return {&survey, {scale, -1}, opposite, Gains(opposite, same)};
  return {&survey, {scale, 1}, same, Gains(same, opposite)};
}

Trial best_trial(const Survey& survey, const std::vector<double>& scales, const Settings& given) {
  std::optional<Trial> best;
  for (const double scale : scales) {
    if (scale < 1 / kMaxReferenceScale || scale > kMaxReferenceScale) continue;
    Trial trial = try_contrasts(survey, scale, given);
    if (!best || Gains(trial.matches, best->matches).mean() > 0) best = std::move(trial);
  }
  if (best) return *best;
  throw bad_input(
      fmt::format("by their files, a reference's pixel is {} of the particles'; give the true "
                  "ratio as `reference-scale`",
                  scales.front()));
}

// The scale must fit better than the scales around it, since a file may have kept its pixel size
// from before it was binned.
void require_best_scale(const Trial& trial) {
  constexpr std::int64_t kParticlesTried = 24;
  double best_scale = 0;
  double best_gain = 0;
  for (const double factor : {0.5, 0.7, 0.87, 1.15, 1.43, 2.0}) {
    const ReferenceFit other{factor * trial.fit.scale, trial.fit.sign};
    const Gains gains(trial.survey->matches(other, kParticlesTried), trial.matches);
    if (!gains.is_a_win() || gains.mean() <= best_gain) continue;
    best_scale = other.scale;
    best_gain = gains.mean();
  }
  if (best_gain == 0) return;
  throw bad_input(fmt::format(
      "the references fit better when magnified about {:.2g} times than {:g} times, so a file's "
      "pixel size is wrong or missing; give the references' over the particles' as "
      "`reference-scale`",
      best_scale, trial.fit.scale));
}

// Each particle has its own defocus, so each takes its best score over several trial CTFs. Noise
// can gain by chance, but stays below the median score. First zeros at higher frequencies change
// too little to mislead a match.
void refuse_strong_ctf(const Trial& trial) {
  constexpr std::int64_t kParticlesTried = 32;
  constexpr double kClearGain = 1.1;
  const std::int64_t count = std::min(kParticlesTried, std::ssize(trial.matches));
  std::vector<double> flipped(count);
  for (const double first_zero : {3.0, 3.9, 5.0, 6.3, 8.0}) {
    const ReferenceFit other{trial.fit.scale, trial.fit.sign, first_zero};
    const std::vector<Match> matches = trial.survey->matches(other, count);
    for (std::int64_t i = 0; i < count; ++i) flipped[i] = std::max(flipped[i], matches[i].score);
  }
  std::vector<double> scores;
  for (const Match& match : trial.matches) scores.push_back(match.score);
  const double usual_score = upper_median(scores);
  std::int64_t gaining = 0;
  for (std::int64_t i = 0; i < count; ++i) {
    if (flipped[i] > std::max(kClearGain * trial.matches[i].score, usual_score)) ++gaining;
  }
  if (4 * gaining <= count) return;
  throw bad_input(fmt::format(
      "the particles seem to have a strong CTF, as {} of {} match clearly better with their phases "
      "flipped; give a STAR file with their defocus and pixel size, or flip them beforehand. To "
      "align them as they are, give `phase-flip=false`",
      gaining, count));
}

// The offset along x or y, whichever is larger, of each particle that clearly matches. Noise
// matches anywhere, so an outlier counts only if its score is at least the median.
std::vector<double> distances_off_centre(const Trial& trial) {
  std::vector<double> distances;
  std::vector<double> scores;
  for (std::size_t i = 0; i < trial.matches.size(); ++i) {
    if (!trial.gains.is_clear(i)) continue;
    const Point centre = trial.matches[i].pose.centre();
    distances.push_back(std::max(std::abs(centre.x), std::abs(centre.y)));
    scores.push_back(trial.matches[i].score);
  }
  if (distances.empty()) return {};
  const double far = 3 * upper_median(distances) + trial.survey->precision();
  const double usual_score = upper_median(scores);
  std::vector<double> inliers;
  for (std::size_t i = 0; i < distances.size(); ++i) {
    if (distances[i] <= far || scores[i] >= usual_score) inliers.push_back(distances[i]);
  }
  return inliers;
}

// The grid leaves a margin for the particles that the survey has not seen, and for the parabolas. A
// wide grid in a large image takes longer steps.
Settings grid_reaching(double furthest, const Settings& given, const Extent& size) {
  constexpr double kMinReach = 3;
  constexpr double kUsualSteps = 12;
  const auto side = static_cast<double>(std::min(size.x, size.y));
  const double max_reach = std::floor(std::min(3 * side / 8, (side - 3) / 2));
  const double reach = std::min(std::max(1.2 * furthest + 1, kMinReach), max_reach);
  const double longest_step = std::max(1.0, std::round(side / 64));
  const double step = given.has("shift-step")
                          ? given.number("shift-step")
                          : std::clamp(std::ceil(reach / kUsualSteps), 1.0, longest_step);
  const std::int64_t shifts = 2 * std::llround(reach / step) + 1;
  if (shifts > kMaxShifts) {
    throw bad_input(fmt::format(
        "{} shifts do not reach the {:.0f} pixels that these particles need; give a longer "
        "`shift-step`",
        kMaxShifts, reach));
  }
  return {{"shifts", std::to_string(shifts)}, {"shift-step", format_number(step)}};
}

void require_reach(const Settings& settings, const std::vector<double>& distances, double slack) {
  const std::int64_t steps = settings.integer("shifts") / 2;
  const double reach = static_cast<double>(steps) * settings.number("shift-step");
  const auto beyond = std::ranges::count_if(
      distances, [&](double distance) { return distance > reach + 0.5 + slack; });
  if (10 * beyond <= std::ssize(distances)) return;
  throw bad_input(fmt::format(
      "the particles lie up to {:.0f} pixels off centre, and `shifts={}` reaches {:g}; leave it "
      "out, and it is chosen from the data",
      std::ranges::max(distances), settings.text("shifts"), reach));
}

void note_fit(ReferenceFit fit, const Settings& given, Choices& choices) {
  choices.settings.set("reference-scale", format_number(fit.scale));
  choices.settings.set("contrast", fit.sign < 0 ? kOppositeContrast : kSameContrast);
  if (!given.has("reference-scale") && fit.scale != 1) {
    choices.findings.push_back(
        fmt::format("The references are magnified {0} times, to the particles' pixel size: "
                    "`reference-scale={0}`.",
                    fit.scale));
  }
  if (!given.has("contrast")) {
    choices.findings.push_back(
        fmt::format("The particles and the references have {} contrast: `contrast={}`.",
                    fit.sign < 0 ? "opposite" : "the same", choices.settings.text("contrast")));
  }
}

void note_grid(double furthest, const Settings& grid, Choices& choices) {
  choices.settings = choices.settings.with(grid);
  choices.findings.push_back(fmt::format(
      "A sample of the particles lies up to {:.1f} pixels off centre: `shifts={}` `shift-step={}`.",
      furthest, grid.text("shifts"), grid.text("shift-step")));
}

void note_phase_flip(bool flips, Choices& choices) {
  choices.settings.set("phase-flip", flips ? "true" : "false");
  choices.findings.emplace_back(
      flips ? "The particles' phases are flipped by their CTFs: `phase-flip=true`."
            : "The particles match better with their phases as they are: `phase-flip=false`.");
}

void choose_from_trial(const Trial& trial, const Settings& given, const Layout& particles,
                       bool is_scale_settled, Choices& choices) {
  note_fit(trial.fit, given, choices);
  if (!trial.gains.is_significant()) {
    if (given.has("contrast") && given.has("shifts")) return;
    throw bad_input(
        "the particles match the references no better than they match their negatives: they may "
        "be too noisy, under a strong CTF, of another scale or of something else. To align them "
        "anyway, give `contrast` and `shifts`");
  }
  if (!is_scale_settled) require_best_scale(trial);
  const std::vector<double> distances = distances_off_centre(trial);
  if (given.has("shifts")) {
    require_reach(defaults_of(parameters()).with(given), distances, trial.survey->precision());
  } else {
    const double furthest = distances.empty() ? 0 : std::ranges::max(distances);
    note_grid(furthest, grid_reaching(furthest, given, image_size(particles)), choices);
  }
}

}  // namespace

// Particles that have CTFs are flipped, unless they prove to be flipped already.
Choices choose_settings(const Settings& given, const Inputs& files, const Array& references) {
  Choices choices;
  const bool may_flip = has_ctfs(files) && !given.has("phase-flip");
  const bool has_scale = given.has("reference-scale");
  if (has_scale && given.has("contrast") && given.has("shifts")) {
    if (may_flip) note_phase_flip(true, choices);
    return choices;
  }
  const Layout& particles = files.layout(kParticles);
  const std::vector<double> scales = has_scale ? std::vector{given.number("reference-scale")}
                                               : possible_scales(particles, references.layout());
  const Settings settings = defaults_of(parameters()).with(given);
  const Survey survey(settings, files, references);
  Trial trial = best_trial(survey, scales, given);
  std::optional<Survey> flipped;
  if (may_flip) {
    flipped.emplace(settings.with({{"phase-flip", "true"}}), files, references);
    Trial rival = best_trial(*flipped, scales, given);
    const bool flips = !Gains(trial.matches, rival.matches).is_a_win();
    if (flips) trial = std::move(rival);
    note_phase_flip(flips, choices);
  }
  // A few particles cannot overrule the files.
  const bool trusts_files = has_pixel_size(particles) && has_pixel_size(references.layout()) &&
                            trial.matches.size() < Gains::kMinTested;
  choose_from_trial(trial, given, particles, has_scale || trusts_files, choices);
  if (!has_ctfs(files) && !given.has("phase-flip") && trial.gains.is_significant())
    refuse_strong_ctf(trial);
  return choices;
}

}  // namespace triptych::align
