// Solves an algorithm's first example from and into the caller's own arrays.
#pragma once

#include <map>

#include "backends/support/text.hpp"
#include "harness/cases/case.hpp"
#include "harness/cases/workloads.hpp"
#include "harness/measure/device_pool.hpp"
#include "tests/support/support.hpp"

namespace triptych {

class OwnArrays : public testing::TestWithParam<Case> {
 public:
  static auto variants_on(const std::vector<Backend>& backends) {
    std::vector<Case> cases;
    for (const Algorithm& algorithm : catalogue()) {
      const Settings example =
          parse_settings(case_parameters(algorithm), algorithm.examples.front());
      for (const Variant& variant : algorithm.variants) {
        if (contains(backends, variant.backend))
          cases.push_back(make_case(algorithm, variant, example));
      }
    }
    return testing::ValuesIn(cases);
  }

  static std::string name_of(const testing::TestParamInfo<Case>& test) {
    const std::string name = test.param.algorithm->name + " " + label_of(*test.param.variant);
    return replace_all(replace_all(name, " ", "_"), "-", "_");
  }

 protected:
  using Views = std::map<std::string, ArrayView<float>>;

  void SetUp() override {
    const Case& subject = GetParam();
    const Backend backend = subject.variant->backend;
    if (!devices_.has(backend)) GTEST_SKIP() << devices_.why_not(backend);
    workload_ = Workloads().load(*subject.algorithm, subject.problem);
    job_ = subject.variant->make_job(*workload_.problem, device(), subject.knobs);
    for (const std::string& name : subject.algorithm->outputs) {
      results_[name].resize(workload_.problem->output_layout(name).count(), NAN);
    }
  }

  Device& device() { return devices_.get(GetParam().variant->backend); }
  [[nodiscard]] const Inputs& host_inputs() const { return workload_.inputs; }
  Views host_outputs() {
    Views views;
    for (auto& [name, values] : results_) views[name] = values;
    return views;
  }

  // The others are small tables, which the host works out.
  static bool may_lie_on_device(const std::string& output) {
    return !contains(std::array{"residual", "drives", "matches"}, output);
  }

  void solve(const Inputs& inputs, const Views& targets) {
    const Problem& problem = *workload_.problem;
    Outputs outputs;
    for (const auto& [name, target] : targets) {
      outputs[name] =
          make_view_sink(target, problem.output_layout(name), problem.output_batch(name, device()));
    }
    StageClock clock(device());
    job_->run(inputs, outputs, clock);
  }

  void expect_right_results() {
    const std::vector<std::string>& names = GetParam().algorithm->outputs;
    // A check expects the main output last.
    for (const std::string& name : std::vector(names.rbegin(), names.rend())) {
      const std::vector<float>& values = results_.at(name);
      const std::size_t batch = workload_.problem->output_batch(name, device()).count();
      for (std::size_t at = 0; at < values.size(); at += batch) {
        workload_.check->inspect(
            name, at, std::span(values).subspan(at, std::min(batch, values.size() - at)));
      }
      EXPECT_THAT(values, testing::Each(Not(testing::IsNan()))) << name;
    }
    const Assessment assessment = workload_.check->conclude();
    EXPECT_EQ(assessment.fault, "");
    EXPECT_LE(assessment.error, GetParam().variant->tolerance);
  }

 private:
  DevicePool devices_;
  Workload workload_;
  std::unique_ptr<Job> job_;
  std::map<std::string, std::vector<float>> results_;
};

}  // namespace triptych
