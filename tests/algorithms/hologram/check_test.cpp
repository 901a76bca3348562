#include "algorithms/hologram/problem/check.hpp"

#include <hwy/targets.h>

#include "harness/measure/device_pool.hpp"
#include "tests/support/support.hpp"

namespace triptych::hologram {
namespace {

Task task_of(const Settings& typed) {
  return resolve(parse_settings(parameters(), typed), {});
}

// Of a hologram that is made by `recipe` and then spoilt.
double error_in(const Task& task, const Recipe& recipe,
                const std::function<void(std::span<float>)>& spoil) {
  DevicePool devices;
  Device& cpu = devices.get(Backend::cpu);
  const auto solver = make_engine<Solver>(cpu, "tuned", {task.optics, task.max_traps()});
  StageClock clock(cpu);
  solver->solve(task.frames.front(), task.start_of(0, {}), recipe, clock);
  std::vector<float> phases(task.optics.slm.count());
  solver->read(phases, clock);
  spoil(phases);
  std::vector<float> drives;
  for (const Phasor drive : solver->drives(clock))
    drives.insert(drives.end(), {drive.re, drive.im});

  const auto check = make_check(task);
  check->inspect(kPhaseOutput, 0, phases);
  check->inspect(kDrivesOutput, 0, drives);
  return check->conclude().error;
}

void leave(std::span<float> /*phases*/) {}

TEST(HologramCheck, CatchesWrongPhasesAtAnySize) {
  for (const int side : {40, 400}) {
    const Task task = task_of({{"slm", std::to_string(side)}, {"count", "9"}, {"iterations", "3"}});
    const auto scale = [](float factor) {
      return [=](std::span<float> phases) {
        for (float& phase : phases) phase *= factor;
      };
    };
    const auto drop_last_column = [=](std::span<float> phases) {
      for (int row = 1; row <= side; ++row) phases[row * side - 1] = 0;
    };
    EXPECT_LT(error_in(task, task.recipe, leave), kTolerance);
    EXPECT_GT(error_in(task, task.recipe, scale(0)), kHalfTolerance);
    EXPECT_GT(error_in(task, task.recipe, scale(1.02F)), kHalfTolerance);
    EXPECT_GT(error_in(task, task.recipe, drop_last_column), kHalfTolerance);
  }
}

TEST(HologramCheck, TheStandInCatchesAMissingIteration) {
  const Task stand_in = stand_in_for(task_of({}));
  ASSERT_TRUE(is_comparable(stand_in));
  EXPECT_LT(error_in(stand_in, stand_in.recipe, leave), kTolerance);
  EXPECT_GT(error_in(stand_in, {stand_in.recipe.iterations - 1}, leave), kHalfTolerance);
}

TEST(HologramCheck, EveryStandInMeetsTheReference) {
  for (int count = 1; count <= 41; ++count) {
    EXPECT_TRUE(is_comparable(stand_in_for(task_of({{"count", std::to_string(count)}})))) << count;
  }
}

TEST(CpuTunedHologram, IsRightInEveryInstructionSet) {
  const Task task = stand_in_for(task_of({}));
  for (const auto target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    EXPECT_LT(error_in(task, task.recipe, leave), kTolerance) << hwy::TargetName(target);
  }
  hwy::SetSupportedTargetsForTest(0);
}

}  // namespace
}  // namespace triptych::hologram
