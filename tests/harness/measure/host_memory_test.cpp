#include "harness/measure/local_executor.hpp"
#include "harness/measure/measure.hpp"
#include "tests/support/support.hpp"

namespace triptych {
namespace {

TEST(HostMemory, IsPinnedForCudaUnlessItIsToBeOrdinary) {
  LocalExecutor executor;
  if (!executor.devices().has(Backend::cuda))
    GTEST_SKIP() << executor.devices().why_not(Backend::cuda);
  const Algorithm& fdk = find_algorithm(catalogue(), "fdk");
  const Settings problem = parse_settings(fdk.parameters, fdk.benchmark);
  for (const std::string memory : {"pinned", "ordinary", "pinned"}) {
    const Case subject = make_case(fdk, *find_variant(fdk, Backend::cuda, "tuned"),
                                   problem.with({{"host-memory", memory}}));
    EXPECT_EQ(to_string(triptych::measure(executor, subject, {}).status), "ok");
    const Inputs inputs = executor.workloads().load(fdk, problem).inputs;
    EXPECT_EQ(inputs.arrays.at("scan")->pinned(), memory == "pinned");
  }
}

}  // namespace
}  // namespace triptych
