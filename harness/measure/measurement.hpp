// The result of measuring one case.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "backends/device.hpp"
#include "harness/cases/case.hpp"
#include "harness/measure/statistics.hpp"

namespace triptych {

enum class Status : std::uint8_t { ok, wrong, unsupported, failed };

inline std::string to_string(Status status) {
  if (status == Status::ok) return "ok";
  if (status == Status::wrong) return "wrong";
  return status == Status::unsupported ? "unsupported" : "failed";
}

// Whether it makes a command's exit status 1.
inline bool is_fault(const std::string& status) {
  return status == to_string(Status::wrong) || status == to_string(Status::failed);
}
inline bool is_fault(Status status) {
  return is_fault(to_string(status));
}

// The stages that every case has, in order. An algorithm may add its own.
inline std::vector<std::string> common_stages() {
  return {"startup", "setup", "upload", "compute", "download", "total"};
}

// Whether the stage comes before the runs, and so is neither scaled nor throttled.
inline bool is_preparation(const std::string& stage) {
  return stage == "startup" || stage == "setup";
}

// The note of an extrapolated case ends in these words, the length that ran, and its axis.
inline constexpr std::string_view kScaledFrom = "scaled from ";

struct Measurement {
  Status status = Status::ok;
  std::map<std::string, Timing> stages;  // none unless the status is ok
  bool extrapolated = false;
  std::int64_t fitted = 0;      // the length that a rate allowed
  std::optional<double> error;  // the largest of any run
  std::map<std::string, double> quality;
  std::vector<std::string> warnings;
  double work = 0;
  std::int64_t peak_bytes = 0;
  std::map<std::string, Amounts> rates;         // by stage, in billions per second
  std::map<std::string, Footprint> footprints;  // by stage
  std::optional<Clocks> clocks;                 // the worst after any sample
  std::optional<double> energy_mj;              // of one computation, where it was measured
  std::string note;

  [[nodiscard]] bool is_throttled() const { return clocks && !clocks->throttles.empty(); }
  // The common stages come first.
  [[nodiscard]] std::vector<std::string> stage_names() const;
  // Work per second of that stage.
  [[nodiscard]] double throughput(const std::string& stage) const;
};

}  // namespace triptych
