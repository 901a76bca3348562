// The candidates that a tuning has tried, written down as it goes, so that one that is killed can
// resume. Each line of the file is JSON.
#pragma once

#include "harness/measure/measurement.hpp"
#include "harness/system/file.hpp"
#include "harness/tune/search.hpp"

namespace triptych {

class Journal {
 public:
  // The problem as it is timed, which may be shorter than the one asked for.
  struct Heading {
    Settings problem;
    std::string note;
  };
  struct Entry {
    std::string stage;
    Settings knobs;
    Measurement measurement;
    double seconds = 0;  // how long it took
  };

  // Reads what an earlier tuning has left. With an empty path, or while another process has that
  // file, it keeps nothing.
  explicit Journal(const Path& path);

  [[nodiscard]] const std::optional<Heading>& heading() const { return heading_; }
  [[nodiscard]] const std::vector<Entry>& earlier_entries() const { return earlier_entries_; }

  void begin(const Heading& heading);
  void add(const Entry& entry) const;

 private:
  void read(const std::string& text);
  void append(const std::string& line) const;

  Descriptor file_;
  std::optional<Heading> heading_;
  std::vector<Entry> earlier_entries_;
};

}  // namespace triptych
