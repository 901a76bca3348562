#include "algorithms/align/problem/check.hpp"

#include <fmt/core.h>

#include "algorithms/align/problem/judge.hpp"
#include "algorithms/align/problem/synthetic.hpp"
#include "algorithms/align/problem/table.hpp"
#include "algorithms/random.hpp"
#include "backends/support/text.hpp"

namespace triptych::align {
namespace {

constexpr std::int64_t kSampledParticles = 8;
constexpr double kMaxTerms = 1e9;
constexpr double kRightDegrees = 2;

// The first, the last, and one from each stretch between.
std::vector<std::int64_t> particles_to_check(const Task& task) {
  const std::int64_t count = std::min(task.particles, kSampledParticles);
  std::vector<std::int64_t> particles;
  for (std::int64_t i = 0; i < count; ++i) {
    const std::int64_t within = random_index(task.seed, i, task.particles / count);
    particles.push_back(i * task.particles / count + within);
  }
  particles.front() = 0;
  particles.back() = task.particles - 1;
  return particles;
}

// Totals over all rows of the table.
class Tally {
 public:
  void add(const Task& task, const TableRow& row) {
    const Match& match = row.match;
    in_order_ = in_order_ && row.particle == rows_++ && match.reference >= 0 &&
                match.reference < task.references;
    if (match.score == 0 && blank_++ == 0) first_blank_ = row.particle;
    if (task.synthetic) compare(match, true_match(task, row.particle), task.search.shift_step);
  }

  [[nodiscard]] bool is_whole(const Task& task) const {
    return in_order_ && rows_ == task.particles;
  }

  std::map<std::string, double> quality() {
    std::map<std::string, double> figures{{kRightMatches, share(std::ssize(angle_errors_))},
                                          {kRightPoses, share(right_poses_)}};
    if (angle_errors_.empty()) return figures;
    const auto middle = angle_errors_.begin() + std::ssize(angle_errors_) / 2;
    std::ranges::nth_element(angle_errors_, middle);
    figures[kAngleError] = *middle;
    return figures;
  }

  [[nodiscard]] std::vector<std::string> warnings() const {
    if (blank_ == 0) return {};
    return {fmt::format("{} scored 0, as a blank one does; the first is particle {}",
                        counted(blank_, "particle"), first_blank_)};
  }

 private:
  void compare(const Match& found, const Match& truth, double step) {
    if (found.reference != truth.reference || found.pose.mirror != truth.pose.mirror) return;
    const double degrees = std::abs(std::remainder(found.pose.angle - truth.pose.angle, 360));
    const double pixels = std::max(std::abs(found.pose.centre().x - truth.pose.centre().x),
                                   std::abs(found.pose.centre().y - truth.pose.centre().y));
    angle_errors_.push_back(degrees);
    if (degrees <= kRightDegrees && pixels < step / 2) ++right_poses_;
  }

  [[nodiscard]] double share(std::int64_t count) const {
    return static_cast<double>(count) / static_cast<double>(rows_);
  }

  std::int64_t rows_ = 0;
  bool in_order_ = true;
  std::int64_t blank_ = 0;
  std::int64_t first_blank_ = 0;
  std::int64_t right_poses_ = 0;
  std::vector<double> angle_errors_;
};

class AlignCheck final : public Check {
 public:
  AlignCheck(Task task, const Inputs& inputs)
      : task_(std::move(task)), particles_(particles_to_check(task_)), seen_(particles_.size()) {
    for (const std::int64_t particle : particles_) {
      judges_.emplace_back(task_, inputs, particle, is_comparable(task_));
    }
  }

  void inspect(const std::string& /*output*/, std::int64_t /*offset*/,
               std::span<const float> values) override {
    if (!std::ranges::all_of(values, [](float value) { return std::isfinite(value); })) return;
    for_each_row(values, [&](const TableRow& row) {
      tally_.add(task_, row);
      const auto sampled = std::ranges::find(particles_, row.particle);
      if (sampled != particles_.end()) seen_[sampled - particles_.begin()] = row.match;
    });
  }

  Assessment conclude() override {
    Tally tally = std::exchange(tally_, {});
    if (!tally.is_whole(task_)) return {.error = INFINITY};
    double error = 0;
#pragma omp parallel for reduction(max : error)
    for (std::size_t i = 0; i < judges_.size(); ++i) {
      error = std::max(error, judges_[i].error_of(seen_[i]));
    }
    Assessment assessment{.error = error, .warnings = tally.warnings()};
    if (task_.synthetic) assessment.quality = tally.quality();
    return assessment;
  }

 private:
  Task task_;
  std::vector<std::int64_t> particles_;
  std::vector<Judge> judges_;
  std::vector<Match> seen_;
  Tally tally_;
};

}  // namespace

bool is_comparable(const Task& task) {
  const Search& search = task.search;
  const double pairings = static_cast<double>(std::min(task.particles, kSampledParticles)) *
                          search.shift_count() * task.references;
  // Resampling costs as much as a few dozen turns.
  const double each = 2.0 * search.rings * search.ring_samples * (search.ring_samples + 64);
  return pairings * each <= kMaxTerms;
}

Task stand_in_for(const Task& task) {
  const bool fine = task.search.ring_samples > 512;
  const Settings settings{{"size", "16"},
                          {"shifts", "3"},
                          {"rings", fine ? "3" : "5"},
                          {"reference-count", fine ? "7" : "17"},
                          {"particle-count", "2"},
                          {"snr", "1"}};
  return resolve(
      parse_settings(parameters(), settings.with(task.settings.only({"ring-samples", "mirror"}))),
      {});
}

std::unique_ptr<Check> make_check(Task task, const Inputs& inputs) {
  return std::make_unique<AlignCheck>(std::move(task), inputs);
}

std::vector<std::string> warnings_about_matches(const Task& task, std::span<const float> table) {
  Tally tally;
  for_each_row(table, [&](const TableRow& row) { tally.add(task, row); });
  return tally.warnings();
}

}  // namespace triptych::align
