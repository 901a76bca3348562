// Plots, from times that the tests make up.
#include "backends/support/text.hpp"
#include "harness/report/figures/bars.hpp"
#include "harness/report/figures/study_plot.hpp"
#include "tests/harness/report/made_up_times.hpp"

namespace triptych {
namespace {

class Plotting : public Reporting {
 protected:
  // `keys` are those of a plot in a study file.
  Figure figure_of(const std::string& keys) {
    const std::string text = kMadeUpStudy + ("[[plots]]\n" + replace_all(keys, "; ", "\n"));
    const Study study = parse_study({.name = "s", .text = text}, "full", catalogue());
    return make_figure(findings, study.plots.front());
  }

  Row numbers_of(const std::string& keys, const std::string& curve, const std::string& x) {
    const std::vector<Drawing> drawings = to_drawings(figure_of(keys));
    for (const Row& numbers : drawings.at(0).data.rows) {
      if (cell(numbers, "curve") == curve && cell(numbers, "x") == x) return numbers;
    }
    return {};
  }

  void set_interval(const std::string& series, const std::string& low, const std::string& high) {
    row(series, "10").insert({{"ci_low_ms", low}, {"ci_high_ms", high}});
  }

  void add_stage(const std::string& series, const std::string& stage, const std::string& ms) {
    findings.runs[0].rows["projections=10 series=" + series].push_back(
        {{"stage", stage}, {"status", "ok"}, {"median_ms", ms}, {"samples", "1"}});
  }
};

TEST_F(Plotting, AnErrorBarIsTheConfidenceIntervalAndEachBackendHasOneColour) {
  set_interval("G", "950", "1080");
  const Drawing drawing = to_drawings(figure_of("x = 'projections'")).at(0);
  EXPECT_THAT(
      format_csv(drawing.data),
      HasSubstr(",G,gl,projections,10,compute time (ms),1000,,false,false,false,950,1080\n"));
  EXPECT_THAT(drawing.script({}), AllOf(HasSubstr("10 1000 950 1080 0\n"),
                                        HasSubstr("$curve0 with lines linecolor rgb '#009e73'"),
                                        HasSubstr("$curve1 with lines linecolor rgb '#0072b2'"),
                                        HasSubstr("$curve2 with lines linecolor rgb '#0072b2'")));
}

TEST_F(Plotting, ASingleSampleHasNoErrorBar) {
  row("G", "10")["samples"] = "1";
  EXPECT_EQ(cell(numbers_of("x = 'projections'", "G", "10"), "ci_low"), "");
}

// Errors of 3 and 4 % in the logarithm make 5 %.
TEST_F(Plotting, ASpeedupsIntervalCombinesThoseOfBothTimes) {
  set_times("P", "800", "8000");
  set_interval("P", std::to_string(8000 / std::exp(0.03)), std::to_string(8000 * std::exp(0.03)));
  set_interval("C", std::to_string(1000 / std::exp(0.04)), std::to_string(1000 * std::exp(0.04)));
  const char* keys = "x = 'projections'; speedup_over = 'P'";
  const Row speedup = numbers_of(keys, "C", "10");
  EXPECT_EQ(number_in(speedup, "value"), 8);
  EXPECT_NEAR(number_in(speedup, "ci_low"), 8 / std::exp(0.05), 1e-4);
  EXPECT_NEAR(number_in(speedup, "ci_high"), 8 * std::exp(0.05), 1e-4);
  EXPECT_EQ(cell(numbers_of(keys, "P", "10"), "ci_low"), "");
}

TEST_F(Plotting, AStackAccountsForAllOfCompute) {
  add_stage("C", "upload", "50");
  add_stage("C", "repack", "300");
  const char* keys = "x = 'series'; where.projections = 10; stages = ['upload', 'repack']";
  const RowChart chart = to_row_charts(figure_of(keys)).at(0);
  EXPECT_THAT(chart.marks().at(0).parts, ElementsAre(50, 300, 700));
  EXPECT_THAT(chart.marks().at(1).parts, ElementsAre(0, 0, 1000));
  EXPECT_EQ(chart.legend.back().label, kRestOfCompute);
  EXPECT_EQ(cell(numbers_of(keys, "", "C"), "value"), "1050");

  set_times("P", "1", "90000");
  const RowMark share = to_row_charts(figure_of(keys)).at(0).marks().at(0);
  EXPECT_NEAR(share.parts.at(1), 100 * 300 / 1050.0, 1e-9);
  EXPECT_EQ(share.text, "1050 ms");
}

TEST_F(Plotting, AStackOfOverlappingStagesIsLabelledWithTheMeasuredTime) {
  add_stage("C", "upload", "500");
  add_stage("C", "total", "1100");
  const char* keys = "x = 'projections'; stages = ['upload', 'compute', 'download']";
  const ChartRow row = to_row_charts(figure_of(keys)).at(0).rows.at(3);
  EXPECT_EQ(row.label, "projections 10, C");
  EXPECT_EQ(row.marks.at(0).value_or(RowMark{}).value, 1500);
  EXPECT_EQ(row.marks.at(0).value_or(RowMark{}).text, "1100 ms");
}

TEST_F(Plotting, AQualityFigureOfZeroIsDrawn) {
  row("C", "1")["phantom_error"] = "0";
  for (const std::string style : {"lines", "bars"}) {
    const Figure figure =
        figure_of("x = 'projections'; figure = 'phantom_error'; style = '" + style + "'");
    EXPECT_EQ(figure.markers().size(), 1);
    EXPECT_THAT(to_drawings(figure).at(0).script({}),
                Not(testing::ContainsRegex("[^a-z](nan|inf)[^a-z]")));
  }
}

TEST_F(Plotting, BarsGiveWayToDotsOnALogarithmicAxis) {
  const char* keys = "x = 'projections'; style = 'bars'";
  EXPECT_THAT(to_drawings(figure_of(keys)).at(0).script({}),
              AllOf(HasSubstr("$bars"), HasSubstr("unset logscale x")));
  set_times("P", "9000", "90000");
  EXPECT_THAT(to_drawings(figure_of(keys)).at(0).script({}),
              AllOf(Not(HasSubstr("$bars")), HasSubstr("$dots"), HasSubstr("\nset logscale x")));
}

TEST_F(Plotting, TimeStandsAgainstTheErrorOfEachCaseThatHasOne) {
  row("C", "1")["phantom_error"] = "0.5";
  row("C", "10")["phantom_error"] = "0.125";
  const Drawing drawing =
      to_drawings(figure_of("x = 'projections'; against = 'phantom_error'")).at(0);
  EXPECT_EQ(drawing.data.rows.size(), 2);
  EXPECT_THAT(drawing.script({}), HasSubstr("0.5 100 100 100 0\n0.125 1000 1000 1000 0\n"));
}

TEST_F(Plotting, APlotThatMeansNothingIsRefused) {
  const auto refusal = [&](const std::string& keys) {
    return error_of([&] { figure_of("x = 'projections'; " + keys); });
  };
  EXPECT_THAT(refusal("stages = ['repack', 'compute']"), HasSubstr("'compute' overlaps"));
  EXPECT_THAT(refusal("stages = ['upload', 'total']"), HasSubstr("'total' overlaps"));
  EXPECT_THAT(refusal("stages = 'upload'; speedup_over = 'C'"), HasSubstr("not both"));
  EXPECT_THAT(refusal("stages = 'upload'; style = 'lines'"), HasSubstr("stages need bars"));
  EXPECT_THAT(refusal("against = 'eror'"), HasSubstr("not one of phantom_error, error"));
}

TEST_F(Plotting, TextStaysTextInGnuplot) {
  const std::string awkward = "`touch ran` it's \"1%s\" @x_1\nsystem('touch ran')";
  for (const char* style : {"lines", "bars"}) {
    Figure figure = figure_of(fmt::format("x = 'projections'; name = '{0}'; style = '{0}'", style));
    figure.caption.title = figure.caption.hardware = figure.panels.front() = awkward;
    figure.curves.front().label = figure.ticks.front().label = awkward;
    std::vector<std::string> warnings;
    if (!draw(to_drawings(figure).at(0), ".", warnings)) GTEST_SKIP() << "gnuplot is not installed";
    EXPECT_FALSE(std::filesystem::exists("ran"));
    EXPECT_THAT(read_file(figure.name + ".svg"), HasSubstr("`touch ran` it's \"1%s\" @x_1"));
    EXPECT_THAT(read_file(figure.name + ".png"), testing::StartsWith("\x89PNG"));
  }
}

// No font has the unassigned U+2FE0.
TEST_F(Plotting, ALetterThatNoFontHasIsNamedInPrintAndKeptForTheBrowser) {
  Figure figure = figure_of("x = 'projections'");
  figure.curves.front().label = "before \u2FE0 after";
  std::vector<std::string> warnings;
  if (!draw(to_drawings(figure).at(0), ".", warnings) || !is_installed("pdftotext")) {
    GTEST_SKIP() << "this takes gnuplot and pdftotext";
  }
  for (const std::string file : {"s-projections", "column/s-projections"}) {
    EXPECT_THAT(shell("pdftotext " + file + ".pdf -").output, HasSubstr("before [U+2FE0] after"));
    EXPECT_THAT(read_file(file + ".svg"), HasSubstr("before \u2FE0 after"));
  }
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("Install a font")));
}

TEST(Lettering, LinesBreakAtSpacesAndOtherwiseWhereTheyMust) {
  EXPECT_THAT(wrap(letters_of("000 00 0"), 3), ElementsAre("000", "00 0"));
  EXPECT_THAT(wrap(letters_of("光线投射法"), 2), ElementsAre("光线", "投射", "法"));
  EXPECT_EQ(code_point(letters_of("caf\xe9").back()), kNoLetter);
}

}  // namespace
}  // namespace triptych
