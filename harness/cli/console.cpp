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

Progress::Progress(std::vector<double> weights) : weights_(std::move(weights)) {}

void Progress::start(const std::string& step) const {
  if (!on_terminal()) return;
  constexpr int kBarWidth = 20;
  const auto first_undone = weights_.begin() + static_cast<std::ptrdiff_t>(done_);
  const double behind = std::accumulate(weights_.begin(), first_undone, 0.0);
  const double ahead = std::accumulate(first_undone, weights_.end(), 0.0);
  const std::string bar(std::lround(kBarWidth * behind / (behind + ahead)), '#');
  const std::string left =
      behind > 0 ? format_duration(stopwatch_.seconds() * ahead / behind) + " left" : "";
  const std::string line =
      fmt::format("[{:<{}}] {}/{} {}  {}", bar, kBarWidth, done_, weights_.size(), left, step);
  fmt::print(stderr, "{}{}", kClearLine, line.substr(0, terminal_width() - 1));
}

void Progress::finish(const std::string& outcome, bool important) {
  ++done_;
  if (important || !on_terminal()) {
    say(fmt::format("[{}/{}] {}", done_, weights_.size(), outcome));
  } else {
    fmt::print(stderr, "{}", kClearLine);
  }
}

}  // namespace triptych
