// A report's files, as the programs that read them see them.
#include <fmt/core.h>

#include "backends/support/text.hpp"
#include "harness/report/writers/latex_table.hpp"
#include "harness/tables/csv.hpp"
#include "tests/support/support.hpp"

namespace triptych {
namespace {

constexpr const char* kTitle =
    R"x(=1+1 "a" it's `touch ran` <b>50%</b> x_1 & $(touch ran) \input{x} #~^--|)x";

class Formats : public InScratchFolder {
 protected:
  void SetUp() override {
    InScratchFolder::SetUp();
    write_file("mine.toml", fmt::format(R"(
      title = {0}
      description = {0}
      algorithm = "increment"
      series = [{{ label = {0}, backend = "cpu", variant = "plain" }}]
      axes = {{ size = [8, 16] }}
      tables = [{{ rows = "size" }}]
      plots = [{{ x = "size" }}]
      claims = [{{ text = {0}, time_of = {{ size = 8 }}, over = {{ size = 16 }}, at_most = 1000 }}]
    )",
                                        std::string("'''") + kTitle + "'''"));
    run = triptych("reproduce mine.toml --budget 0.01 --out r");
    ASSERT_EQ(run.status, 0) << run.complaints;
  }

  void TearDown() override {
    EXPECT_EQ(shell("find . -name ran").output, "");
    InScratchFolder::TearDown();
  }

  Finished run;
};

TEST_F(Formats, ATerminalShowsTextAsTyped) {
  EXPECT_THAT(run.output, HasSubstr(std::string("## ") + kTitle + "\n"));
}

TEST_F(Formats, MarkdownEscapesItsMarkup) {
  EXPECT_THAT(
      read_file("r/report.md"),
      HasSubstr(R"(## =1+1 "a" it's \`touch ran\` \<b\>50%\</b\> x\_1 \& \$(touch ran) \\input)"));
}

TEST_F(Formats, ThePageEscapesItsMarkupAndNeedsNoOtherFile) {
  const std::string page = read_file("r/report.html");
  EXPECT_THAT(
      page, HasSubstr(">=1+1 &quot;a&quot; it's `touch ran` &lt;b&gt;50%&lt;/b&gt; x_1 &amp; $("));
  EXPECT_THAT(page, AllOf(Not(HasSubstr("<b>50")), Not(HasSubstr("<link"))));
  EXPECT_THAT(page, Not(testing::ContainsRegex("(src|srcset|href)=\"[^d#]")));
  for (const char* part : {">Summary<", ">Machine<", "class=\"verdict ", ">Ceilings<"}) {
    EXPECT_THAT(page, HasSubstr(part));
  }
  if (!is_installed("gnuplot")) GTEST_SKIP() << "gnuplot is not installed";
  EXPECT_THAT(page, HasSubstr("src=\"data:image/svg+xml,"));
}

TEST_F(Formats, AFiguresTableHoldsNoFormula) {
  EXPECT_THAT(read_file("r/figures/mine-size.csv"), HasSubstr(",\"'=1+1 "));
  EXPECT_EQ(cell(read_csv("r/figures/mine-size.csv").rows.at(0), "curve"), kTitle);
}

TEST_F(Formats, LatexCompilesAndShowsTextAsTyped) {
  if (!is_installed("pdflatex") || !is_installed("pdftotext") || !is_installed("gnuplot")) {
    GTEST_SKIP() << "this takes pdflatex, pdftotext and gnuplot";
  }
  const Finished latex =
      shell("cd r && pdflatex -halt-on-error -interaction=nonstopmode report.tex");
  ASSERT_EQ(latex.status, 0) << latex.output;
  const auto without_spaces = [](const std::string& text) { return join(split_words(text), ""); };
  const std::string title = without_spaces(kTitle);
  EXPECT_THAT(without_spaces(shell("pdftotext r/report.pdf -").output), HasSubstr(title + title));
  EXPECT_THAT(without_spaces(shell("pdftotext r/figures/mine-size.pdf -").output),
              HasSubstr(title));
}

TEST_F(Formats, AColumnsFigureComesAsAFloatWithItsCaption) {
  if (!is_installed("pdflatex") || !is_installed("pdftotext") || !is_installed("gnuplot")) {
    GTEST_SKIP() << "this takes pdflatex, pdftotext and gnuplot";
  }
  write_file("r/tables/names.tex", to_latex(Table{.rows = {{"name"}, {"中 ő Δ"}}}));
  write_file("r/paper.tex", R"(\documentclass[twocolumn, a4paper]{article}
    \usepackage{booktabs, graphicx}
    \begin{document} \input{figures/column/mine-size} \input{tables/names} \end{document})");
  const Finished latex = shell("cd r && pdflatex -halt-on-error -interaction=nonstopmode paper");
  ASSERT_EQ(latex.status, 0) << latex.output;
  EXPECT_THAT(latex.output, Not(HasSubstr("Overfull")));
  EXPECT_THAT(shell("pdftotext r/paper.pdf -").output,
              AllOf(testing::ContainsRegex("Figure 1:\\s=1\\+1"), HasSubstr("[U+4E2D]"),
                    Not(HasSubstr("[U+0"))));
}

TEST(Latex, AWideTableGoesOnBelow) {
  Cells line{"row"};
  for (const char digit : std::string("012345")) line.emplace_back(20, digit);
  EXPECT_THAT(to_latex(Table{.rows = {line, line}, .text_columns = 1}),
              AllOf(HasSubstr("\\begin{table*}"), testing::ContainsRegex("row & 0+ & 1+ & 2+ \\\\"),
                    testing::ContainsRegex("row & 3+ & 4+ & 5+ \\\\")));
}

TEST(Latex, ALongTableGoesOnOverSeveralPages) {
  Table table{.name = "long",
              .title = "T",
              .rows = std::vector<Cells>(58, {"[a]", "1"}),
              .text_columns = 1};
  table.rows.back() = {"last", "2"};
  EXPECT_THAT(to_latex(table),
              AllOf(HasSubstr("\\caption{T}\\label{tab:long}"), HasSubstr("{tabular}{lr}"),
                    HasSubstr("{[}a{]} & 1"),
                    testing::ContainsRegex("T \\(continued\\).*midrule\n +last & 2")));
}

}  // namespace
}  // namespace triptych
