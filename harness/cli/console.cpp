#include "harness/cli/console.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <cmath>
#include <numeric>

#include "backends/support/text.hpp"
#include "harness/report/labels.hpp"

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

// `behind` is the work done, and `ahead` the work remaining.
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

std::string Console::spell(const std::string& text) const {
  std::string spelt;
  std::string_view rest = text;
  for (std::size_t start = rest.find('`'); start != std::string::npos; start = rest.find('`')) {
    const std::size_t end = rest.find('`', start + 1);
    const std::string_view quoted = rest.substr(start + 1, end - start - 1);
    const std::string name(quoted.substr(0, quoted.find('=')));
    const bool is_flag = end != std::string::npos && flags_.contains(name);
    spelt += rest.substr(0, start);
    spelt += is_flag ? "--" + replace_all(quoted, "=", " ") : "`";
    rest.remove_prefix((is_flag ? end : start) + 1);
  }
  return spelt.append(rest);
}

void Console::print(const std::string& text) const {
  fmt::print("{}", spell(text));
}

void Console::say(const std::string& remark) const {
  static_cast<void>(std::fflush(stdout));  // Keeps the order where both go to one place.
  fmt::print(stderr, "{}{}\n", on_terminal() ? kClearLine : "", spell(remark));
}

void Console::warn(const std::vector<std::string>& warnings) const {
  for (const std::string& warning : warnings) warn(warning);
}

void Console::print_digest(const Report& report, const std::vector<std::string>& tables) const {
  constexpr std::size_t kMaxLines = 20;
  if (prints_all_) {
    print(report.text);
    return;
  }
  const bool has_brief = tables.size() == 1 && report.briefs.contains(tables.front());
  const std::string& text = has_brief ? report.briefs.at(tables.front()) : report.summary;
  std::vector<std::string> lines = split(text, '\n');
  lines.pop_back();  // Nothing follows the last line's end.
  if (lines.size() > kMaxLines) std::erase(lines, "");
  const std::size_t count = lines.size();
  const std::size_t shown = count <= kMaxLines ? count : kMaxLines - 1;
  for (std::size_t i = 0; i < shown; ++i) print(lines[i] + "\n");
  if (shown < count) {
    print(fmt::format("... and {} more lines; `print-all` prints the whole report.\n",
                      count - shown));
  }
}

void Console::announce(const Report& report) const {
  warn(report.warnings);
  say(fmt::format("The report is {}, and beside it in Markdown and LaTeX.", report.page.string()));
}

void Console::show(const Event& event) {
  std::visit([this](const auto& each) { this->handle(each); }, event);
}

void Console::handle(const events::Planned& event) {
  weights_ = event.weights;
  shares_done_.assign(weights_.size(), 0);
  steps_done_ = 0;
  stopwatch_ = {};
}

void Console::handle(const events::StepStarted& event) {
  shares_done_.at(event.step) = event.share_done;
  if (!on_terminal()) return;
  const double behind =
      std::inner_product(weights_.begin(), weights_.end(), shares_done_.begin(), 0.0);
  const double ahead = std::accumulate(weights_.begin(), weights_.end(), 0.0) - behind;
  const std::string left = time_left(behind, ahead, stopwatch_);
  draw_bar(behind / (behind + ahead),
           fmt::format("{}/{} {}  {}", steps_done_, weights_.size(), left, event.label));
}

void Console::handle(const events::StepFinished& event) {
  shares_done_.at(event.step) = 1;
  ++steps_done_;
  constexpr std::size_t kFewSteps = 20;
  const std::size_t steps = weights_.size();
  const bool new_tenth = 10 * steps_done_ / steps > 10 * (steps_done_ - 1) / steps;
  const bool is_logged = prints_all_ || steps <= kFewSteps || new_tenth;
  if (event.is_notable || (is_logged && !on_terminal())) {
    say(fmt::format("[{}/{}] {}", steps_done_, weights_.size(), event.outcome));
  } else if (on_terminal()) {
    fmt::print(stderr, "{}", kClearLine);
  }
}

// Without a terminal, prints a line for every 10 %.
void Console::handle(const events::ItemsDone& event) {
  const auto& [items, done, total] = event;
  if (items_done_ == 0 || done <= items_done_) {
    items_done_ = 0;
    first_items_ = done;
    stopwatch_ = {};
  }
  const bool new_tenth = 10 * done / total > 10 * items_done_ / total;
  items_done_ = done;
  const std::string left = time_left(static_cast<double>(done - first_items_),
                                     static_cast<double>(total - done), stopwatch_);
  const std::string text = join({fmt::format("{}/{} {}", done, total, items), left}, ", ");
  if (done == total) {
    if (on_terminal()) fmt::print(stderr, "{}", kClearLine);
  } else if (on_terminal()) {
    draw_bar(static_cast<double>(done) / static_cast<double>(total), text);
  } else if (new_tenth) {
    say(text);
  }
}

void Console::handle(const events::Iteration& event) const {
  say(fmt::format("iteration {}: {} {:.5g}", event.number, event.figure, event.value));
}

}  // namespace triptych
