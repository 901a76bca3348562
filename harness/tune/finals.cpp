#include "harness/tune/finals.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "harness/measure/statistics.hpp"

namespace triptych {
namespace {

constexpr double kMinGain = 0.005;
constexpr double kSmallGain = 0.05;

// Strict enough for the best of several finalists.
constexpr double kFinalsConfidence = 0.99;
constexpr int kMaxRounds = 12;

struct Finalist {
  Settings knobs;
  std::vector<double> costs;  // by round

  [[nodiscard]] bool is_out() const { return !costs.empty() && !std::isfinite(costs.back()); }
};

// Times are paired by round, which cancels any slow drift of the machine.
Lead lead_of(const Finalist& finalist, const Finalist& usual) {
  const int rounds = static_cast<int>(usual.costs.size());
  std::vector<double> logs(rounds);
  for (int i = 0; i < rounds; ++i) logs[i] = std::log(usual.costs[i] / finalist.costs[i]);
  const double mean = std::accumulate(logs.begin(), logs.end(), 0.0) / rounds;
  double squares = 0;
  for (const double log : logs) squares += std::pow(log - mean, 2);
  const double standard_error = std::sqrt(squares / (rounds - 1) / rounds);
  return {.knobs = finalist.knobs,
          .cost = median_of(finalist.costs),
          .default_cost = median_of(usual.costs),
          .gain = std::expm1(mean),
          .uncertainty = std::exp(mean) * student_t(kFinalsConfidence, rounds - 1) * standard_error,
          .rounds = rounds};
}

// Each round starts with a different finalist. Returns the seconds that it took.
double run_round(int round, std::vector<Finalist>& entries, const Turn& turn) {
  double seconds = 0;
  for (std::size_t i = 0; i < entries.size(); ++i) {
    Finalist& entry = entries[(round + i) % entries.size()];
    if (entry.is_out()) continue;
    const Attempt attempt = turn(entry.knobs);
    entry.costs.push_back(attempt.cost);
    seconds += attempt.seconds;
  }
  return seconds;
}

}  // namespace

// The interval is that of the ratio's logarithm. As a share, it could reach below a ratio of 0.
bool Lead::is_clear() const {
  return gain > kMinGain && std::log1p(gain) > uncertainty / (1 + gain);
}

bool Lead::is_settled() const {
  return is_clear() || gain + uncertainty <= kSmallGain;
}

std::optional<Lead> run_finals(const Settings& usual, const std::vector<Settings>& finalists,
                               const Turn& turn, double seconds) {
  std::vector<Finalist> entries{{usual}};
  for (const Settings& knobs : finalists) entries.push_back({knobs});
  for (int round = 0; round < kMaxRounds; ++round) {
    const double spent = run_round(round, entries, turn);
    seconds -= spent;
    if (entries.front().is_out()) return std::nullopt;
    if (round + 1 >= kMinRounds && spent > seconds) break;
  }
  std::vector<Lead> leads;
  for (std::size_t i = 1; i < entries.size(); ++i) {
    if (!entries[i].is_out()) leads.push_back(lead_of(entries[i], entries.front()));
  }
  if (leads.empty()) return std::nullopt;
  return std::ranges::max(leads, {}, [](const Lead& l) { return std::pair(l.is_clear(), l.gain); });
}

}  // namespace triptych
