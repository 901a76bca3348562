#include "harness/report/sections/peers.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "backends/error.hpp"
#include "backends/support/text.hpp"
#include "harness/report/labels.hpp"
#include "harness/results/run_folder.hpp"

namespace triptych {
namespace {

constexpr const char* kPeers = "peers";

using Rows = std::vector<Row>;

bool is_ours(const Row& row) {
  return !cell(row, "backend").empty();
}
bool has_time(const Row& row) {
  return cell(row, "status") == "ok" && number_in(row, "median_ms") > 0;
}

Rows read_rows(const StoredRun& run) {
  const Path path = table_path(run.parts().front().folder, kPeers);
  const bool is_a_study = std::ranges::count(run.manifest().tables, kPeers, &TableRecord::name) > 0;
  if (is_a_study || !exists(path)) return {};
  const CsvTable table = read_csv(path);
  for (const char* column : {"peer", "problem", "program", "status", "median_ms"}) {
    if (std::ranges::count(table.columns, column) > 0) continue;
    throw bad_input(fmt::format("{}: it has no column {}, and so is not a table of peers",
                                path.string(), column));
  }
  return table.rows;
}

// The rows of each peer's problems, in the file's order.
std::vector<Rows> contests_in(const Rows& rows) {
  std::vector<Rows> contests;
  for (const Row& row : rows) {
    auto contest = std::ranges::find_if(contests, [&](const Rows& known) {
      return cell(known.front(), "peer") == cell(row, "peer") &&
             cell(known.front(), "problem") == cell(row, "problem");
    });
    if (contest == contests.end()) contest = contests.emplace(contest);
    contest->push_back(row);
  }
  return contests;
}

// Null if the peer never got the answer.
const Row* peers_best(const Rows& contest) {
  const Row* best = nullptr;
  for (const Row& row : contest) {
    if (is_ours(row) || !has_time(row)) continue;
    if (best == nullptr || number_in(row, "median_ms") < number_in(*best, "median_ms")) best = &row;
  }
  return best;
}

std::string time_in(const Row& row) {
  return format_time(number_in(row, "median_ms")) + marks_in(row);
}

struct PeerComparison {
  Row theirs;
  Row ours;

  [[nodiscard]] double speedup() const {
    return number_in(theirs, "median_ms") / number_in(ours, "median_ms");
  }
  [[nodiscard]] std::string algorithm_and_peer() const {
    return cell(theirs, "algorithm") + " " + cell(theirs, "peer");
  }
};

std::optional<PeerComparison> compare_on_one_device(const Rows& contest) {
  const Row* theirs = peers_best(contest);
  if (theirs == nullptr) return std::nullopt;
  const auto ours = std::ranges::find_if(contest, [&](const Row& row) {
    const bool is_tuned = cell(row, "program").ends_with(cell(row, "backend") + " tuned");
    return is_ours(row) && is_tuned && has_time(row) &&
           cell(row, "device") == cell(*theirs, "device");
  });
  return ours == contest.end() ? std::nullopt : std::optional(PeerComparison{*theirs, *ours});
}

std::string timing_of(const std::string& stage) {
  if (stage == "files") return "as whole commands, from files to a synced file";
  return stage == "compute" ? "with the data on the device" : "from host to host";
}

Cells line_of(const Row& row, const Row* peers_best) {
  const bool has_ratio = is_ours(row) && has_time(row) && peers_best != nullptr;
  return {cell(row, "problem"), cell(row, "program"),
          has_time(row) ? time_in(row) : cell(row, "status"),
          cell(row, "error").empty() ? kNothing : fmt::format("{:.3g}", number_in(row, "error")),
          has_ratio ? three_digits(PeerComparison{*peers_best, row}.speedup()) : ""};
}

std::string note_on(const Row& row) {
  return join({cell(row, "note"), throttle_note(row)}, "; ");
}

// Whether the program has several rows that were timed in this way, and all have the same note.
bool has_shared_note(const Row& row, const Rows& rows) {
  std::vector<std::string> notes;
  for (const Row& other : rows) {
    if (cell(other, "program") == cell(row, "program") &&
        cell(other, "stage") == cell(row, "stage"))
      notes.push_back(note_on(other));
  }
  return notes.size() > 1 && std::ranges::count(notes, note_on(row)) == std::ssize(notes);
}

List notes_on(const Rows& rows) {
  List notes{"Notes:"};
  for (const Row& row : rows) {
    if (note_on(row).empty()) continue;
    const std::string scope =
        has_shared_note(row, rows) ? timing_of(cell(row, "stage")) : cell(row, "problem");
    add_once(notes.items, fmt::format("{}, {}: {}", cell(row, "program"), scope, note_on(row)));
  }
  return notes;
}

}  // namespace

Table tabulate_closest_contests(const StoredRun& run) {
  std::vector<PeerComparison> closest;
  for (const Rows& contest : contests_in(read_rows(run))) {
    const std::optional<PeerComparison> comparison = compare_on_one_device(contest);
    if (!comparison) continue;
    auto known = std::ranges::find(closest, comparison->algorithm_and_peer(),
                                   &PeerComparison::algorithm_and_peer);
    if (known == closest.end()) known = closest.insert(known, *comparison);
    if (comparison->speedup() < known->speedup()) *known = *comparison;
  }
  Table table{.name = "closest-contests",
              .title = "Triptych beside each peer",
              .detail = "tuned on the peer's device, on the problem where its speed-up is least",
              .rows = {{"peer", "problem", "backend", "peer's time", "Triptych", "speed-up"}},
              .text_columns = 3};
  for (const PeerComparison& comparison : closest) {
    table.rows.push_back({cell(comparison.theirs, "program"), cell(comparison.theirs, "problem"),
                          cell(comparison.ours, "backend"), time_in(comparison.theirs),
                          time_in(comparison.ours), three_digits(comparison.speedup())});
  }
  return table;
}

Section describe_peers(const StoredRun& run) {
  Table table{.title = "Times and errors",
              .rows = {{"problem", "program", "time", "error", "times as fast"}},
              .text_columns = 2,
              .is_grouped = true};
  List measures{"How each is measured:"};
  const Rows rows = read_rows(run);
  for (const Rows& contest : contests_in(rows)) {
    const Row& first = contest.front();
    for (const Row& row : contest) table.rows.push_back(line_of(row, peers_best(contest)));
    add_once(measures.items,
             fmt::format("{} against {}, which runs on {}: timed {}, and judged by the {}.",
                         cell(first, "algorithm"), cell(first, "peer"), cell(first, "device"),
                         timing_of(cell(first, "stage")), cell(first, "measure")));
  }
  if (table.rows.size() == 1) return {};

  Section section{.title = "Peers"};
  append({Paragraph{"Other programs and Triptych, in turn on the same data. Every answer is judged "
                    "against one known truth, and a wrong one gets no time. Triptych's speed is "
                    "set against the peer's fastest right answer, whatever its error."},
          table, measures, notes_on(rows)},
         section.body);
  return section;
}

}  // namespace triptych
