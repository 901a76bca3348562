// Runs a test on every variant of an engine, and skips those that cannot run here.
#pragma once

#include <vector>

#include "algorithms/engine.hpp"
#include "backends/support/text.hpp"
#include "harness/measure/local_executor.hpp"
#include "harness/measure/measure.hpp"
#include "tests/support/support.hpp"

namespace triptych {

template <class Engine>
class EveryVariant : public testing::TestWithParam<VariantInfo> {
 public:
  // For INSTANTIATE_TEST_SUITE_P.
  static auto all() {
    std::vector<VariantInfo> infos;
    for (const auto& variant : engine_variants<Engine>()) infos.push_back(variant.info);
    return testing::ValuesIn(infos);
  }

  static std::string name_of(const testing::TestParamInfo<VariantInfo>& test) {
    return to_string(test.param.backend) + "_" + replace_all(test.param.name, "-", "_");
  }

 protected:
  void SetUp() override {
    if (!executor_.devices().has(GetParam().backend))
      GTEST_SKIP() << executor_.devices().why_not(GetParam().backend);
  }

  LocalExecutor& executor() { return executor_; }
  Device& device() { return executor_.devices().get(GetParam().backend); }

  std::unique_ptr<Engine> make(const typename Engine::Options& options) {
    return make_engine<Engine>(device(), GetParam().name, options);
  }

 private:
  LocalExecutor executor_;
};

}  // namespace triptych
