// What the command line prints, and how it shows a runner's events. Remarks, warnings and progress
// go to stderr.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "backends/support/stopwatch.hpp"
#include "harness/report/report.hpp"
#include "harness/runner/events.hpp"

namespace triptych {

class Console {
 public:
  // Registers the flags' names. Lower layers write them as `name` or `name=value` in messages.
  void add_known_flags(const std::vector<std::string>& names) {
    flags_.insert(names.begin(), names.end());
  }
  void print_all() { prints_all_ = true; }
  // Rewrites known flags in `text` as --name or --name value.
  [[nodiscard]] std::string spell(const std::string& text) const;

  // These pass their text through spell(). Only print() writes to stdout.
  void print(const std::string& text) const;
  void say(const std::string& remark) const;
  void warn(const std::string& warning) const { say("warning: " + warning); }
  void warn(const std::vector<std::string>& warnings) const;
  // Prints as much of a report as leaves the screen room for its path: the gist of the one table
  // among `tables`, or else the summary. After print_all(), it prints the whole report.
  void print_digest(const Report& report, const std::vector<std::string>& tables) const;
  // Prints the report's warnings and its path.
  void announce(const Report& report) const;

  // Progress is a bar with the time left on a terminal. Elsewhere it is a line for each step, or
  // for each tenth of many steps, unless print_all() was called.
  void show(const Event& event);

 private:
  void handle(const events::Remark& event) const { say(event.text); }
  void handle(const events::Warning& event) const { warn(event.text); }
  void handle(const events::Planned& event);
  void handle(const events::StepStarted& event);
  void handle(const events::StepFinished& event);
  void handle(const events::ItemsDone& event);
  void handle(const events::Iteration& event) const;

  std::set<std::string> flags_;
  bool prints_all_ = false;
  std::vector<double> weights_;
  std::vector<double> shares_done_;
  std::size_t steps_done_ = 0;
  std::int64_t first_items_ = 0;  // items already done when the stopwatch started
  std::int64_t items_done_ = 0;
  Stopwatch stopwatch_;
};

}  // namespace triptych
