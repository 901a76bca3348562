// Runs a test on every variant of an engine, and skips those that cannot run here.
#pragma once

#include <vector>

#include "algorithms/engine.hpp"
#include "backends/support/text.hpp"
#include "harness/measure/measurer.hpp"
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
    if (!measurer_.devices().has(GetParam().backend))
      GTEST_SKIP() << measurer_.devices().why_not(GetParam().backend);
  }

  Measurer& measurer() { return measurer_; }
  Device& device() { return measurer_.devices().get(GetParam().backend); }

  std::unique_ptr<Engine> make(const typename Engine::Options& options) {
    return make_engine<Engine>(device(), GetParam().name, options);
  }

 private:
  Measurer measurer_;
};

}  // namespace triptych
