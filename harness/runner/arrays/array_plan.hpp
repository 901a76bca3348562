// Solves problems on a caller's arrays, in this process: set up once, and called any number of
// times. It chooses, warns and refuses as Runner::run() does. Use it on one thread at a time, and
// with gl only on the thread that made it.
#pragma once

#include "backends/cuda/values/caller.hpp"
#include "harness/cases/input_files.hpp"
#include "harness/runner/arrays/result_arrays.hpp"
#include "harness/runner/session.hpp"

namespace triptych {

struct PlanRequest {
  Scope scope;            // with at most one backend and one variant
  SuppliedInputs inputs;  // They must live until they are replaced.
  bool is_untuned = false;
  bool is_checked = false;  // Every result is checked against the reference, at far more cost.
  Listener listener;
};

// How one call relates to the caller's other work.
struct PlanCall {
  CUstream_st* stream = nullptr;  // for cuda, where null is the default stream
  std::stop_token stop;
};

class ArrayPlan final : private Machine {
 public:
  ArrayPlan(const std::vector<Algorithm>& algorithms, PlanRequest request, const PlanCall& call);
  ~ArrayPlan() override;

  [[nodiscard]] const Case& subject() const { return case_; }
  // With defaults, knobs, and what was chosen from the data.
  [[nodiscard]] Settings settings() const { return problem_->settings().with(case_.knobs); }
  [[nodiscard]] Layout layout_of(const std::string& result) const {
    return problem_->output_layout(result);
  }
  [[nodiscard]] std::vector<std::string> findings() const { return problem_->findings(); }
  // Rises whenever new inputs have needed a new problem, whose settings and layouts may differ.
  [[nodiscard]] int generation() const { return generation_; }

  // Takes other values for inputs that were supplied. If it throws, replace them again.
  void replace(const SuppliedInputs& inputs, const PlanCall& call);

  // With targets on the device, the work may still be queued in the stream on return. Throws
  // `failure` for a result that is wrong or useless. Returns the number of iterations in a history.
  std::size_t solve(const Targets& targets, const PlanCall& call);
  // Solves, and waits for the times.
  StageTimes measure(const Targets& targets, const PlanCall& call);

 private:
  DeviceStatus device(Backend backend) override;
  PosedProblem pose(const Case& subject) override;

  void in_order(const PlanCall& call, const std::function<void()>& work);
  const Device* device_for_uploads();
  void read_inputs(const SuppliedInputs& supplied);
  bool take_inputs(const SuppliedInputs& inputs);
  [[nodiscard]] bool has_first_real_values(const std::string& input) const;
  void pose_problem();
  void set_up(const PlanCall& call);
  void set_up_on(const Variant& variant);
  void make_job(const Variant& variant);
  Device& device_for(const PlanCall& call);
  void run_checked(Device& opened);
  void review(const Inputs& results);
  void warn(const std::vector<std::string>& warnings) const;

  DevicePool devices_;
  std::shared_ptr<cuda::CallOrder> cuda_calls_;  // null unless cuda is used
  Session session_;
  const Algorithm& algorithm_;
  bool is_untuned_;
  bool is_checked_;
  Settings given_;
  // Where raw inputs go as they are taken. Once one has stayed on the host, all later ones do.
  const Device* uploads_to_ = nullptr;
  SuppliedInputs supplied_;  // kept only with `uploads_to_`, to be taken again without it
  Inputs inputs_;
  std::shared_ptr<Problem> problem_;
  Case case_;
  std::unique_ptr<Job> job_;  // null after a failed set-up
  std::unique_ptr<ResultArrays> results_;
  std::set<std::string> placeholders_;  // the arrays that had one value throughout when posed
  int generation_ = 0;
  bool has_solved_ = false;
};

}  // namespace triptych
