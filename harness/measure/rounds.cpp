#include "harness/measure/rounds.hpp"

#include <list>

#include "harness/measure/sampler.hpp"

namespace triptych {
namespace {

// Until a case has run whole, its time is an estimate.
constexpr double kEstimateMargin = 1.5;

struct Player {
  std::size_t place;
  Sampler sampler;
};

double seconds_needed_for(const Sampler& next, const std::list<Player>& players) {
  if (next.round_count() > 0) return next.seconds_owed();
  double seconds = kEstimateMargin * next.seconds_owed();
  for (const Player& player : players) {
    if (player.sampler.round_count() > 0) seconds += player.sampler.seconds_owed();
  }
  return seconds;
}

}  // namespace

void sample_in_rounds(Measurer& measurer, const std::vector<Entrant>& entrants,
                      const Deadline& deadline, const RoundEvents& events) {
  std::list<Player> players;
  for (const auto& [subject, effort, expected] : entrants) {
    players.push_back({players.size(), Sampler(measurer, subject, effort, expected)});
  }
  // Returns whether the player stays for another turn.
  const auto play = [&](Player& player) {
    Sampler& sampler = player.sampler;
    if (seconds_needed_for(sampler, players) > deadline.seconds_left()) return false;
    if (events.on_turn) events.on_turn(player.place, sampler.round_count());
    sampler.take_turn();
    if (!(deadline.is_set() ? sampler.has_enough() : sampler.is_done())) return true;
    events.on_result(player.place, sampler.conclude());
    return false;
  };
  for (int pass = 0; !players.empty(); ++pass) {
    for (auto player = players.begin(); player != players.end();) {
      player = play(*player) ? std::next(player) : players.erase(player);
    }
    // The first pass takes no samples. Rounds then go to and fro, so that no case is always late.
    if (pass > 0) players.reverse();
  }
}

}  // namespace triptych
