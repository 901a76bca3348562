#include <hwy/targets.h>

#include "harness/cases/conformance.hpp"
#include "harness/measure/local_executor.hpp"
#include "harness/measure/measure.hpp"
#include "tests/support/support.hpp"

namespace triptych {
namespace {

// A voxel spans from a fraction of a pixel to many, which takes each way of picking its samples.
TEST(CpuTunedReconstruction, IsRightInEveryInstructionSet) {
  LocalExecutor executor;
  for (const char* name : {"fdk", "sart"}) {
    const Algorithm& algorithm = find_algorithm(catalogue(), name);
    const Variant& tuned = *find_variant(algorithm, Backend::cpu, "tuned");
    std::vector<Case> cases = conformance_cases(algorithm, tuned);
    for (const char* pixel : {"3", "0.7x0.42", "0.7x0.2", "0.7x0.05"}) {
      const Settings problem =
          algorithm.examples.front().with({{"pixel", pixel}, {"detector", "20x90"}});
      cases.push_back(make_case(algorithm, tuned, parse_settings(algorithm.parameters, problem)));
    }
    for (const auto target : hwy::SupportedAndGeneratedTargets()) {
      hwy::SetSupportedTargetsForTest(target);
      for (const Case& subject : cases) {
        EXPECT_EQ(to_string(triptych::check(executor, subject).status), "ok")
            << hwy::TargetName(target) << ": " << describe(subject);
      }
    }
    hwy::SetSupportedTargetsForTest(0);
  }
}

}  // namespace
}  // namespace triptych
