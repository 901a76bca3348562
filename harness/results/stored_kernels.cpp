#include "harness/results/stored_kernels.hpp"

#include "harness/kernels/user_algorithm.hpp"
#include "harness/results/run_folder.hpp"

namespace triptych {
namespace {

void merge_knobs(const Variant& from, Variant& into) {
  for (const Knob& knob : from.knobs) {
    if (find_parameter(parameters_of(into.knobs), knob.parameter.name) == nullptr)
      into.knobs.push_back(knob);
  }
}

// Two runs may have different versions of one problem or kernel.
void merge_algorithm(const Algorithm& from, Algorithm& into) {
  for (const Parameter& parameter : from.parameters) {
    if (find_parameter(into.parameters, parameter.name) == nullptr)
      into.parameters.push_back(parameter);
  }
  for (const Variant& variant : from.variants) {
    const auto known = std::ranges::find(into.variants, label_of(variant),
                                         [](const Variant& each) { return label_of(each); });
    if (known == into.variants.end()) {
      into.variants.push_back(variant);
    } else {
      merge_knobs(variant, *known);
    }
  }
}

}  // namespace

std::vector<Algorithm> with_stored_kernels(const std::vector<Algorithm>& algorithms,
                                           const std::vector<StoredRun>& runs) {
  std::vector<Algorithm> all = algorithms;
  for (const StoredRun& run : runs) {
    for (const TableRecord& record : run.manifest().tables) {
      if (record.kernels.empty()) continue;
      const Path folder = kernels_path(run.folders_with(record.name).front(), record);
      const Algorithm stored = within(folder.string(), [&] {
        return load_user_algorithm(read_definition(folder), algorithms);
      });
      const auto known = std::ranges::find(all, stored.name, &Algorithm::name);
      if (known == all.end()) {
        all.push_back(stored);
      } else {
        merge_algorithm(stored, *known);
      }
    }
  }
  return all;
}

}  // namespace triptych
