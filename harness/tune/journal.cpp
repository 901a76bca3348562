#include "harness/tune/journal.hpp"

#include <fcntl.h>
#include <sys/file.h>

#include "backends/support/text.hpp"
#include "harness/measure/json.hpp"

namespace triptych {
namespace {

// It starts with a line feed, in case the last line was cut off.
std::string as_line(const nlohmann::json& value) {
  return '\n' + value.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Journal::Heading, problem, note)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Journal::Entry, stage, knobs, measurement, seconds)

Journal::Journal(const Path& path) {
  if (path.empty()) return;
  Descriptor file(open(path.c_str(), O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0666));
  if (file.get() < 0) throw file_error(path, "write");
  if (flock(file.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) return;
  file_ = std::move(file);
  read(read_file(path));
}

void Journal::read(const std::string& text) {
  for (const std::string& line : split(text, '\n')) {
    try {
      const nlohmann::json value = nlohmann::json::parse(line);
      if (heading_) {
        earlier_entries_.push_back(value);
      } else {
        heading_ = value.get<Heading>();
      }
    } catch (const nlohmann::json::exception&) {
      continue;  // A candidate whose line is damaged is tried again.
    }
  }
}

void Journal::begin(const Heading& heading) {
  heading_ = heading;
  append(as_line(heading));
}

void Journal::add(const Entry& entry) const {
  append(as_line(entry));
}

// A full disk costs only the chance to resume.
void Journal::append(const std::string& line) const {
  if (file_.get() > 0) std::ignore = write(file_.get(), line.data(), line.size());
}

}  // namespace triptych
