#include "harness/report/analysis/shares.hpp"

#include <algorithm>

#include "backends/support/text.hpp"
#include "harness/results/rows.hpp"

namespace triptych {
namespace {

// Within this factor, problems count as equally large.
constexpr double kSameSize = 1.01;

KernelShare share_in(const Row& row, const std::vector<Row>& of_its_case, const StoredRun& run) {
  KernelShare kernel{.row = row, .ceilings = run.ceilings_for(row)};
  kernel.caveats = read_stage(of_its_case, cell(row, "stage")).caveats();
  for (const Resource resource : kKernelResources) {
    const double rate = number_in(row, names_of(resource).key);
    if (rate > 0 && kernel.ceilings.contains(resource)) kernel.rates[resource] = rate;
  }
  return kernel;
}

// The time that the problem would take at the ceiling.
double size_of(const KernelShare& kernel) {
  return kernel.share() * number_in(kernel.row, "median_ms");
}

bool is_more_informative(const KernelShare& kernel, const KernelShare& other) {
  if (size_of(kernel) > kSameSize * size_of(other)) return true;
  return kSameSize * size_of(kernel) >= size_of(other) && kernel.share() > other.share();
}

void keep_if_better(const KernelShare& kernel, std::vector<KernelShare>& shares) {
  if (kernel.rates.empty()) return;
  auto known = std::ranges::find(shares, kernel.label(), &KernelShare::label);
  if (known == shares.end()) known = shares.insert(known, kernel);
  if (is_more_informative(kernel, *known)) *known = kernel;
}

}  // namespace

std::string KernelShare::label() const {
  const std::string stage = cell(row, "stage");
  return join({label_of(row), stage == "compute" ? "" : stage}, ", ");
}

bool KernelShare::refutes_a_ceiling() const {
  constexpr double kMaxCredibleShare = 1.25;
  return std::ranges::any_of(rates, [&](const auto& use) {
    const auto& [resource, rate] = use;
    return resource != Resource::memory && rate > kMaxCredibleShare * ceilings.at(resource);
  });
}

Resource KernelShare::binding() const {
  const auto share_of = [&](const auto& use) { return use.second / ceilings.at(use.first); };
  return std::ranges::max_element(rates, {}, share_of)->first;
}

double KernelShare::share() const {
  return rates.at(binding()) / ceilings.at(binding());
}

std::vector<KernelShare> find_shares(const StoredRun& run, const Algorithm& algorithm) {
  std::vector<KernelShare> shares;
  for (const TableRecord& record : run.manifest().tables) {
    if (record.algorithm != algorithm.name) continue;
    const ResultTable table = run.table(record.name);
    for (const std::vector<Row>& rows : table.cases()) {
      for (const Row& row : rows) keep_if_better(share_in(row, rows, run), shares);
    }
  }
  std::ranges::sort(shares, {}, &KernelShare::label);
  return shares;
}

}  // namespace triptych
