// Every variant of every algorithm against its reference.
#include "harness/cases/conformance.hpp"

#include "backends/support/text.hpp"
#include "harness/measure/local_executor.hpp"
#include "harness/measure/measure.hpp"
#include "tests/support/support.hpp"

namespace triptych {
namespace {

std::vector<Case> one_case_per_variant() {
  std::vector<Case> cases;
  for (const Algorithm& algorithm : catalogue()) {
    for (const Variant& variant : algorithm.variants) {
      cases.push_back(make_case(algorithm, variant, {}));
    }
  }
  return cases;
}

class Conformance : public testing::TestWithParam<Case> {};

TEST_P(Conformance, MatchesTheReference) {
  const Variant& variant = *GetParam().variant;
  LocalExecutor executor;
  if (!executor.devices().has(variant.backend)) {
    GTEST_SKIP() << executor.devices().why_not(variant.backend);
  }
  for (const Case& subject : conformance_cases(*GetParam().algorithm, variant)) {
    const Measurement measurement = triptych::check(executor, subject);
    EXPECT_EQ(to_string(measurement.status), "ok") << describe(subject) << ": " << measurement.note;
  }
}

INSTANTIATE_TEST_SUITE_P(, Conformance, testing::ValuesIn(one_case_per_variant()),
                         [](const testing::TestParamInfo<Case>& test) {
                           const std::string name =
                               test.param.algorithm->name + " " + label_of(*test.param.variant);
                           return replace_all(replace_all(name, " ", "_"), "-", "_");
                         });

TEST(Build, HasTheCudaVariants) {
  if (!kBuiltWithCuda) GTEST_SKIP() << "this build has no CUDA, so no cuda variant is tested";
  for (const Algorithm& algorithm : catalogue()) {
    EXPECT_NE(find_variant(algorithm, Backend::cuda, "plain"), nullptr) << algorithm.name;
  }
}

}  // namespace
}  // namespace triptych
