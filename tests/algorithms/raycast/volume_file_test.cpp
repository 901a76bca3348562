// A user's volume, with what its file does and does not say.
#include "algorithms/raycast/problem/volume_file.hpp"

#include "algorithms/raycast/raycast.hpp"
#include "algorithms/raycast/reference.hpp"
#include "tests/support/support.hpp"

namespace triptych::raycast {
namespace {

TEST(VolumeFile, InHounsfieldUnitsNeedsWatersAttenuation) {
  const auto calibrated = [](const Settings& given) {
    Array volume({.shape = {1, 4}}, std::vector<float>{-3024, -1000, 0, 1000});
    calibrate_volume(volume, given.with({{"volume", "ct.mha"}}), {});
    return values_of(volume);
  };
  EXPECT_THAT(error_of([&] { calibrated({}); }),
              AllOf(HasSubstr("Hounsfield"), HasSubstr("`water=")));
  EXPECT_THAT(calibrated({{"water", "0.02"}}), ElementsAre(0, 0, 0.02F, 0.04F));
  EXPECT_THAT(calibrated({{"water", "none"}}), ElementsAre(-3024, -1000, 0, 1000));
}

TEST(VolumeFile, NeedsAVoxelIfItsSpacingIsAbsentOrOne) {
  const auto error_with = [](const std::vector<double>& spacing) {
    Inputs files;
    files.arrays["volume"] =
        std::make_shared<Array>(Layout{.shape = {2, 2, 2}, .spacing = spacing});
    return error_of([&] { algorithm().pose({{"volume", "v.nii"}}, files); });
  };
  EXPECT_THAT(error_with({}), HasSubstr("it comes with no spacing; give `voxel`"));
  EXPECT_THAT(error_with({1, 1, 1}), HasSubstr("exactly 1"));
  EXPECT_EQ(error_with({2.5, 1, 1}), "no error");
}

// Its first axis runs towards the patient's front, and its second to the left. So of its two by two
// voxels, the second is at the right (−x) and front (−y).
TEST(VolumeFile, IsCastAsItLiesInThePatient) {
  const Placement placement{.axes = {{{0, -1, 0}, {1, 0, 0}, {0, 0, 1}}}};
  const std::vector<float> volume{0, 1, 0, 0};
  const ct::Orbit orbit{.pixel_u = 1, .pixel_v = 1, .beam = ct::Beam::parallel};
  for (const double degrees : {0, 90}) {  // u is +x, and then +y.
    const Options options{{{2, 2, 1}},
                          {{2, 1}, {in_stored_axes(orbit.view_at(degrees), placement)}}};
    EXPECT_NEAR(reference_integral(options, volume, options.scan.ray(0)), 1, 1e-6) << degrees;
    EXPECT_NEAR(reference_integral(options, volume, options.scan.ray(1)), 0, 1e-6) << degrees;
  }
}

}  // namespace
}  // namespace triptych::raycast
