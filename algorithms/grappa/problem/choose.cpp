#include "algorithms/grappa/problem/choose.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "backends/error.hpp"
#include "backends/support/text.hpp"

namespace triptych::grappa {
namespace {

// These three limits keep the search quick.
constexpr int kValidatedPatterns = 8;
constexpr int kValidatedOneSidedPatterns = 2;
constexpr std::int64_t kMaxChosenSources = 400;
// A larger kernel costs time, and must bring the squared error below this share of the smaller's.
constexpr double kWorthwhile = 0.98;

struct WeighedPattern {
  const ScanSlice* slice;
  Pattern pattern;
  double weight;
};

// 1, 2 and 5 times each power of ten, from the largest on.
std::vector<double> regularizations_to_try() {
  std::vector<double> values{kMaxRegularization};
  while (values.back() > 2 * kMinRegularization) {
    const double decade = values.back();
    for (const double divisor : {2, 5, 10})
      values.push_back(parse_number(format_number(decade / divisor)));
  }
  return values;
}

// The energy of the missing samples, estimated from their neighbours.
double energy_of(const Pattern& pattern, const std::vector<double>& line_powers) {
  double energy = 0;
  for (const int gap : pattern.gaps) {
    for (const int line : pattern.stencil.nearest_lines()) {
      if (gap + line >= 0 && gap + line < std::ssize(line_powers))
        energy += line_powers[gap + line];
    }
  }
  const auto sides = static_cast<double>(pattern.stencil.nearest_lines().size());
  return energy / sides * pattern.stencil.target_lines;
}

double summed_weight(const std::vector<WeighedPattern>& patterns) {
  double total = 0;
  for (const WeighedPattern& one : patterns) total += one.weight;
  return total;
}

// Draws items at even steps of the summed weight, each with the weight that it stands for.
std::vector<WeighedPattern> draw_patterns(std::vector<WeighedPattern> all, int count) {
  if (std::ssize(all) > count) {
    const double step = summed_weight(all) / count;
    double passed = 0;
    for (WeighedPattern& one : all) {
      const double draws = std::round((passed + one.weight) / step) - std::round(passed / step);
      passed += one.weight;
      one.weight = draws * step;
    }
  }
  std::erase_if(all, [](const WeighedPattern& one) { return !(one.weight > 0); });
  return all;
}

// Picks the regularization that suits the image, from k-space errors by falling regularization.
// With little noise, its error is least at a little less regularization. With much, at more, since
// noise also brightens its background: some of the predicted gain is then given up.
std::size_t best_for_image(const std::vector<double>& errors) {
  constexpr double kMuchNoise = 0.6;
  constexpr double kMargin = 1.03;
  constexpr std::size_t kStepsInDecade = 3;
  std::size_t index = std::ranges::min_element(errors) - errors.begin();
  const double least = errors[index];
  if (least < kMuchNoise) {
    const std::size_t last = std::min(index + kStepsInDecade, errors.size() - 1);
    while (index < last && errors[index + 1] < kMargin * least) ++index;
  } else {
    const double given_up = (least - kMuchNoise) * (1 - least);
    while (index > 0 && errors[index - 1] < least + given_up) --index;
  }
  return index;
}

class Search {
 public:
  Search(std::span<const ScanSlice> scan, std::vector<double> regularizations)
      : scan_(scan), regularizations_(std::move(regularizations)) {
    for (const ScanSlice& slice : scan) line_powers_.push_back(slice.kspace.line_powers());
  }

  [[nodiscard]] bool can_try(const Options& options) const {
    if (options.sources() > kMaxChosenSources) return false;
    return std::ranges::all_of(scan_, [&](const ScanSlice& slice) {
      const auto& [lines, points] = slice.sampling.block;
      const bool holds_kernel =
          lines.count() > (options.kernel.y - 1) * slice.sampling.acceleration;
      return points.count() >= 2 * options.kernel.x &&
             (holds_kernel || options.weights == Weights::pattern);
    });
  }

  // The same kernel, with its best regularization.
  [[nodiscard]] Choice best_for(Options options) const {
    std::vector<double> errors(regularizations_.size());
    for (const auto& [slice, pattern, share] : sample_patterns(options)) {
      const std::vector<double> own = predict_errors(options, *slice, pattern, regularizations_);
      for (std::size_t i = 0; i < errors.size(); ++i) errors[i] += share * own[i];
    }
    options.regularization = regularizations_[best_for_image(errors)];
    return {options, std::ranges::min(errors)};
  }

  // The lines of the block that the tallest pattern can stand on.
  [[nodiscard]] double fit_lines(const Options& options) const {
    int fewest = kMaxSide;
    for (const WeighedPattern& one : all_patterns(options)) {
      const int spanned = one.pattern.stencil.spanned_lines().count();
      fewest = std::min(fewest, one.slice->sampling.block.lines.count() - spanned + 1);
    }
    return fewest;
  }

 private:
  // Weighed by their energy, from the narrowest gaps to the widest. The ends of the readout are too
  // small a part to count.
  [[nodiscard]] std::vector<WeighedPattern> all_patterns(const Options& options) const {
    std::vector<WeighedPattern> all;
    for (std::size_t slice = 0; slice < scan_.size(); ++slice) {
      for (const Pattern& pattern : find_patterns(options, scan_[slice].sampling)) {
        if (pattern.stencil.source_points.count() == options.kernel.x)
          all.push_back({&scan_[slice], pattern, energy_of(pattern, line_powers_[slice])});
      }
    }
    std::ranges::stable_sort(
        all, {}, [](const WeighedPattern& one) { return one.pattern.stencil.target_lines; });
    return all;
  }

  // Each comes with the share that it stands for. Those that fill from one side have little energy
  // and much of the error, so they are drawn apart, lest one kernel be judged without them.
  [[nodiscard]] std::vector<WeighedPattern> sample_patterns(const Options& options) const {
    std::vector<WeighedPattern> one_sided;
    std::vector<WeighedPattern> two_sided;
    for (const WeighedPattern& one : all_patterns(options))
      (one.pattern.stencil.nearest_lines().size() == 1 ? one_sided : two_sided).push_back(one);
    std::vector<WeighedPattern> drawn = draw_patterns(two_sided, kValidatedPatterns);
    std::ranges::move(draw_patterns(one_sided, kValidatedOneSidedPatterns),
                      std::back_inserter(drawn));
    const double total = summed_weight(drawn);
    for (WeighedPattern& one : drawn) one.weight /= total;
    return drawn;
  }

  std::span<const ScanSlice> scan_;
  std::vector<double> regularizations_;
  std::vector<std::vector<double>> line_powers_;
};

// With little noise, weak fits tell as much as strong ones. With more, they tell less.
Choice choose_balance(const Search& search, Choice best) {
  for (const Balance balance : {Balance::amplitude, Balance::power}) {
    if (balance == best.options.balance) continue;
    Options options = best.options;
    options.balance = balance;
    const Choice balanced = search.best_for(options);
    if (balanced.error < best.error) best = balanced;
  }
  return best;
}

// Widens the kernel for as long as that lowers the error enough.
Choice widen_kernel(const Search& search, Choice best) {
  for (const int points : {5, 7, 11}) {
    Options options = best.options;
    options.kernel = {points, 2};
    if (!search.can_try(options)) break;
    const Choice wider = search.best_for(options);
    if (wider.error >= kWorthwhile * best.error) break;
    best = wider;
  }
  return best;
}

// The fewer lines a kernel is fitted on, the more cross-validation along them flatters it.
Choice heighten_kernel(const Search& search, const Choice& best) {
  Options options = best.options;
  options.kernel = {best.options.kernel.x < 5 ? 3 : 7, 4};
  while (!search.can_try(options)) {
    options.kernel.x -= 2;
    if (options.kernel.x < kSmallestKernel.x) return best;
  }
  const Choice taller = search.best_for(options);
  constexpr double kFlatteryExponent = 0.4;  // fitted on phantoms
  const double flattery =
      std::pow(search.fit_lines(best.options) / search.fit_lines(options), kFlatteryExponent);
  return flattery * taller.error < kWorthwhile * best.error ? taller : best;
}

// Weights from one line of fits predict that line well and the gaps badly, which cross-validation
// along the line cannot tell.
void require_two_fit_lines(const Sampling& sampling) {
  const int lines = sampling.block.lines.count();
  if (lines > sampling.acceleration + 1) return;
  throw bad_input(
      fmt::format("a calibration block of {} lines is too small to choose settings from at R = {}; "
                  "give a larger `calibration`, or else a `regularization`",
                  lines, sampling.acceleration));
}

}  // namespace

Choice choose_settings(const Options& options, OpenChoices freedom,
                       std::span<const ScanSlice> scan) {
  for (const ScanSlice& slice : scan) {
    if (freedom.regularization) require_two_fit_lines(slice.sampling);
  }
  const Search search(scan, freedom.regularization ? regularizations_to_try()
                                                   : std::vector{options.regularization});
  Choice best = search.best_for(options);
  if (freedom.balance) best = choose_balance(search, best);
  if (freedom.kernel) best = heighten_kernel(search, widen_kernel(search, best));
  if (freedom.balance && best.options.kernel != options.kernel) best = choose_balance(search, best);
  if (freedom.regularization && !best.is_worth_filling())
    best.options.regularization = kMaxRegularization;
  return best;
}

}  // namespace triptych::grappa
