// All that goes to stderr: remarks, warnings and progress.
#pragma once

#include <string>
#include <vector>

#include "backends/support/stopwatch.hpp"

namespace triptych {

void say(const std::string& remark);
void warn(const std::string& warning);
void warn(const std::vector<std::string>& warnings);

// "45 s", "3 min 20 s", "2 h 5 min"
std::string format_duration(double seconds);

// A bar with the time left on a terminal, and a line for each step elsewhere.
class Progress {
 public:
  // One for each step: how long it is expected to take, in any unit.
  explicit Progress(std::vector<double> weights);

  // Shows what is being done.
  void start(const std::string& label) const;
  // Steps may take turns. This tells how much of one is done, from 0 to 1.
  void advance(std::size_t step, double share);
  // An `important` outcome stays on a terminal too.
  void finish(std::size_t step, const std::string& outcome, bool important);

 private:
  std::vector<double> weights_;
  std::vector<double> shares_;
  std::size_t done_ = 0;
  Stopwatch stopwatch_;
};

// The same for a count of like items. Off a terminal it is a line for each tenth.
class Counter {
 public:
  Counter(std::int64_t total, std::string items) : total_(total), items_(std::move(items)) {}

  void advance(std::int64_t count);

 private:
  std::int64_t total_;
  std::string items_;
  std::int64_t done_ = 0;
  Stopwatch stopwatch_;
};

}  // namespace triptych
