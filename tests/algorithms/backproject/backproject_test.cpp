// Back-projection from a user's files, against values worked out by hand.
#include "harness/formats/array_file.hpp"
#include "tests/support/support.hpp"

namespace triptych {
namespace {

class BackProjecting : public InScratchFolder {
 protected:
  // Two views of 8 × 6, whose pixels are column + 10 · row, and 100 times that.
  void SetUp() override {
    InScratchFolder::SetUp();
    std::vector<float> views;
    for (const int gain : {1, 100}) {
      for (int row = 0; row < 6; ++row) {
        for (int column = 0; column < 8; ++column)
          views.push_back(static_cast<float>(gain * (column + 10 * row)));
      }
    }
    const auto writer = open_writer("views.npy", {.shape = {2, 6, 8}});
    writer->append(views);
    writer->finish();
  }

  static Finished run_with(const std::string& matrices,
                           const std::string& flags = "--size 2x1x2 --voxel 0.5") {
    write_file("m.txt", matrices);
    return triptych("run backproject --views views.npy --matrices m.txt --backend cpu -o v.npy " +
                    flags);
  }
};

// The first view has u = 3 + x and v = 2 + z. The second has u = (6 + 4 z) / 2 and v = 1, at t = 2.
TEST_F(BackProjecting, TakesMatricesFromMillimetresToPixelCentres) {
  for (const char* matrices : {"1 0 0 3 0 0 1 2 0 0 0 1\n0 0 4 6 0 0 0 2 0 0 0 2\n",
                               "1 0 0 3\n0 0 1 2\n0 0 0 1\n\n0 0 4 6\n0 0 0 2\n0 0 0 2\n"}) {
    ASSERT_EQ(run_with(matrices).status, 0);
    const auto voxel = [](float x, float z) {
      return testing::FloatNear(3 + x + 10 * (2 + z) + 100 * (3 + 2 * z + 10) / 4, 1e-3);
    };
    EXPECT_THAT(values_of(read_array("v.npy").array),
                ElementsAre(voxel(-0.25, -0.25), voxel(0.25, -0.25), voxel(-0.25, 0.25),
                            voxel(0.25, 0.25)));
  }
}

TEST_F(BackProjecting, RefusesMatricesThatDoNotFit) {
  const std::string one = "1 0 0 3 0 0 1 2 0 0 0 1\n";
  EXPECT_THAT(run_with(one).complaints, HasSubstr("2 views take 2 lines of 12 numbers"));
  EXPECT_THAT(run_with(one + "-1 0 0 -3 0 0 -1 -2 0 0 0 -1\n").complaints,
              HasSubstr("matrix 2 puts the volume's centre behind"));
  EXPECT_THAT(run_with(one + one, "--size 2").complaints, HasSubstr("needs --voxel"));
}

}  // namespace
}  // namespace triptych
