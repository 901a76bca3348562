#include "algorithms/hologram/problem/check.hpp"

#include <numbers>
#include <string_view>

#include "algorithms/hologram/problem/focus.hpp"
#include "algorithms/hologram/reference.hpp"
#include "algorithms/random.hpp"

namespace triptych::hologram {
namespace {

// Beyond these limits, the iterations amplify a rounding error, or the reference takes long.
constexpr std::int64_t kMaxIterations = 5;
constexpr std::int64_t kMinPixelsPerTrap = 64;
constexpr std::int64_t kMaxTerms = 1 << 20;

constexpr std::int64_t kSampledPixels = 512;

// Every pixel of a small modulator, or else a seeded sample that covers the last row and column.
std::vector<std::int64_t> pixels_to_check(const Extent& slm, std::uint64_t seed) {
  std::vector<std::int64_t> pixels;
  if (slm.count() <= 16 * kSampledPixels) {
    while (std::ssize(pixels) < slm.count()) pixels.push_back(std::ssize(pixels));
    return pixels;
  }
  for (std::int64_t draw = 0; draw < kSampledPixels; ++draw) {
    const std::int64_t x = draw % 16 == 0 ? slm.x - 1 : random_index(seed, 2 * draw, slm.x);
    const std::int64_t y = draw % 17 == 0 ? slm.y - 1 : random_index(seed, 2 * draw + 1, slm.y);
    pixels.push_back(y * slm.x + x);
  }
  return pixels;
}

std::vector<std::vector<Field>> reference_drives(const Task& task) {
  std::vector<std::vector<Field>> all;
  Drives last;
  for (std::size_t frame = 0; frame < task.frames.size(); ++frame) {
    all.push_back(
        iterate(task.optics, task.frames[frame], task.start_of(frame, last), task.recipe));
    last.clear();
    for (const Field drive : all.back()) {
      last.push_back({static_cast<float>(drive.real()), static_cast<float>(drive.imag())});
    }
  }
  return all;
}

class HologramCheck final : public Check {
 public:
  explicit HologramCheck(Task task)
      : task_(std::move(task)), pixels_(pixels_to_check(task_.optics.slm, task_.seed)) {
    if (is_comparable(task_)) reference_ = reference_drives(task_);
  }

  // Phases come a hologram at a time.
  void inspect(const std::string& output, std::int64_t offset,
               std::span<const float> values) override {
    if (output == kDrivesOutput) {
      for (std::size_t i = 0; i < values.size(); i += 2)
        reported_.emplace_back(values[i], values[i + 1]);
      return;
    }
    Seen& seen = seen_.emplace_back();
    seen.merit = merit(offset / task_.optics.slm.count(), values);
    for (const std::int64_t pixel : pixels_) seen.phases.push_back(values[pixel]);
  }

  // The quality figures are those of the worst frames.
  Assessment conclude() override {
    const std::vector<Seen> seen = std::exchange(seen_, {});
    const std::vector<Field> reported = std::exchange(reported_, {});
    compared_.clear();
    const std::size_t stride = task_.max_traps();
    if (seen.size() != task_.frames.size() || reported.size() != seen.size() * stride) {
      return {.error = INFINITY};
    }
    double error = 0;
    Merit worst{INFINITY, INFINITY};
    for (std::size_t frame = 0; frame < seen.size(); ++frame) {
      const std::span<const Field> drives =
          reference_.empty() ? std::span(reported).subspan(frame * stride) : reference_[frame];
      for (const Mismatches::Element& pixel : compare(frame, drives, seen[frame].phases)) {
        error = std::max(error, pixel.difference);
        compared_.push_back(pixel);
      }
      worst = {std::min(worst.efficiency, seen[frame].merit.efficiency),
               std::min(worst.uniformity, seen[frame].merit.uniformity)};
    }
    return {error, {{kEfficiency, worst.efficiency}, {kUniformity, worst.uniformity}}};
  }

  [[nodiscard]] Mismatches mismatches(double tolerance) const override {
    Mismatches found{.output = kPhaseOutput, .checked = std::ssize(compared_)};
    for (const Mismatches::Element& pixel : compared_) {
      if (pixel.difference > tolerance) found.add(pixel);
    }
    return found;
  }

 private:
  struct Seen {
    Merit merit;
    std::vector<float> phases;  // at pixels_
  };

  // Cached, since it costs as much as an iteration in float64 and repeated runs give the same
  // phases.
  Merit merit(std::size_t frame, std::span<const float> phases) {
    const std::string_view bytes(reinterpret_cast<const char*>(phases.data()), phases.size_bytes());
    const auto [known, is_new] =
        merits_.insert({{frame, std::hash<std::string_view>{}(bytes)}, {}});
    if (is_new) known->second = merit_of(task_.optics, task_.frames[frame], phases);
    return known->second;
  }

  // Where the waves nearly cancel, the phase depends on rounding and hardly matters. So each phase
  // error is weighted by the sum's magnitude, relative to the sum's root mean square.
  [[nodiscard]] std::vector<Mismatches::Element> compare(std::int64_t frame,
                                                         std::span<const Field> drives,
                                                         std::span<const float> phases) const {
    constexpr double kFullTurn = 2 * std::numbers::pi;
    const Traps& traps = task_.frames[frame];
    double power = 0;
    for (const Field drive : drives.first(traps.size())) power += std::norm(drive);
    std::vector<Mismatches::Element> pixels(pixels_.size());
#pragma omp parallel for if (traps.size() > 64)
    for (std::size_t i = 0; i < pixels_.size(); ++i) {
      const Field sum = superpose(task_.optics, traps, drives, pixels_[i]);
      const double right = std::arg(sum) + task_.optics.correction_at(pixels_[i]);
      const double chord = 2 * std::abs(std::sin((phases[i] - right) / 2));
      const double difference = chord * std::abs(sum) / std::sqrt(power);
      pixels[i] = {.index = frame * task_.optics.slm.count() + pixels_[i],
                   .value = phases[i],
                   .right = right - kFullTurn * std::floor(right / kFullTurn),
                   .difference = std::isnan(difference) ? INFINITY : difference};
    }
    return pixels;
  }

  Task task_;
  std::vector<std::int64_t> pixels_;
  std::vector<std::vector<Field>> reference_;  // by frame, if the task is comparable
  std::map<std::pair<std::size_t, std::size_t>, Merit> merits_;  // by frame and hash of the phases
  std::vector<Seen> seen_;
  std::vector<Field> reported_;
  std::vector<Mismatches::Element> compared_;  // in the last run
};

}  // namespace

bool is_comparable(const Task& task) {
  const std::int64_t iterations = task.recipe.iterations * std::ssize(task.frames);
  const std::int64_t pixels = task.optics.slm.count();
  const std::int64_t traps = task.max_traps();
  const bool irregular = task.settings.has("count") && !task.settings.has("beam");
  const bool stable = irregular && task.warnings.empty() && iterations <= kMaxIterations &&
                      pixels >= kMinPixelsPerTrap * traps;
  return iterations == 0 || (stable && pixels * traps <= kMaxTerms);
}

Task stand_in_for(const Task& task) {
  constexpr std::int64_t kTraps = 40;  // more than any variant has a special case for
  Settings settings{{"slm", "101x75"},
                    {"count", std::to_string(std::min(task.max_traps(), kTraps))},
                    {"iterations", "3"}};
  if (task.recipe.fix_phase_after > 0) settings.set("fix-phase-after", "2");
  if (task.optics.beam) settings.set("waist", "1500");
  return resolve(parse_settings(parameters(), settings), {});
}

std::unique_ptr<Check> make_check(Task task) {
  return std::make_unique<HologramCheck>(std::move(task));
}

}  // namespace triptych::hologram
