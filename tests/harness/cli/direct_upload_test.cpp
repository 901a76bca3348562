// Raw counts that go to a CUDA device as they are read give what the host's calibration does.
#include <cmath>

#include "harness/formats/array_file.hpp"
#include "harness/measure/device_pool.hpp"
#include "tests/support/support.hpp"

namespace triptych {
namespace {

constexpr const char* kOnCuda = " --sod 100 --sdd 200 --pixel 1.5 --backend cuda";
constexpr const char* kNote = "calibrated on the device";
constexpr const char* kOnHost = " --host-memory pinned";
constexpr float kBeam = 60000;

Finished run_on_counts(const std::string& arguments) {
  return triptych("run " + arguments + " --scan counts.npy --flat flat.npy" + kOnCuda);
}

class CudaDirectUpload : public InScratchFolder {
 protected:
  void SetUp() override {
    InScratchFolder::SetUp();
    if (DevicePool devices; !devices.has(Backend::cuda))
      GTEST_SKIP() << devices.why_not(Backend::cuda);
  }

  // 36 views of a phantom that is about 26 columns wide, with a dead pixel and three blank counts.
  void make_counts(std::int64_t columns) {
    const std::string cast =
        "run raycast --size 16 --voxel 1.3 --projections 36 -o p.npy --detector ";
    ASSERT_EQ(triptych(cast + std::to_string(columns) + "x24" + kOnCuda).status, 0);
    const ArrayFile scan = read_array("p.npy");
    layout = scan.array.layout();
    counts = values_of(scan.array);
    for (float& count : counts) count = std::round(kBeam * std::exp(-count));
    for (const int blank : {5, 8, 9}) counts.at(3 * layout.item_size() + 12 * columns + blank) = 0;

    std::vector<float> flat(layout.item_size(), kBeam);
    flat.at(7 * columns + 10) = 0;
    save_array("flat.npy", {.shape = {24, columns}}, flat);
  }

  void save_counts(const std::string& integer_type) {
    layout.integer_type = integer_type;
    save_array("counts.npy", layout, counts);
  }

  Layout layout;
  std::vector<float> counts;
};

void expect_as_on_host(const std::string& algorithm) {
  const Finished on_host = run_on_counts(algorithm + kOnHost + " -o host.npy");
  const Finished direct = run_on_counts(algorithm + " -o direct.npy");
  ASSERT_EQ(direct.status, 0) << direct.complaints;
  EXPECT_THAT(direct.output, HasSubstr(kNote));
  EXPECT_THAT(on_host.output, Not(HasSubstr(kNote)));
  EXPECT_THAT(direct.complaints, AllOf(HasSubstr("1 dead pixel"), HasSubstr("2 counts")));
  EXPECT_THAT(
      values_of(read_array("direct.npy").array),
      testing::Pointwise(testing::FloatNear(1e-5), values_of(read_array("host.npy").array)));
}

TEST_F(CudaDirectUpload, GivesTheHostsVolumeFromAnyType) {
  make_counts(40);
  for (const char* type : {"uint16", "int32", ""}) {
    save_counts(type);
    expect_as_on_host("fdk --offset-u 0 --arc 360");
  }
}

TEST_F(CudaDirectUpload, GivesTheHostsVolumeOfACutOffObject) {
  make_counts(16);
  save_counts("uint16");
  EXPECT_THAT(run_on_counts("sart --iterations 1").complaints, HasSubstr("wider"));
  expect_as_on_host("fdk --offset-u 0 --arc 360");
  expect_as_on_host("sart --iterations 2 --offset-u 0 --arc 360");
}

TEST_F(CudaDirectUpload, RefusesWhatTheHostDoes) {
  make_counts(40);
  std::fill_n(counts.begin() + 20 * layout.item_size(), layout.item_size(), 0);
  save_counts("uint16");
  EXPECT_THAT(run_on_counts("fdk").complaints, HasSubstr("off or blocked: 21."));
  counts.at(layout.item_size() + 2) = NAN;
  save_counts("");
  EXPECT_THAT(run_on_counts("fdk").complaints, HasSubstr("the value at (1, 0, 2) is nan"));
}

TEST_F(CudaDirectUpload, IsNotForRepeatedRunsOrALimitedDevice) {
  make_counts(40);
  save_counts("uint16");
  for (const char* condition : {"--samples 3", "--budget 0.1", "--memory-limit 1G"}) {
    const Finished run = run_on_counts(std::string("fdk --offset-u 0 --arc 360 ") + condition);
    EXPECT_EQ(run.status, 0) << run.complaints;
    EXPECT_THAT(run.output, Not(HasSubstr(kNote)));
  }
}

}  // namespace

}  // namespace triptych
