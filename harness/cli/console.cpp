#include "harness/cli/console.hpp"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <cmath>
#include <numeric>

namespace triptych {
namespace {

constexpr const char* kClearLine = "\r\x1b[K";

bool on_terminal() {
  return isatty(STDERR_FILENO) != 0;
}

std::size_t terminal_width() {
  winsize size{};
  const bool known = ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0;
  return known ? size.ws_col : 80;
}

// `behind` and `ahead` are amounts of work.
std::string time_left(double behind, double ahead, const Stopwatch& stopwatch) {
  return behind > 0 ? format_duration(stopwatch.seconds() * ahead / behind) + " left" : "";
}

void draw_bar(double share, const std::string& text) {
  constexpr int kBarWidth = 20;
  const std::string bar(std::lround(kBarWidth * share), '#');
  const std::string line = fmt::format("[{:<{}}] {}", bar, kBarWidth, text);
  fmt::print(stderr, "{}{}", kClearLine, line.substr(0, terminal_width() - 1));
}

}  // namespace

void say(const std::string& remark) {
  static_cast<void>(std::fflush(stdout));  // Keeps the order where both go to one place.
  fmt::print(stderr, "{}{}\n", on_terminal() ? kClearLine : "", remark);
}

void warn(const std::string& warning) {
  say("warning: " + warning);
}

void warn(const std::vector<std::string>& warnings) {
  for (const std::string& warning : warnings) warn(warning);
}

std::string format_duration(double seconds) {
  const std::int64_t whole = std::llround(std::ceil(seconds));
  if (whole < 60) return fmt::format("{} s", whole);
  if (whole < 3600) return fmt::format("{} min {} s", whole / 60, whole % 60);
  return fmt::format("{} h {} min", whole / 3600, whole % 3600 / 60);
}

Progress::Progress(std::vector<double> weights)
    : weights_(std::move(weights)), shares_(weights_.size()) {}

void Progress::start(const std::string& label) const {
  if (!on_terminal()) return;
  const double behind = std::inner_product(weights_.begin(), weights_.end(), shares_.begin(), 0.0);
  const double ahead = std::accumulate(weights_.begin(), weights_.end(), 0.0) - behind;
  const std::string left = time_left(behind, ahead, stopwatch_);
  draw_bar(behind / (behind + ahead),
           fmt::format("{}/{} {}  {}", done_, weights_.size(), left, label));
}

void Progress::advance(std::size_t step, double share) {
  shares_.at(step) = share;
}

void Progress::finish(std::size_t step, const std::string& outcome, bool important) {
  advance(step, 1);
  ++done_;
  if (important || !on_terminal()) {
    say(fmt::format("[{}/{}] {}", done_, weights_.size(), outcome));
  } else {
    fmt::print(stderr, "{}", kClearLine);
  }
}

void Counter::advance(std::int64_t count) {
  const bool new_tenth = 10 * (done_ + count) / total_ > 10 * done_ / total_;
  done_ += count;
  const auto behind = static_cast<double>(done_);
  const auto ahead = static_cast<double>(total_ - done_);
  const std::string text =
      fmt::format("{}/{} {}, {}", done_, total_, items_, time_left(behind, ahead, stopwatch_));
  if (done_ == total_) {
    if (on_terminal()) fmt::print(stderr, "{}", kClearLine);
  } else if (on_terminal()) {
    draw_bar(behind / (behind + ahead), text);
  } else if (new_tenth) {
    say(text);
  }
}

}  // namespace triptych
