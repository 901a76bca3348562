// Measures the cases of sweeps and studies into a run folder, and resumes where it left off.
#pragma once

#include "harness/results/ledger.hpp"
#include "harness/results/run_folder.hpp"
#include "harness/runner/campaign/agenda.hpp"
#include "harness/runner/session.hpp"

namespace triptych {

class Campaign {
 public:
  // Poses every problem, so that bad input is reported before any work.
  Campaign(Session& session, Storage storage, std::vector<Plan> plans, const Deadline& deadline);

  // Measures the cases and writes the report. Under a deadline, spare time is spent on claims that
  // are still undecided.
  CampaignResult run();
  CampaignResult dry_run();

 private:
  void keep_own_share();
  [[nodiscard]] Path out() const;
  [[nodiscard]] Path own_folder() const;
  Ledger open_ledger(RunFolder* folder) const;
  void measure_devices(const Ledger& ledger, RunFolder& folder);
  std::vector<double> announce(const Ledger& ledger, Agenda& agenda) const;
  void measure_pending(Ledger& ledger, const RunFolder& folder);
  void settle_open_verdicts(Ledger& ledger, RunFolder& folder);
  void store(const Ledger::Entry& entry, Measurement measurement, Ledger& ledger,
             const RunFolder& folder);
  void save_all(Ledger& ledger, const RunFolder& folder) const;
  const std::optional<Timing>& startup_of(Backend backend);
  [[nodiscard]] CampaignResult result_of(const Ledger& ledger, std::optional<Report> report) const;

  Session& session_;
  Storage storage_;
  std::vector<Plan> plans_;
  Deadline deadline_;  // for measuring; the report comes after it
  Manifest manifest_;
  std::map<Backend, std::optional<Timing>> startups_;
};

}  // namespace triptych
