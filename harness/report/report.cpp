#include "harness/report/report.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "algorithms/text.hpp"
#include "harness/measure/case.hpp"
#include "harness/report/gnuplot.hpp"
#include "harness/report/labels.hpp"
#include "harness/report/markdown.hpp"
#include "harness/report/tables.hpp"
#include "harness/report/verdicts.hpp"
#include "harness/results/run_folder.hpp"

namespace triptych {
namespace {

std::string capitalized(std::string word) {
  word.front() = static_cast<char>(std::toupper(word.front()));
  return word;
}

std::string paragraph(const std::string& text) {
  return text.empty() ? "" : escape_markdown(text) + "\n\n";
}

std::string bullets(const std::string& heading, const std::vector<std::string>& items) {
  if (items.empty()) return "";
  std::string text = heading + "\n\n";
  for (const std::string& item : items) text += "- " + escape_markdown(item) + "\n";
  return text + "\n";
}

std::string describe_run(const Manifest& manifest) {
  std::vector<Cells> devices{{"backend", "device", "driver"}};
  for (const auto& [backend, device] : manifest.machine.devices) {
    devices.push_back({backend, device.name, device.driver});
  }
  std::vector<std::string> build{"Triptych " + manifest.build.version};
  if (!manifest.build.commit.empty()) build.push_back("commit " + manifest.build.commit);
  for (const auto& [language, compiler] : manifest.build.compilers) build.push_back(compiler);
  return paragraph(fmt::format("Measured on {} with {}.", split(manifest.started, 'T').front(),
                               join(build, ", "))) +
         markdown_table(devices, 3) + "\n" +
         paragraph(fmt::format(
             "Each time is a median, from runs whose results passed their check. {} marks one that "
             "was scaled from a shorter run. A factor in brackets is the published time over ours.",
             kExtrapolatedMark));
}

std::vector<std::string> absent_series(const Findings& findings) {
  const std::vector<Settings> points = findings.study.points();
  std::vector<std::string> absent;
  for (const Series& series : findings.study.series) {
    const std::vector<Settings> own = points_at(points, {{kSeriesAxis, series.label}});
    if (findings.devices(own).empty()) absent.push_back(series.label);
  }
  return absent;
}

std::string describe_gaps(const Findings& findings) {
  std::vector<std::string> faults;
  for (const Settings& point : findings.study.points()) {
    const auto found = findings.rows.find(to_string(point));
    if (found == findings.rows.end() || cell(found->second.front(), "status") == "ok") continue;
    const Row& row = found->second.front();
    add_once(faults, join({point.text(kSeriesAxis), cell(row, "status"), cell(row, "note")}, ": "));
  }
  const std::string absent = join(absent_series(findings), "; ");
  return paragraph(absent.empty() ? "" : "Not measured: " + absent + ".") +
         bullets("Without a time:", faults);
}

std::string describe_series(const Study& study) {
  std::vector<std::string> meanings;
  for (const Series& series : study.series) {
    const std::string variant = to_string(series.backend) + " " + series.variant;
    if (variant == series.label) continue;
    const std::string meaning = join({variant, position_label(study, series.settings)}, ", ");
    meanings.push_back(fmt::format("{} is {}", series.label, meaning));
  }
  return meanings.empty() ? "" : paragraph(join(meanings, "; ") + ".");
}

std::vector<Verdict> judge_all(const Findings& findings, const MachineRecord& machine) {
  std::vector<Verdict> verdicts;
  for (const Claim& claim : findings.study.claims) {
    std::ranges::move(judge(claim, findings, machine), std::back_inserter(verdicts));
  }
  return verdicts;
}

std::string render_verdicts(const std::vector<Verdict>& verdicts, const Study& study) {
  std::string text;
  for (const Verdict& verdict : verdicts) {
    text += fmt::format("- {}\n  **{}{}**: {}.\n", escape_markdown(verdict.claim),
                        capitalized(to_string(verdict.outcome)),
                        study.scale == "quick" ? " at quick scale" : "",
                        escape_markdown(verdict.evidence));
  }
  return text.empty() ? "" : "The claims, on this hardware:\n\n" + text + "\n";
}

std::string render_all_tables(const Findings& findings) {
  std::string text;
  for (const TableSpec& table : findings.study.tables) text += render_tables(findings, table);
  return text;
}

// Safe in a link.
std::string file_name_for(std::string name) {
  const auto awkward = [](unsigned char letter) { return std::isalnum(letter) == 0; };
  std::ranges::replace_if(name, awkward, '-');
  return name;
}

class Writer {
 public:
  Writer(const Path& out, const std::vector<Algorithm>& algorithms)
      : out_(out), algorithms_(algorithms), report_{.path = out / "report.md"} {}

  // `prefix` keeps the figures of several runs apart.
  void add_run(const Path& folder, const std::string& heading, const std::string& prefix) {
    const Manifest manifest = read_manifest(folder);
    report_.text += fmt::format("# {}\n\n{}", escape_markdown(heading), describe_run(manifest));
    for (const TableRecord& record : manifest.tables) {
      const Findings findings = read_findings(folder, record);
      add_results(findings, record, manifest.machine);
      for (const PlotSpec& plot : findings.study.plots) {
        add_figure(make_figure(findings, plot), prefix);
      }
      if (record.scale == "quick") add_publication(read_publication(folder, record, algorithms_));
      report_.text += bullets("Assumed:", findings.study.assumptions);
      if (!findings.study.source.empty()) {
        report_.text += paragraph("Source: " + findings.study.source);
      }
      report_.text += bullets(escape_markdown(record.name) + ".csv comes from:", record.commands);
    }
  }

  Report finish() {
    report_.text = trim(report_.text) + "\n";
    make_folder(out_);
    write_file(report_.path, report_.text);
    return report_;
  }

 private:
  [[nodiscard]] Findings read_findings(const Path& folder, const TableRecord& record) const {
    if (record.is_study()) return read_study(folder, record, algorithms_);
    return read_sweep(ResultTable::read(table_path(folder, record.name)),
                      find_algorithm(algorithms_, record.algorithm));
  }

  // The summary has no prose, and no verdicts unless some claim could be judged.
  void add_results(const Findings& findings, const TableRecord& record,
                   const MachineRecord& machine) {
    const Study& study = findings.study;
    const std::string heading =
        fmt::format("## {}\n\n", escape_markdown(study.title)) +
        paragraph(record.settings.empty() ? "" : "Unless the study sets them: " + record.settings);
    const std::vector<Verdict> verdicts = judge_all(findings, machine);
    const bool telling = std::ranges::count(verdicts, Outcome::cannot_tell, &Verdict::outcome) <
                         std::ssize(verdicts);
    const std::string judged = render_verdicts(verdicts, study);
    const std::string tables = render_all_tables(findings) + describe_gaps(findings);
    report_.summaries[record.name] = heading + (telling ? judged : "") + tables;
    report_.text +=
        heading + paragraph(study.description) + describe_series(study) + judged + tables;
  }

  void add_publication(const Findings& publication) {
    const std::string tables = render_all_tables(publication);
    if (tables.empty()) return;
    report_.text +=
        "The publication's own times are for its own, larger sizes, and so cannot be "
        "set against those above; `--scale full` measures those sizes.\n\n";
    report_.text += tables;
  }

  void add_figure(Figure figure, const std::string& prefix) {
    if (figure.curves.empty()) return;
    figure.name = file_name_for(prefix + figure.name);
    make_folder(out_ / "figures");
    try {
      if (draw(figure, out_ / "figures")) {
        report_.text +=
            fmt::format("![{}](figures/{}.svg)\n\n", escape_markdown(figure.title), figure.name);
        return;
      }
      add_once<std::string>(report_.warnings,
                            "gnuplot is missing, so there are no plots; `triptych report` on the "
                            "run's folder draws them later, or on another machine");
    } catch (const Error& error) {
      if (error.kind() != Error::Kind::failure) throw;
      report_.warnings.emplace_back(error.what());
    }
  }

  Path out_;
  const std::vector<Algorithm>& algorithms_;
  Report report_;
};

}  // namespace

Report write_report(const std::vector<Path>& runs, const Path& out,
                    const std::vector<Algorithm>& algorithms) {
  Writer writer(out, algorithms);
  for (std::size_t i = 0; i < runs.size(); ++i) {
    if (runs.size() == 1) {
      writer.add_run(runs[i], "Triptych report", "");
    } else {
      writer.add_run(runs[i], "Run " + runs[i].string(), fmt::format("run{}-", i + 1));
    }
  }
  return writer.finish();
}

}  // namespace triptych
