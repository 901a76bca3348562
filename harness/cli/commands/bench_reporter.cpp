#include "harness/cli/commands/bench_reporter.hpp"

#include <cmath>
#include <sstream>

#include "harness/tables/csv.hpp"

namespace triptych {
namespace {

using BenchRuns = std::vector<benchmark::BenchmarkReporter::Run>;

// The library drops the counters of a case without a time, and divides 0 by 0 for the coefficient
// of variation of a value that is always 0.
BenchRuns with_finite_counters(BenchRuns runs) {
  const auto make_finite = [](double& value) { value = std::isfinite(value) ? value : 0; };
  for (auto& run : runs) {
    for (const char* name : kBenchCounters) make_finite(run.counters[name].value);
    make_finite(run.real_accumulated_time);
    make_finite(run.cpu_accumulated_time);
  }
  return runs;
}

class JsonReporter final : public benchmark::JSONReporter {
 public:
  void ReportRuns(const BenchRuns& runs) override {
    JSONReporter::ReportRuns(with_finite_counters(runs));
  }
};

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
// The library writes a short line for a case without a time. This pads it with empty fields.
class CsvReporter final : public benchmark::CSVReporter {
 public:
  // The machine's description is not CSV. For a file, the library would write it into the table.
  bool ReportContext(const Context& context) override {
    return &GetErrorStream() == &GetOutputStream() || CSVReporter::ReportContext(context);
  }

  void ReportRuns(const BenchRuns& runs) override {
    std::ostream& out = GetOutputStream();
    std::ostringstream lines;
    SetOutputStream(&lines);
    CSVReporter::ReportRuns(with_finite_counters(runs));
    SetOutputStream(&out);

    for (const std::vector<std::string>& fields : parse_records(lines.str(), ',')) {
      if (fields.front().empty()) continue;  // what follows the last line's end
      if (columns_.empty()) columns_ = fields;
      Row row;
      for (std::size_t i = 0; i < fields.size(); ++i) row[columns_.at(i)] = fields[i];
      out << format_row(row, columns_);
    }
  }

 private:
  std::vector<std::string> columns_;
};
#pragma GCC diagnostic pop

}  // namespace

std::unique_ptr<benchmark::BenchmarkReporter> make_bench_reporter(const std::string& format) {
  if (format == "csv") return std::make_unique<CsvReporter>();
  if (format == "json") return std::make_unique<JsonReporter>();
  return nullptr;
}

}  // namespace triptych
