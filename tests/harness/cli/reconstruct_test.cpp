// fdk and sart from the command line, on files.
#include <cmath>
#include <nlohmann/json.hpp>

#include "harness/formats/array_file.hpp"
#include "harness/measure/device_pool.hpp"
#include "tests/support/support.hpp"

namespace triptych {
namespace {

using Reconstruct = InScratchFolder;

constexpr const char* kBench = " --sod 100 --sdd 200 --pixel 1.5";

// 36 views of 32x24 pixels.
void make_scan(const std::string& path) {
  const std::string flags = "run raycast --size 16 --voxel 1 --detector 32x24 --projections 36 -o ";
  ASSERT_EQ(triptych(flags + path + kBench).status, 0);
}

std::vector<float> volume_from(const std::string& arguments) {
  const Finished run = triptych("run " + arguments + " -o v.npy");
  EXPECT_EQ(run.status, 0) << run.complaints;
  return values_of(read_array("v.npy").array);
}

TEST_F(Reconstruct, AScanOfThriceTheMemoryIsNotOutOfMemory) {
  const std::string orbit = " --sod 500 --sdd 1000 --pixel 0.25 --backend cpu";
  const std::string bench = orbit + " --size 48 --voxel 1";
  const std::string cast = "run raycast --detector 512 --projections 240 --sampling slices";
  ASSERT_EQ(triptych(cast + orbit + " --size 12 --voxel 4 --offset-u 2.5 -o p.npy").status, 0);
  const auto expected = volume_from("fdk --scan p.npy" + bench);

  const std::string limit = "ulimit -d 81920; OMP_NUM_THREADS=2 triptych run ";
  const Finished run = shell(limit + "fdk --scan p.npy -o limited.npy" + bench);
  ASSERT_EQ(run.status, 0) << run.complaints;
  EXPECT_THAT(run.output, HasSubstr("offset-u=2.5"));
  EXPECT_THAT(run.complaints, HasSubstr("too large to hold"));
  EXPECT_THAT(values_of(read_array("limited.npy").array),
              testing::Pointwise(testing::FloatNear(1e-6), expected));

  const std::string sart = "sart --scan p.npy --iterations 1 --size 48x48x2 --voxel 1" + orbit;
  const Finished iterated = shell(limit + sart + " -o limited.npy");
  ASSERT_EQ(iterated.status, 0) << iterated.complaints;
  EXPECT_THAT(iterated.complaints, HasSubstr("too large to hold"));
  EXPECT_EQ(values_of(read_array("limited.npy").array), volume_from(sart));
  const std::string in_subsets_of = limit + "sart --scan p.npy" + bench + " --subset ";
  for (const char* views : {"50", "240"}) {
    EXPECT_THAT(shell(in_subsets_of + views).complaints, HasSubstr("one --subset needs"));
  }

  // A run that began with the scan in its file goes on with it loaded.
  const std::string sweep = "sweep fdk --scan p.npy --variant tuned --budget 0 --out r" + bench;
  ASSERT_EQ(shell("ulimit -d 81920; OMP_NUM_THREADS=2 triptych " + sweep + " --threads 2").status,
            0);
  EXPECT_EQ(triptych(sweep + " --threads 2").status, 0);
}

TEST_F(Reconstruct, RawCountsInAFolderGiveWhatLineIntegralsDo) {
  make_scan("p.npy");
  const std::vector<float> scan = values_of(read_array("p.npy").array);
  const Layout image{.shape = {24, 32}};
  make_folder("counts");
  for (int view = 0; view < 36; ++view) {
    std::vector<float> counts(image.count());
    for (int i = 0; i < image.count(); ++i)
      counts[i] = 1 + 5000 * std::exp(-scan[view * image.count() + i]);
    save_array("counts/proj_" + std::to_string(view) + ".tif", image, counts);
  }
  save_array("flat.tif", image, std::vector<float>(image.count(), 5001));
  save_array("dark.npy", image, std::vector<float>(image.count(), 1));

  for (const std::string algorithm : {"fdk", "sart --iterations 1"}) {
    const auto expected = volume_from(algorithm + " --scan p.npy" + kBench);
    const auto found =
        volume_from(algorithm + " --scan counts --flat flat.tif --dark dark.npy" + kBench);
    EXPECT_THAT(found, testing::Pointwise(testing::FloatNear(1e-4), expected));
  }
  EXPECT_THAT(triptych("run fdk --scan counts --flat counts").complaints,
              HasSubstr("in both --scan and --flat"));
  const Finished overwriting =
      triptych(std::string("run fdk --scan counts --flat flat.tif -o counts/proj_3.tif") + kBench);
  EXPECT_THAT(overwriting.complaints, HasSubstr("would overwrite an input"));
}

TEST_F(Reconstruct, AnotherFlatFieldIsNoChangeOfTheScan) {
  const auto fill = [](const Path& path, const Layout& layout, float value) {
    save_array(path, layout, std::vector<float>(layout.count(), value));
  };
  fill("counts.npy", {.shape = {6, 4, 8}}, 50);
  fill("a.npy", {.shape = {4, 8}}, 100);
  fill("b.npy", {.shape = {4, 8}}, 200);
  const std::string sweep = std::string("sweep fdk --backend cpu --budget 0 --out r") + kBench +
                            " --scan counts.npy --flat ";
  EXPECT_EQ(triptych(sweep + "a.npy").status, 0);
  EXPECT_EQ(triptych(sweep + "b.npy").status, 0);
  fill("counts.npy", {.shape = {6, 4, 8}}, 60);
  EXPECT_THAT(triptych(sweep + "b.npy").complaints, HasSubstr("with flat=b.npy has changed"));
}

TEST_F(Reconstruct, TheVolumeFillsTheFieldOfView) {
  make_scan("p.mha");
  const std::string run = "run fdk --scan p.mha --sod 100 --sdd 200 ";
  EXPECT_THAT(triptych(run).output, AllOf(HasSubstr("size=32x32x24"), HasSubstr("voxel=0.75")));
  EXPECT_THAT(triptych(run + "--size 16").output, HasSubstr("voxel=1.5"));
  EXPECT_THAT(triptych(run + "--voxel 3").output, HasSubstr("size=8x8x6"));
}

TEST_F(Reconstruct, WarnsOfAMissingAngle) {
  // The outer pixels are 2 · atan(31.5 / 200) = 17.90° apart.
  const std::string run = "run fdk --size 8 --detector 64 --pixel 1 --sod 100 --sdd 200 --arc ";
  EXPECT_THAT(triptych(run + "190").complaints, HasSubstr("lack 7.90°"));
  EXPECT_THAT(triptych(run + "198").complaints, Not(HasSubstr("warning")));
}

TEST_F(Reconstruct, WarnsOfASecondGapAndOfSlicesOffTheDetector) {
  EXPECT_THAT(triptych("run fdk --size 8 --detector 64x1").complaints,
              HasSubstr("0 of the 8 slices"));
  write_file("angles.txt", "0\n10\n20\n30\n170\n180\n190\n200\n");
  EXPECT_THAT(triptych("run fdk --size 4 --angles angles.txt").complaints,
              HasSubstr("second gap, of 140°"));
}

TEST_F(Reconstruct, SartFailsAndSavesNothingWhenItDiverges) {
  make_scan("p.npy");
  const std::string run = std::string("run sart --scan p.npy -o v.npy") + kBench;
  const Finished diverging = triptych(run + " --step 16 --relaxation 1.9 --iterations 20");
  EXPECT_EQ(diverging.status, 1);
  EXPECT_THAT(diverging.complaints, HasSubstr("diverges"));
  EXPECT_FALSE(std::filesystem::exists("v.npy"));
}

TEST_F(Reconstruct, SartPassesItsCheckWhereItsMarginReachesPastTheDetector) {
  const std::string close = " --sod 100 --sdd 125 --pixel 1.5 --backend cpu";
  const std::string cast =
      "run raycast --size 16 --voxel 3 --detector 20x8 --projections 36 -o p.npy";
  ASSERT_EQ(triptych(cast + close).status, 0);
  const Finished run =
      triptych("run sart --scan p.npy --air 0 --iterations 1 --offset-u 0 --arc 360" + close);
  EXPECT_EQ(run.status, 0) << run.complaints;
  EXPECT_THAT(run.complaints, HasSubstr("goes on beyond the volume"));
}

TEST_F(Reconstruct, PrintsAndStoresTheAxisThatItFinds) {
  triptych(std::string("run raycast --size 16 --voxel 1 --detector 32x4 --projections 36 "
                       "--offset-u 3 -o p.npy") +
           kBench);
  const Finished run = triptych(std::string("run fdk --scan p.npy --json") + kBench);
  EXPECT_THAT(run.complaints, HasSubstr("The axis is at column 13.5"));
  EXPECT_NEAR(nlohmann::json::parse(run.output).front().at("offset_u"), 3, 0.1);
}

TEST_F(Reconstruct, RefusesWhatContradictsTheScan) {
  make_scan("p.npy");
  write_file("angles.txt", "0\n90\n");
  write_file("helix.txt", "0 -9 0 0 9 0 1 0 0 0 0 1\n9 0 1 -9 0 1 0 1 0 0 0 1\n");
  const std::map<std::string, std::string> complaints{
      {"fdk --scan p.npy --angles angles.txt", "angles.txt gives 2 views, but p.npy has 36"},
      {"sart --scan p.npy --detector 8", "p.npy has 32x24"},
      {"fdk --scan p.npy --projections 5", "p.npy has 36"},
      {"fdk --vectors helix.txt --size 4", "view 2 is not on a circular orbit"},
      {"fdk --scan p.npy --sod 100 --pixel 1", "in mm: --sdd"},
      {"fdk --scan p.npy --sod 100 --sdd 50 --pixel 1", "measured from the source"},
      {"fdk --beam parallel --sod 100", "has no --sod"},
      {"fdk --projections 1000000", "100000"},
      {"sart --flat p.npy", "raw counts of a --scan"},
      {"sart --nonnegative=perhaps", "not true or false"}};
  for (const auto& [arguments, complaint] : complaints) {
    const Finished run = triptych("run " + arguments);
    EXPECT_EQ(run.status, 2) << arguments;
    EXPECT_THAT(run.complaints, HasSubstr(complaint));
  }
}

TEST_F(Reconstruct, SartReportsTheResidualOfEachIteration) {
  const Finished run =
      triptych("run sart --size 12 --detector 16 --nonnegative --iterations 4 --json");
  EXPECT_THAT(run.complaints, HasSubstr("iteration 4: residual"));
  const nlohmann::json row = nlohmann::json::parse(run.output).front();
  const std::vector<double> residuals = row.at("residual_by_iteration");
  ASSERT_EQ(residuals.size(), 4);
  EXPECT_NEAR(row.at("residual"), residuals.back(), 1e-5);
  EXPECT_EQ(row.at("nonnegative"), true);
}

// The Helsinki Tomography Challenge 2022: an acrylic disc, and its authors' own reconstruction.
class RealScan : public InScratchFolder, public testing::WithParamInterface<Backend> {
 protected:
  struct Likeness {
    double correlation;
    double scale;
  };

  void SetUp() override {
    InScratchFolder::SetUp();
    const std::optional<Path> folder = real_data("ct");
    if (!folder) GTEST_SKIP() << "TRIPTYCH_DATA names no folder with ct/ in it";
    if (DevicePool devices; !devices.has(GetParam())) GTEST_SKIP() << devices.why_not(GetParam());
    create_directory_symlink(*folder, "ct");
  }

  // Within a radius of 37 mm.
  static Likeness likeness_of(const std::string& algorithm) {
    const std::vector<float> ours = volume_from(
        algorithm + " --backend " + to_string(GetParam()) +
        " --scan ct/htc_ta_scan.npy --angles ct/htc_angles.txt --sod 410.66 --sdd 553.74"
        " --pixel 0.2 --size 512x512x1 --voxel 0.1483223");
    const std::vector<float> theirs = values_of(read_array("ct/htc_ta_reference.npy").array);
    const std::vector<float> ones(ours.size(), 1);
    const auto sum = [](const std::vector<float>& a, const std::vector<float>& b) {
      double total = 0;
      for (int y = 0; y < 512; ++y) {
        for (int x = 0; x < 512; ++x) {
          if (std::hypot(x - 255.5, y - 255.5) * 0.1483223 < 37)
            total += a[512 * y + x] * b[512 * y + x];
        }
      }
      return total;
    };
    const auto covariance = [&](const auto& a, const auto& b) {
      return sum(a, b) - sum(a, ones) * sum(b, ones) / sum(ones, ones);
    };
    return {
        covariance(ours, theirs) / std::sqrt(covariance(ours, ours) * covariance(theirs, theirs)),
        sum(ours, theirs) / sum(theirs, theirs)};
  }
};

INSTANTIATE_TEST_SUITE_P(, RealScan, testing::ValuesIn(kBackends),
                         [](const auto& test) { return to_string(test.param); });

TEST_P(RealScan, FdkGivesItsAuthorsImage) {
  const Likeness likeness = likeness_of("fdk");
  EXPECT_GT(likeness.correlation, 0.999);
  EXPECT_NEAR(likeness.scale, 1, 0.01);
}

TEST_P(RealScan, SartComesCloseToIt) {
  const Likeness likeness = likeness_of("sart --iterations 2");
  EXPECT_GT(likeness.correlation, 0.99);
  EXPECT_NEAR(likeness.scale, 1, 0.01);
}

}  // namespace
}  // namespace triptych
