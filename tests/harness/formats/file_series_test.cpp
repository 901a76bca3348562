#include "harness/formats/images/file_series.hpp"

#include <fstream>

#include "backends/support/text.hpp"
#include "harness/formats/array_file.hpp"
#include "harness/formats/images/png.hpp"
#include "tests/support/support.hpp"

namespace triptych {
namespace {

class Folder : public InScratchFolder {
 protected:
  // The names are parted by commas, and end in .tif unless they say otherwise.
  static void fill(const std::string& names) {
    std::filesystem::remove_all("scan");
    make_folder("scan");
    for (const std::string& name : split(names, ','))
      std::ofstream("scan/" + name + (name.ends_with(".png") ? "" : ".tif")).put('x');
  }

  static std::string found_in(const Path& folder_or_pattern) {
    std::vector<std::string> names;
    for (const Path& path : find_series(folder_or_pattern).paths) names.push_back(path.stem());
    return join(names, ",");
  }

  static std::string doubt() {
    return error_of([] { find_series("scan"); });
  }
};

TEST_F(Folder, IsInNumericOrder) {
  for (const char* names :
       {"proj_9,proj_10,PROJ_0011", "p-9,p-10,p-11", "tilt-10,tilt-2.25,tilt+2.1", "t_-4,t_0,t_4",
        "scan1.9,scan1.10,scan1.11", "a1.25,a1.5,a1.75", "img_-0,img_-1,img_-2", "p0,p7,p9,p14",
        "p_1_275.0deg,p_2_52.5deg,p_3_190.0deg", "2026-12-25_9,2026-12-25_10,2026-12-26_11"}) {
    fill(names);
    EXPECT_EQ(found_in("scan"), names);
    EXPECT_THAT(find_series("scan").warnings, ElementsAre());
  }
}

TEST_F(Folder, LeavesOutWhatIsPlainlyNoMember) {
  fill("p1,p2,p3,Flat_1,Flat_2,di000,volume,._p1,p1.png,p2.png,p3.png");
  EXPECT_EQ(found_in("scan"), "p1,p2,p3");
  EXPECT_THAT(find_series("scan").warnings,
              ElementsAre(AllOf(HasSubstr("2 files Flat_?.tif"), HasSubstr("volume.tif"))));
  EXPECT_EQ(found_in("scan/Flat*"), "Flat_1,Flat_2");
}

TEST_F(Folder, InDoubtOffersAPatternThatSettlesIt) {
  struct Case {
    std::string names;
    std::string doubt;
    std::string settled;
  };
  const std::vector<Case> cases{
      {"t0_c0,t0_c1,t1_c0,t1_c1,t2_c0,t2_c1", "more than one number", "t0_c0,t1_c0,t2_c0"},
      {"t0_c0,t1_c1,t2_c0,t3_c1", "more than one number", "t0_c0,t2_c0"},
      {"p_1,p_2,p_2 (1)", "and p_2 (1).tif", "p_1,p_2"},
      {"p_1,p_2,flat_1,flat_2,flat_3", "3 files flat_?.tif", "p_1,p_2"},
      {"a1,a2,a3,b1,b2", "2 files b?.tif", "a1,a2,a3"},
      {"p,p1,p2", "and p.tif", "p1,p2"},
      {"p_-1,p_-2,p_-3", "may be a minus sign", "p_-1,p_-2,p_-3"},
      {"p1,p2,p3,p5", "jump from p3.tif to p5.tif", "p1,p2,p3,p5"}};
  for (const Case& each : cases) {
    fill(each.names);
    ASSERT_THAT(doubt(), HasSubstr(each.doubt)) << each.names;
    EXPECT_EQ(found_in(split(doubt(), '\'').at(1)), each.settled) << doubt();
  }
}

TEST_F(Folder, ThatNoPatternSettlesSaysSo) {
  fill("p1,p2,p02");
  EXPECT_THAT(doubt(), HasSubstr("p02.tif and p2.tif have the same number"));
  fill("p9,p10,p10 copy");
  EXPECT_THAT(doubt(), HasSubstr("move what does not belong"));
  fill(".hidden");
  EXPECT_THAT(doubt(), HasSubstr("no .tif or .png files"));
}

TEST_F(Folder, OfPngsIsAStack) {
  make_folder("scan");
  write_file("scan/f9.png", encode_png(std::vector<std::uint8_t>{1, 2}, {2, 1}));
  write_file("scan/f10.png", encode_png(std::vector<std::uint8_t>{3, 4}, {2, 1}));
  const Array stack = read_array("scan").array;
  EXPECT_THAT(stack.layout().shape, ElementsAre(2, 1, 2));
  EXPECT_THAT(values_of(stack), ElementsAre(1, 2, 3, 4));
  EXPECT_THAT(triptych("info scan --preview scan/f9.png").complaints,
              HasSubstr("would overwrite an input"));
  write_file("scan/f11.png", encode_png(std::vector<std::uint8_t>{5, 6}, {1, 2}));
  EXPECT_THAT(error_reading("scan"), HasSubstr("f11.png: it has 1x2 pixels"));
}

}  // namespace
}  // namespace triptych
