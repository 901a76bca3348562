#include "algorithms/hologram/light.hpp"
#include "algorithms/hologram/problem/look_up_table.hpp"
#include "algorithms/hologram/problem/traps.hpp"
#include "harness/tables/number_table.hpp"
#include "tests/support/support.hpp"

namespace triptych {
namespace {

using hologram::Traps;

Traps traps_in(const std::string& text) {
  return hologram::frames_in(parse_number_table(text, hologram::trap_columns()).table).front();
}

std::string fault_in(const std::string& text) {
  return error_of([&] { traps_in(text); });
}

TEST(TrapTable, IsReadAsPeopleSaveIt) {
  for (const char* text : {
           "x,y,z\n1.5,-2,0\n3,4,0.25\n",
           "x;y;z\n1,5;-2;0\n3;4;0,25\n",
           "x\ty\tz\n1,5\t-2\t0\n3\t4\t0,25",
           "  x    y    z\n  1,5 -2 0\n  3   4  0,25\n",
           "# x y z\n1.5,-2,0\n3,4,0.25\n",
           "#X, Y, Z\n1.5 -2 0\n3 4 0.25 # the deep one\n",
           "x (um) y (µm) z [nm]\n1.5 -2 0\n3 4 250\n",
           "\"Z / mm\",\"Trap X position (um)\",y_microns\n0,\"1,5\",-2\n0.00025,3,4\n",
           "name,y,x,z,note\nbead #1,-2,1.5,0,\n\n,,,,\n\"two, big\",4,3,0.25,stuck\n",
           ",x,y,z\n0,1.5,-2,0\n1,3,4,0.25\n",
           "\tx\ty\tz\n0\t1.5\t-2\t0\n1\t3\t4\t0.25\n",
           "2024 scan in x y and z\n\nx,y,z,x error\n1.5,-2,0,9\n3,4,0.25,9\n",
           "\"xPos\" \"yPos\" \"z\"\n\"1\" 1.5 -2 0\n\"2\" 3 4 0.25\n",
           "# x y z of the traps\n1.5 -2 0\n3 4 0.25\n",
           "x,y,z,frame time (ms),power std\n1.5,-2,0,1,3\n3,4,0.25,2,4\n",
           ",0,1,2\n0,1.5,-2.0,0.0\n1,3.0,4.0,0.25\n",
           "x\t\ty\tz\n1.5\t\t-2\t0\n3.0000000\t4\t0.25\n",
           "# wavelength 1064 nm\nViews: 2\n1.5 -2 0\n3 4 0.25\n",
           "x,y,z,note\n1.5,-2,0,a;b\n#9,9,9,off\n3,4,0.25\n",
           "Traps of Monday\n1.5 -2 0\n3 4 0.25\n",
           "1.5,-2,0,1\n# x y z power\n3,4,0.25,1\n",
       }) {
    EXPECT_EQ(traps_in(text), (Traps{{1.5, -2, 0}, {3, 4, 0.25}})) << text;
  }
}

TEST(TrapTable, NamesTheLineAndTheCause) {
  EXPECT_THAT(fault_in("x,y\n1,5,2,5\n"),
              AllOf(HasSubstr("line 2: it has 4 fields"), HasSubstr("decimal commas")));
  EXPECT_EQ(fault_in("x,y,z\n1,2,3\n4,,6\n"), "line 3: it has no value for y");
  EXPECT_EQ(fault_in("x;y\n1;2\n3;#N/A\n"), "line 3: '#N/A' is not a number");
  EXPECT_THAT(fault_in("x y z\n1 2 3\n4 5\n"), HasSubstr("line 3: it has 2 fields"));
  EXPECT_EQ(fault_in("x,X (um),y\n1,2,3\n"), "line 1: both 'x' and 'X (um)' name the column x");
  EXPECT_THAT(fault_in("x (px),y (px)\n1,2\n"), HasSubstr("line 1: the unit of 'x (px)' must be"));
  EXPECT_THAT(fault_in("x,y,power (dBm)\n1,2,3\n"), HasSubstr("must be a linear one"));
  EXPECT_EQ(fault_in("# x_px,y_px\n1,2\n"), "line 1 names no column x");
  EXPECT_EQ(fault_in("# x0 y0 power\n1 2 3\n"), "line 1 names no column x");
  EXPECT_EQ(fault_in("\"\",\"V1\",\"V2\"\n\"1\",5,6\n"), "line 1 names no column x");
  EXPECT_EQ(fault_in("x,y (mm)\n1,2\n"), "line 1: 'y (mm)' has a unit, so 'x' needs one too");
  EXPECT_EQ(fault_in("x,z\n1,2\n"), "line 1 names no column y");
  EXPECT_EQ(fault_in("x,z,note\n1,2,\n"), "line 1 names no column y");
  EXPECT_EQ(fault_in("x,y\n"), "it has no row of numbers");
  EXPECT_EQ(fault_in(",2,3\n4,5,6\n"), "line 1: it has no value for column 1");
  EXPECT_EQ(fault_in("x,y,note\n1,2,\"a\n3,4\"\n"), "line 2: a quote is not closed");
  EXPECT_THAT(fault_in("x (Å),y (Å)\n1,2\n"), HasSubstr("the unit of 'x (Å)' must be"));
  EXPECT_THAT(fault_in("x,y\n1,2\n3,4\n\n1,2\n"), HasSubstr("line 2 and line 5 put two traps at"));
  EXPECT_THAT(fault_in("1 2 0 0\n"), HasSubstr("line 1: the power is 0"));
  EXPECT_THAT(fault_in("1 2 3 4 5\n"), HasSubstr("without a header"));
}

TEST(TrapTable, ThatIsAmbiguousIsRefused) {
  const std::vector<std::pair<std::string, std::string>> causes{
      {"0,1,2\n1.5,-2.0,0.5\n", "line 1 may be a header of numbers"},
      {"0,1.5,2\n1,4.5,3\n2,7.0,1\n", "may only count the rows"},
      {"name,x,y\na,1,2\nb,3,5\nTotal,4,7\n", "line 4 seems to be a total"},
      {"x,y\n1,2\n3,5\n2,-1\n6,6\n", "line 5 seems to be a total"},
      {"x;y\n900;2\n1,200;3\n", "line 3: the mark in '1,200' may separate thousands"},
      {"x;y\n0,5;2\n1.200;3\n", "line 3: the mark in '1.200' may separate thousands"},
      {"# lengths in nm\nx,y\n1,2\n", "line 1 mentions nm"},
      {"# y x of the traps\n1 2\n", "line 1 seems to name the columns"},
      {"x,y,pwoer\n1,2,3\n", "'pwoer' may be meant for power"},
      {"x,y,frames\n1,2,3\n", "'frames' may be meant for frame"},
      {"x,y,z_px\n1,2,3\n", "'z_px' may be meant for z"}};
  for (const auto& [text, cause] : causes) EXPECT_THAT(fault_in(text), HasSubstr(cause)) << text;
}

TEST(TrapTable, OfASquareHasNoRowOfTotals) {
  EXPECT_EQ(traps_in("0 0\n1 0\n0 1\n1 1\n"), (Traps{{0, 0}, {1, 0}, {0, 1}, {1, 1}}));
}

TEST(TrapTable, ListsTheColumnsThatItIgnores) {
  EXPECT_THAT(parse_number_table("id,x,y,note\n1,2,3,a\n", hologram::trap_columns()).warnings,
              ElementsAre("these columns are ignored: 'id', 'note'"));
}

TEST(TrapTable, GroupsItsFramesInOrder) {
  const TableFile file =
      parse_number_table("frame,x,y\n10,1,1\n2,1,1\n10,5,5\n", hologram::trap_columns());
  EXPECT_THAT(hologram::frames_in(file.table), ElementsAre(Traps{{1, 1}}, Traps{{1, 1}, {5, 5}}));
}

NumberTable angles_in(const std::string& text) {
  const std::vector<InputSpec>& inputs = catalogue().front().inputs;
  const auto& columns = std::ranges::find(inputs, "angles", &InputSpec::name)->columns;
  return parse_number_table(text, columns).table;
}

TEST(AngleTable, HasItsColumnPickedByName) {
  EXPECT_THAT(angles_in("file;Angle (rad)\na.tif;0\nb.tif;1,5\n").values,
              ElementsAre(0, testing::DoubleNear(85.9437, 1e-4)));
  EXPECT_THAT(angles_in("angle\n0,5\n1,5\n").values, ElementsAre(0.5, 1.5));
  EXPECT_THAT(angles_in(",0\n0,0.0\n1,4.0\n").values, ElementsAre(0, 4));
  for (const std::string title :
       {"# Tilt angles", "# angles (4 views)", "Angles of scan 3", "Rotation angle", "degrees"}) {
    EXPECT_THAT(angles_in(title + "\n1\n2\n").values, ElementsAre(1, 2)) << title;
  }
}

TEST(AngleTable, SaysWhichUnitItsHeaderGave) {
  EXPECT_THAT(angles_in("angle_rad\n1\n").header_units, ElementsAre("rad"));
  EXPECT_THAT(angles_in("Angle (°)\n1\n").header_units, ElementsAre("deg"));
  EXPECT_THAT(angles_in("angle\n1\n").header_units, ElementsAre(""));
  EXPECT_THAT(angles_in("1\n").header_units, ElementsAre());
}

TEST(AngleTable, MayStartAtZeroUnlessThatLooksLikeAHeader) {
  EXPECT_THAT(angles_in("0\n90\n180\n270\n").values, ElementsAre(0, 90, 180, 270));
  EXPECT_THAT(angles_in("0\n0.5\n1\n1.5\n").values, ElementsAre(0, 0.5, 1, 1.5));
  EXPECT_THAT(angles_in("0.0\n0.0\n4.0\n8.0\n").values, ElementsAre(0, 0, 4, 8));
  for (const char* text : {"0\n0.0\n137.5\n", "0\n0\n4\n8\n", "0\n-60.5\n-58.5\n-56.5\n"})
    EXPECT_THAT(error_of([&] { angles_in(text); }), HasSubstr("may be a header")) << text;
}

TEST(AngleTable, NeedsAHeaderToTellDecimalCommasFromTwoColumns) {
  for (const char* text : {"0,5\n4,5\n", "Tilt angle\n0,5\n4,5\n"})
    EXPECT_THAT(error_of([&] { angles_in(text); }), HasSubstr("or one with decimal commas"));
}

TEST(OptionalColumns, ArePickedByNameIfAllAreNamedAndElseByPosition) {
  const std::vector<ColumnSpec> columns{{.names = {"srcx"}}, {.names = {"srcy"}}};
  EXPECT_THAT(parse_number_table("src_y,src_x\n5,7\n", columns).table.values, ElementsAre(7, 5));
  EXPECT_THAT(parse_number_table(",a,b\n0,5,7\n", columns).table.values, ElementsAre(5, 7));
}

TEST(LookUpTable, FollowsAMeasuredCurve) {
  const auto read = [](const std::string& text) {
    return hologram::LookUpTable(parse_number_table(text, hologram::LookUpTable::columns()).table);
  };
  const hologram::LookUpTable lut = read("Gray level,Phase (deg)\n10,0\n110,180\n210,540\n");
  EXPECT_EQ(error_of([&] { read("phase\n0\n3\n6\n"); }), "line 1 names no column grey");
  EXPECT_EQ(lut.grey(0), 10);
  EXPECT_EQ(lut.grey(kTurn / 4), 60);
  EXPECT_EQ(lut.grey(kTurn * 3 / 4), 135);
  EXPECT_THAT(error_of([&] { read("phase,grey\n0,0\n1,99\n2,255\n"); }),
              HasSubstr("must cover 2π"));
  EXPECT_THAT(error_of([&] { read("0,0\n180,99\n360,255\n"); }),
              HasSubstr("does not count the rows"));
}

}  // namespace
}  // namespace triptych
