// Solving on a caller's arrays. The Python package's tests cover each algorithm.
#include "harness/runner/arrays/array_plan.hpp"
#include "tests/support/support.hpp"

namespace triptych {
namespace {

class ArrayPlans : public InScratchFolder {
 protected:
  static SuppliedInputs image_of(const std::vector<float>& row) {
    return {{"image", BorrowedArray{{.shape = {1, std::ssize(row)}}, row, "float32"}}};
  }

  static std::vector<float> result_of(ArrayPlan& plan, const PlanCall& call = {}) {
    std::vector<float> result(plan.layout_of("result").count());
    plan.solve({{"result", result}}, call);
    return result;
  }

  std::vector<float> first_{1, 2, 3};
  ArrayPlan plan_{catalogue(), {{"increment", {}, {Backend::cpu}}, image_of(first_)}, {}};
};

TEST_F(ArrayPlans, KeepTheirProblemUntilAShapeChanges) {
  EXPECT_THAT(result_of(plan_), testing::ElementsAre(2, 3, 4));
  const std::vector<float> alike{4, 5, 6};
  plan_.replace(image_of(alike), {});
  EXPECT_THAT(result_of(plan_), testing::ElementsAre(5, 6, 7));
  EXPECT_EQ(plan_.generation(), 1);

  const std::vector<float> shorter{8, 9};
  plan_.replace(image_of(shorter), {});
  EXPECT_THAT(result_of(plan_), testing::ElementsAre(9, 10));
  EXPECT_EQ(plan_.generation(), 2);
}

TEST_F(ArrayPlans, GoOnAfterACancelledCall) {
  const std::stop_source stop;
  stop.request_stop();
  EXPECT_EQ(error_of([&] { result_of(plan_, {.stop = stop.get_token()}); }), "cancelled");
  EXPECT_THAT(result_of(plan_), testing::ElementsAre(2, 3, 4));
}

TEST(ReadOnlyArray, IsCopiedOnlyToBeWrittenTo) {
  const std::vector<float> values{1, 2};
  Array array = Array::borrow_read_only({.shape = {2}}, values);
  EXPECT_EQ(std::as_const(array).values().data(), values.data());
  array.values().front() = 5;
  EXPECT_THAT(array.values(), testing::ElementsAre(5, 2));
  EXPECT_THAT(values, testing::ElementsAre(1, 2));
}

}  // namespace

}  // namespace triptych
