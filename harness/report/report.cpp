#include "harness/report/report.hpp"

#include "backends/support/text.hpp"
#include "harness/report/composition.hpp"
#include "harness/report/writers/html.hpp"
#include "harness/report/writers/latex.hpp"
#include "harness/report/writers/latex_table.hpp"
#include "harness/report/writers/markdown.hpp"
#include "harness/results/run_folder.hpp"
#include "harness/results/shards.hpp"
#include "harness/results/stored_kernels.hpp"

namespace triptych {
namespace {

// Returns false, with a warning, if gnuplot is missing or cannot do it.
bool try_to_draw(const Drawing& drawing, const Path& folder, std::vector<std::string>& warnings) {
  try {
    if (draw(drawing, folder, warnings)) return true;
    add_once<std::string>(warnings,
                          "gnuplot is missing, so there are no plots; `triptych report` on the "
                          "run's folder draws them later, or on another machine");
  } catch (const Error& error) {
    if (error.kind() != Error::Kind::unsupported) throw;
    warnings.emplace_back(error.what());
  }
  return false;
}

// Returns the document without the figures that could not be drawn.
Document write_exhibits(const Document& document, const Path& out,
                        std::vector<std::string>& warnings) {
  Document written;
  make_folder(out / "tables");
  for (const Block& block : document) {
    if (const auto* table = std::get_if<Table>(&block)) {
      write_file(out / "tables" / (table->name + ".tex"), to_latex(*table));
      write_file(out / "tables" / (table->name + ".md"), to_markdown({*table}));
    }
    if (const auto* drawing = std::get_if<Drawing>(&block)) {
      if (!try_to_draw(*drawing, out / "figures", warnings)) continue;
      const Path column = folder_of_size(out / "figures", FigureSize::column);
      write_file(column / (drawing->name + ".tex"), to_latex(*drawing));
    }
    written.push_back(block);
  }
  return written;
}

// Writes only to a folder that holds a run or a report, or has none of a report's files. Another
// folder's figures/ and tables/ may belong to a paper.
void claim_folder(const Path& out, const Document& document) {
  const Path markdown = out / "report.md";
  const bool has_report =
      exists(markdown) && read_file(markdown).starts_with(std::string("# ") + kReportTitle);
  if (has_report) return;
  if (!exists(manifest_path(out)) && shard_folders(out).empty()) require_no_report(out);
  make_folder(out);
  write_file(markdown, to_markdown(document));  // First, in case the rest is cut off.
}

void write_joined_tables(const StoredRun& run, const Path& out) {
  for (const TableRecord& record : run.manifest().tables) {
    const Path path = table_path(out, record.name);
    if (exists(path)) {
      within("the joined shards would replace another file", [&] { ResultTable::read(path); });
    }
    write_file(path, run.table(record.name).text());
  }
}

}  // namespace

Report write_report(const std::vector<StoredRun>& runs, const Path& out,
                    const std::vector<Algorithm>& algorithms, const std::string& baseline) {
  const Composition composition = compose(runs, with_stored_kernels(algorithms, runs), baseline);
  Report report{.page = out / "report.html",
                .text = to_terminal(composition.document),
                .summary = to_terminal(composition.summary),
                .warnings = composition.gaps};
  for (const auto& [name, brief] : composition.briefs) report.briefs[name] = to_terminal(brief);

  claim_folder(out, composition.document);
  const bool in_shards = runs.size() == 1 && runs.front().manifest().shard.count > 1;
  if (in_shards && !exists(manifest_path(out))) write_joined_tables(runs.front(), out);
  const Document document = write_exhibits(composition.document, out, report.warnings);
  write_file(out / "report.md", to_markdown(document));
  write_file(out / "report.tex", to_latex(document));
  write_file(report.page, to_html(document, out / "figures"));
  return report;
}

}  // namespace triptych
