#include "harness/measure/checked_outputs.hpp"

#include <gtest/gtest.h>

#include "backends/cpu/uncached.hpp"

namespace triptych {
namespace {

TEST(CheckedOutputs, OnlyCudasPinnedWindowsArePoisonedPastTheCaches) {
  const Array window({.shape = {16}});
  EXPECT_EQ(poison_for(Backend::cuda, window), &poison);

  window.keep_pinned(std::make_shared<int>());
  EXPECT_EQ(poison_for(Backend::cuda, window), &cpu::poison_uncached);
  EXPECT_EQ(poison_for(Backend::cpu, window), &poison);
  EXPECT_EQ(poison_for(Backend::gl, window), &poison);
}

}  // namespace
}  // namespace triptych
