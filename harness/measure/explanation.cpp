#include "harness/measure/explanation.hpp"

#include <fmt/core.h>

#include "harness/formats/comparison_picture.hpp"
#include "harness/formats/npy.hpp"
#include "harness/measure/trial.hpp"

namespace triptych {
namespace {

struct Capture {
  Workload workload;
  std::string fault;
  std::map<std::string, std::vector<float>> outputs;
};

// The first of at most `runs` that is wrong, or else the last.
Capture capture_runs(const Case& subject, const Workload& workload, DevicePool& devices, int runs) {
  Windows windows;
  Trial trial(subject, workload, devices.get(subject.variant->backend), windows);
  Capture capture;
  const Observer keep = [&](const std::string& output, std::span<const float> values) {
    capture.outputs[output].insert(capture.outputs[output].end(), values.begin(), values.end());
  };
  for (int run = 0; run < runs && capture.fault.empty(); ++run) {
    const Workload& next = trial.next_workload();
    capture = {next};
    const std::string fault = trial.run_on(next, keep).fault;
    if (next.check != nullptr) capture.fault = fault;
  }
  return capture;
}

struct RightOutput {
  std::vector<float> values;  // none if they are unknown
  std::string origin;
};

// Where the check holds only a sample of the reference, a variant that passes it stands in.
RightOutput right_output(const Case& subject, Workload workload, const std::string& output,
                         DevicePool& devices) {
  const std::vector<double> exact = workload.check->right_values(output);
  if (!exact.empty()) return {{exact.begin(), exact.end()}, "the reference"};
  workload.twin = nullptr;
  for (const char* name : {"tuned", "plain"}) {
    const Variant* other = find_variant(*subject.algorithm, Backend::cpu, name);
    if (other == nullptr || other == subject.variant || other->file != nullptr) continue;
    Capture capture =
        capture_runs(make_case(*subject.algorithm, *other, subject.problem), workload, devices, 1);
    if (capture.fault.empty()) {
      return {std::move(capture.outputs[output]),
              "that of " + label_of(*other) + ", which passes the check"};
    }
  }
  return {};
}

void save_npy(const Path& path, const Layout& layout, std::span<const float> values) {
  const std::unique_ptr<ArrayWriter> writer = open_npy_writer(path, layout);
  writer->append(values);
  writer->finish();
}

}  // namespace

std::string save_explanation(const Case& subject, const Workload& workload, DevicePool& devices,
                             const Path& folder) {
  constexpr int kMaxRuns = 4;
  Capture wrong = capture_runs(subject, workload, devices, kMaxRuns);
  if (wrong.fault.empty()) {
    return fmt::format("{} was right in {} further runs, so nothing is saved; it may have a race.",
                       label_of(*subject.variant), kMaxRuns);
  }
  const Mismatches mismatches = wrong.workload.check->mismatches(subject.variant->tolerance);
  const std::string output =
      mismatches.count > 0 ? mismatches.output : subject.algorithm->outputs.front();
  const Layout layout{.shape = workload.problem->output_layout(output).shape};
  std::vector<float>& result = wrong.outputs[output];
  result.resize(layout.count(), NAN);
  make_folder(folder);
  save_npy(folder / "result.npy", layout, result);

  RightOutput right = right_output(subject, wrong.workload, output, devices);
  if (right.values.empty())
    return fmt::format("{} has the wrong result. No right one is known whole.", folder.string());
  right.values.resize(layout.count(), NAN);
  std::vector<float> difference(result.size());
  std::ranges::transform(result, right.values, difference.begin(), std::minus());
  save_npy(folder / "reference.npy", layout, right.values);
  save_npy(folder / "difference.npy", layout, difference);
  write_file(folder / "picture.png", draw_comparison(layout, result, right.values));
  return fmt::format("{} has the wrong result, {}, their difference and a picture of the three.",
                     folder.string(), right.origin);
}

}  // namespace triptych
