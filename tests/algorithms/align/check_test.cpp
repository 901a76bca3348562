// The check fails on every kind of wrong match.
#include "algorithms/align/problem/check.hpp"
#include "algorithms/align/align.hpp"
#include "algorithms/align/problem/synthetic.hpp"
#include "algorithms/align/problem/table.hpp"
#include "tests/support/support.hpp"

namespace triptych::align {
namespace {

class AlignChecks : public testing::TestWithParam<const char*> {
 protected:
  AlignChecks() {
    inputs.arrays[kReferences] = std::make_shared<Array>(synthetic_references(task));
    inputs.arrays[kParticles] = std::make_shared<Array>(synthetic_particles(task));
    check = make_check(task, inputs);
  }

  std::vector<Match> solve(std::span<const float> references) {
    const auto device = open_device(Backend::cpu);
    const auto aligner = make_engine<Aligner>(*device, "tuned", {task.search, task.references});
    StageClock clock(*device);
    aligner->set_references(references, clock);
    return aligner->match(inputs.values(kParticles), clock);
  }

  double error_of(const std::vector<Match>& matches) {
    std::array<float, kColumns.size()> cells{};
    for (std::int64_t i = 0; i < std::ssize(matches); ++i) {
      TableRow{i, matches[i]}.write(cells);
      check->inspect("", i * std::ssize(cells), cells);
    }
    return check->conclude().error;
  }

  Task task = resolve({{"size", "24x24"},
                       {"shifts", "3"},
                       {"ring-samples", "64"},
                       {"snr", "2"},
                       {"particle-count", "4"},
                       {"reference-count", GetParam()}},
                      {});
  Inputs inputs;
  std::unique_ptr<Check> check;
};

TEST_P(AlignChecks, EachFieldOfAMatchCounts) {
  const std::vector<Match> right = solve(inputs.values(kReferences));
  EXPECT_LT(error_of(right), kTolerance);
  const std::vector<std::function<void(Match&)>> faults{
      [](Match& m) { m.score += 1e-4; },
      [](Match& m) { m.pose.angle += 0.1; },
      [](Match& m) { m.pose.shift.x += 1; },
      [](Match& m) { m.pose.mirror = !m.pose.mirror; },
      [](Match& m) { m.reference = m.reference == 0 ? 1 : 0; },
      [](Match& m) { m.reference = 1 << 20; },
      [](Match& m) { m = {}; }};
  for (std::size_t fault = 0; fault < faults.size(); ++fault) {
    std::vector<Match> wrong = right;
    faults[fault](wrong.back());
    EXPECT_GT(error_of(wrong), kTolerance) << fault;
  }
  EXPECT_EQ(error_of({right.begin(), right.end() - 1}), INFINITY);
}

TEST_P(AlignChecks, ARightScoreOfASecondBestReferenceFails) {
  std::vector<float> references = values_of(*inputs.arrays.at(kReferences));
  const std::int64_t pixels = task.search.image.count();
  const std::int64_t truth = true_match(task, 0).reference;
  if (!is_comparable(task)) {  // Only the true reference is sure to be among the rivals.
    std::fill(references.begin() + pixels, references.end(), 0);
  }
  std::fill_n(references.begin() + truth * pixels, pixels, 0);
  EXPECT_GT(error_of(solve(references)), kTolerance);
}

// With few references all are tried, and with many a sample.
INSTANTIATE_TEST_SUITE_P(, AlignChecks, testing::Values("6", "400"));

}  // namespace
}  // namespace triptych::align
