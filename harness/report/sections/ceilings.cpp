#include "harness/report/sections/ceilings.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "harness/cases/case.hpp"
#include "harness/report/figures/roofline.hpp"
#include "harness/report/labels.hpp"
#include "harness/results/rows.hpp"

namespace triptych {
namespace {

// The sizes that all kernels share go into the caption.
Table shares_table(const std::vector<KernelShare>& kernels, const Algorithm& algorithm) {
  std::vector<Parameter> sizes = size_parameters(algorithm);
  std::ranges::copy_if(algorithm.parameters, std::back_inserter(sizes), &Parameter::cost_is_linear);
  std::vector<Settings> problems;
  for (const KernelShare& kernel : kernels) problems.push_back(settings_in(kernel.row, sizes));
  AxisNames common;
  AxisNames varying;
  for (const std::string& name : names_of(sizes)) {
    (distinct(problems, {name}).size() > 1 ? varying : common).push_back(name);
  }
  Table table{.title = "What binds " + algorithm.name,
              .detail = settings_label(problems.front().only(common)),
              .rows = {{"kernel", "problem", "bound by", "time", "rate", "share of the ceiling"}},
              .text_columns = varying.empty() ? 2U : 3U};
  for (std::size_t i = 0; i < kernels.size(); ++i) {
    const KernelShare& kernel = kernels[i];
    const ResourceNames& names = names_of(kernel.binding());
    table.rows.push_back(
        {kernel.label(), settings_label(problems[i].only(varying)), names.label,
         format_time(number_in(kernel.row, "median_ms")) + marks_of(kernel.caveats),
         fmt::format("{} {}", three_digits(kernel.rates.at(kernel.binding())), names.unit),
         fmt::format("{:.1f} %", 100 * kernel.share())});
  }
  if (varying.empty()) {
    for (Cells& row : table.rows) row.erase(row.begin() + 1);
  }
  return table;
}

Paragraph warning_about(const KernelShare& kernel) {
  return {
      fmt::format("{} {} is much faster than its ceiling allows, so the device was probably busy "
                  "when its ceilings were measured. Do not rely on its shares; measure again.",
                  cell(kernel.row, "algorithm"), kernel.label())};
}

}  // namespace

Table ceilings_table(const std::vector<NamedCeilings>& devices) {
  Table table{.title = "Measured ceilings", .rows = {{"ceiling", "unit"}}, .text_columns = 2};
  for (const NamedCeilings& each : devices) table.rows.front().push_back(each.device);
  for (const ResourceNames& names : kResources) {
    Cells row{names.label, names.unit};
    for (const auto& [device, ceilings] : devices) {
      const auto rate = ceilings.find(names.resource);
      row.push_back(rate == ceilings.end() ? kNothing : three_digits(rate->second));
    }
    if (std::ranges::count(row, kNothing) < std::ssize(devices)) table.rows.push_back(row);
  }
  return table;
}

Section describe_ceilings(const StoredRun& run, const std::vector<Algorithm>& algorithms) {
  std::vector<NamedCeilings> devices;
  for (const auto& [backend, device] : run.manifest().machine.devices) {
    const Amounts ceilings = run.ceilings_for({{"backend", backend}, {"device", device.name}});
    if (!ceilings.empty()) devices.push_back({backend, ceilings});
  }
  if (devices.empty()) return {};

  Section section{.title = "Ceilings"};
  append({Paragraph{
              "A kernel is bound by the ceiling of which it uses the largest share. It is shown on "
              "its largest problem, in its best case. A problem that fits a cache can pass the "
              "memory's ceiling, and a small share means that something else holds it back."},
          ceilings_table(devices)},
         section.body);
  for (const Algorithm& algorithm : algorithms) {
    const std::vector<KernelShare> kernels = find_shares(run, algorithm);
    if (kernels.empty()) continue;
    const auto refuting = std::ranges::find_if(kernels, &KernelShare::refutes_a_ceiling);
    if (refuting != kernels.end()) append({warning_about(*refuting)}, section.body);
    append({shares_table(kernels, algorithm), draw_roofline(kernels, algorithm.name, "compute")},
           section.body);
    for (const std::string& stage : algorithm.own_stages) {
      append({draw_roofline(kernels, algorithm.name, stage)}, section.body);
    }
  }
  return section;
}

}  // namespace triptych
