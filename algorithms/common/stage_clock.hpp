// Times one run on the device's own clock, stage by stage. A stage may come up many times, as it
// does in batches, and its times add up.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "backends/device.hpp"
#include "backends/support/stopwatch.hpp"

namespace triptych {

struct StageTime {
  double fixed_ms = 0;
  double linear_ms = 0;  // the share that grows with the number of views or iterations

  [[nodiscard]] double ms(double stretch = 1) const { return fixed_ms + stretch * linear_ms; }
};

// Always has upload, compute, download and total.
using StageTimes = std::map<std::string, StageTime>;

class StageClock {
 public:
  using Work = std::function<void()>;

  struct Options {
    bool cold_cache = false;  // Empties the caches each time that computing starts.
    bool time_parts = false;
    // Otherwise the clock takes no stamps, never waits for the device, and cannot be finished.
    bool is_timed = true;
  };

  // The wall time, `total`, starts here.
  StageClock(Device& device, Options options);
  explicit StageClock(Device& device) : StageClock(device, {}) {}

  void upload(const Work& work) { time("upload", work); }
  // An upload that overlaps with the computing of the previous batch.
  void upload_early(const Work& work);
  void compute(const Work& work);
  void download(const Work& work) { time("download", work); }

  // An algorithm's own stage, within compute(). Time stamps cost time, so these are taken only
  // when asked for, in runs whose `compute` is not reported.
  void part(const std::string& name, const Work& work);
  [[nodiscard]] std::int64_t part_count() const { return part_count_; }
  [[nodiscard]] bool saw_overlap() const { return saw_overlap_; }

  // For the loops within a stage; see Device::stop_on(). Every stage checks this as it ends.
  [[nodiscard]] bool is_cancelled() const { return device_.is_cancelled(); }
  void throw_if_cancelled() const { device_.throw_if_cancelled(); }

  // Runs untimed work, such as checking a batch. Must not be called within a stage.
  void off_the_clock(const Work& work);

  // Marks the stages within `work` as linear in the number of views or iterations.
  void linear_share(const Work& work);

  // What the run has spent in Device::set_up_late. It is in none of the stages.
  [[nodiscard]] double late_setup_ms() const { return device_.late_setup_ms() - earlier_setup_ms_; }

  // Waits for the device.
  StageTimes finish();

 private:
  struct Span {
    std::string stage;
    bool linear;
    int from;
    int to;
    double late_setup_ms = 0;
  };

  void time(const std::string& stage, const Work& work);
  void settle_spans();
  [[nodiscard]] double total_ms() const { return wall_.ms() - off_the_clock_ms_ - late_setup_ms(); }

  Device& device_;
  Options options_;
  std::unique_ptr<Timeline> timeline_;
  std::vector<Span> spans_;
  StageTimes settled_{{"upload", {}}, {"compute", {}}, {"download", {}}};
  std::int64_t part_count_ = 0;
  bool saw_overlap_ = false;
  bool linear_ = false;
  double linear_total_ms_ = 0;
  double off_the_clock_ms_ = 0;
  double earlier_setup_ms_ = device_.late_setup_ms();
  Stopwatch wall_;
};

}  // namespace triptych
