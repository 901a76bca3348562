#include "harness/formats/array_file.hpp"
#include "harness/tables/csv.hpp"
#include "harness/tables/number_table.hpp"
#include "tests/support/support.hpp"

namespace triptych {
namespace {

using namespace std::string_literals;
using NumberTable = InScratchFolder;

Array read(const std::string& text) {
  write_file("t.txt", text);
  return std::move(read_array_or_table("t.txt").array);
}

TEST_F(NumberTable, ReadsAColumnAsPeopleSaveIt) {
  for (const std::string& text : {
           "0\n1.5\n-30\n"s,
           "\xef\xbb\xbf"
           "0\r\n1.5\r\n-30"s,
           "0\r1.5\r-30\r"s,
           "Scan 12, angles\n\nangle (deg)\n0\n\n 1.5e0 # second\n-30\n\n"s,
           "\"angle\"\n\"0\"\n\"1,5\"\n\"-30\"\n"s,
           "0\n1,5\n-30\n"s,
           "\"0\"\n\"1.5\"\n\"-30\"\n"s,
           "Scan 12\n\n,0\n,1.5\n,-30\n"s,
           "angle;\n0,0;\n1,5;\n-30,0;\n;\n"s,
           "0,\n1.5,\n-30,\n"s,
           "0°\n+1.5°\n−30°\n"s,
           "\xff\xfe"
           "0\0\n\0"
           "1\0.\0"
           "5\0\n\0-\0"
           "3\0"
           "0\0"s,
       }) {
    const Array table = read(text);
    EXPECT_THAT(values_of(table), ElementsAre(0, 1.5, -30)) << text;
    EXPECT_THAT(table.layout().shape, ElementsAre(3)) << text;
  }
}

TEST_F(NumberTable, ReadsRowsWithAnySeparator) {
  for (const char* text : {"1 2.5\n3   4", "x,y\n1,2.5\n3,4", "1, 2.5\n3, 4", "1\t2,5\n3\t4",
                           "1;2,5\n3;4", "1,\"2,5\"\n3,4"}) {
    const Array table = read(text);
    EXPECT_THAT(values_of(table), ElementsAre(1, 2.5, 3, 4)) << text;
    EXPECT_THAT(table.layout().shape, ElementsAre(2, 2)) << text;
  }
}

TEST_F(NumberTable, NamesTheLineThatIsWrong) {
  EXPECT_EQ(error_of([] { read("1O\n20\n"); }),
            "t.txt: line 1: '1O' is not a number; if the line is a title, put # first");
  EXPECT_EQ(error_of([] { read("1\n\"\"\n2\n"); }), "t.txt: line 2: 'nan' is not a number");
  EXPECT_EQ(error_of([] { read("1\n\nabc\n"); }), "t.txt: line 3: 'abc' is not a number");
  EXPECT_EQ(error_of([] { read("1 2\n3\n"); }), "t.txt: line 2: it has 1 field, but line 1 has 2");
  EXPECT_THAT(error_of([] { read("angle\n"); }), HasSubstr("no row of numbers"));
}

TEST_F(NumberTable, ADamagedFirstRowIsNeverDroppedInSilence) {
  for (const char* text : {"angle\nn/a\n20\n", "\nabout 10\n20\n", "\n－１０\n20\n",
                           "angle\n#DIV/0!\n20\n", "x,y,z\noops,2,3\n4,5,6\n"}) {
    EXPECT_THAT(error_of([&] { read(text); }), HasSubstr("line 2: ")) << text;
  }
}

TEST_F(NumberTable, PastItsLimitsIsRefused) {
  EXPECT_THAT(error_of([] { read(std::string(kMaxTableLines + 1, '\n')); }),
              HasSubstr("more than 1000000 lines"));
  std::filesystem::resize_file("t.txt", kMaxTableBytes + 1);
  EXPECT_THAT(error_of([] { read_table("t.txt"); }), HasSubstr("the limit for such a text is 64"));
}

TEST(Csv, TextStaysTextAndComesBackWhole) {
  const CsvTable table{{"a", "b", "c", "d"},
                       {{{"a", "=1+1"}, {"b", "x, \"y\"\nz"}, {"c", "-4.5"}, {"d", "'quoted'"}}}};
  const std::string text = format_csv(table);
  EXPECT_EQ(text, "a,b,c,d\n'=1+1,\"x, \"\"y\"\"\nz\",-4.5,'quoted'\n");
  EXPECT_EQ(parse_csv(text).rows, table.rows);
}

TEST(Csv, ApostrophesBeforeAFormulaSurviveToo) {
  const CsvTable table{{"a"}, {{{"a", "'=1"}}, {{"a", "''@x"}}}};
  EXPECT_EQ(parse_csv(format_csv(table)).rows, table.rows);
}

}  // namespace
}  // namespace triptych
