#include "algorithms/align/align.hpp"

#include "algorithms/align/problem/check.hpp"
#include "algorithms/align/problem/pictures.hpp"
#include "algorithms/align/problem/relion.hpp"
#include "algorithms/align/problem/resize.hpp"
#include "algorithms/align/problem/synthetic.hpp"
#include "algorithms/align/problem/table.hpp"
#include "backends/support/text.hpp"

namespace triptych::align {
namespace {

constexpr const char* kMatches = "matches";
constexpr const char* kAligned = "aligned";
constexpr const char* kAverages = "averages";

// The references are fitted on the host, and every run reads them.
Task with_references_beside_particles(Task task, const Inputs& files) {
  if (!files.arrays.contains(kParticles) || files.view(kParticles).memory() == Memory::host)
    return task;
  Array there(task.fitted_references->layout(), Memory::cuda);
  copy_values(task.fitted_references->view(), there.view());
  task.fitted_references = std::make_shared<Array>(std::move(there));
  return task;
}

class AlignProblem final : public EngineProblem<Aligner> {
 public:
  explicit AlignProblem(Task task) : EngineProblem(task.settings), task_(std::move(task)) {}
  AlignProblem(const Settings& given, const Inputs& files)
      : AlignProblem(with_references_beside_particles(resolve(given, files), files)) {}

  [[nodiscard]] std::vector<std::string> warnings() const override { return task_.warnings; }
  [[nodiscard]] std::vector<std::string> findings() const override { return task_.findings; }

  [[nodiscard]] Layout output_layout(const std::string& output) const override {
    if (output == kMatches) return {.shape = {task_.particles, kColumns.size()}};
    return task_.stack_of(output == kAligned ? task_.particles : task_.references);
  }

  [[nodiscard]] Layout output_batch(const std::string& /*output*/,
                                    const Device& device) const override {
    return {.shape = {batch_size(device), kColumns.size()}};
  }

  // A term is one sample of one ring, for one shift of a particle and one reference.
  [[nodiscard]] double work() const override {
    return polar_images() * task_.references * task_.search.rings * task_.search.ring_samples / 1e9;
  }

  [[nodiscard]] std::unique_ptr<Deriver> make_deriver(const std::string& picture,
                                                      const Inputs& inputs) const override {
    return picture == kAligned ? make_aligned(task_, inputs) : make_averages(task_, inputs);
  }

  [[nodiscard]] std::optional<ImageColumns> image_columns(const Inputs& inputs) const override {
    return match_columns(settings(), inputs);
  }

  [[nodiscard]] Array synthesize(const std::string& input) const override {
    if (!task_.synthetic)
      return {task_.fitted_references->layout(), task_.fitted_references->values()};
    return input == kReferences ? synthetic_references(task_) : synthetic_particles(task_);
  }

  [[nodiscard]] std::unique_ptr<Check> make_check(const Inputs& inputs) const override {
    return align::make_check(task_, inputs);
  }

  [[nodiscard]] std::unique_ptr<Problem> make_stand_in() const override {
    if (is_comparable(task_)) return nullptr;
    return std::make_unique<AlignProblem>(stand_in_for(task_));
  }

  [[nodiscard]] Options options(const Device& device) const override {
    return {task_.search, task_.references, batch_size(device)};
  }

  [[nodiscard]] Demands demands(const Aligner& aligner) const override {
    return aligner.demands(polar_images());
  }

  [[nodiscard]] Assessment review(const Inputs& /*inputs*/, const Inputs& results) const override {
    return {.warnings = warnings_about_matches(task_, results.values(kMatches))};
  }

  Reuse take_new_values(const Inputs& /*inputs*/, std::span<const std::string> changed) override {
    return {.is_possible = !contains(changed, kReferences)};
  }

  void solve(Aligner& aligner, const Inputs& inputs, Outputs& outputs,
             StageClock& clock) const override {
    aligner.set_references(task_.references_in(inputs)->view(), clock);
    std::vector<float> scratch;
    outputs.at(kMatches)->fill([&](std::int64_t first, std::span<float> table) {
      const std::int64_t count = std::ssize(table) / std::ssize(kColumns);
      ArrayView<const float> particles;
      clock.off_the_clock(
          [&] { particles = inputs.view_of_images(kParticles, first, count, scratch); });
      std::vector<Match> matches;
      clock.linear_share([&] {
        particles = task_.corrected(particles, first, inputs, scratch);
        matches = match(aligner, particles, scratch, clock);
      });
      for (std::int64_t i = 0; i < count; ++i) {
        TableRow{first + i, matches[i]}.write(table.subspan(i * kColumns.size()));
      }
    });
  }

 private:
  std::vector<Match> match(Aligner& aligner, ArrayView<const float> particles,
                           std::vector<float>& scratch, StageClock& clock) const {
    if constexpr (kBuiltWithCuda) {
      if (particles.memory() == Memory::cuda && task_.search.image != task_.size) {
        const Array padded = wrapped_around_on_device(particles, task_.size, task_.search.image);
        return aligner.match(padded.view(), clock);
      }
    }
    return aligner.match(task_.padded(particles, scratch), clock);
  }

  [[nodiscard]] int batch_size(const Device& device) const {
    return std::min(static_cast<int>(task_.particles), images_in_batch(task_.search.image, device));
  }

  [[nodiscard]] double polar_images() const {
    return static_cast<double>(task_.particles) * task_.search.shift_count();
  }

  Task task_;
};

// Every length that a kernel has a case for, odd and even rings, and partial tiles and batches.
std::vector<Settings> examples() {
  const Settings odd{{"size", "21x23"},         {"shifts", "3"},         {"ring-samples", "64"},
                     {"reference-count", "19"}, {"particle-count", "3"}, {"snr", "0.5"}};
  const Settings few =
      odd.with({{"size", "14"}, {"reference-count", "5"}, {"particle-count", "2"}});
  return {
      odd,
      odd.with({{"size", "24"}, {"shifts", "4"}, {"shift-step", "0.75"}, {"ring-samples", "45"}}),
      odd.with({{"size", "16"}, {"ring-samples", "256"}, {"snr", "inf"}}),
      odd.with({{"ring-samples", "128"}, {"rings", "6"}, {"mirror", "false"}}),
      few.with({{"ring-samples", "512"}}),
      few.with({{"ring-samples", "8"}, {"reference-count", "261"}, {"shifts", "2"}}),
      few.with({{"ring-samples", "12"}, {"particle-count", "259"}, {"shifts", "1"}}),
      odd.with({{"memory-limit", "34M"}, {"particle-count", "7"}}),
      few.with({{"ring-samples", "8"}, {"shifts", "9"}, {"particle-count", "53"}}),
      few.with({{"size", "3"}, {"shifts", "1"}, {"rings", "1"}, {"reference-count", "1"}})};
}

}  // namespace

Algorithm algorithm() {
  return {.name = "align",
          .summary = "Reference-based alignment of cryo-EM particles",
          .parameters = parameters(),
          .inputs = inputs(),
          .outputs = {kMatches},
          .table = {.columns = {kColumns.begin(), kColumns.end()}, .input = kParticles},
          .pictures = {{kAligned, "Also save the particles, laid onto their references"},
                       {kAverages, "Also save the mean aligned particle for each reference"}},
          .own_stages = {kResampleStage, kNormaliseStage, kFftStage, kCorrelateStage, kPeakStage},
          .quality_figures = {kRightMatches, kRightPoses, kAngleError},
          .work_unit = "Gterms",
          .variants = job_variants<Aligner>(),
          .examples = examples(),
          .benchmark = {{"size", "48"},
                        {"reference-count", "48"},
                        {"particle-count", "1"},
                        {"shifts", "3"}},
          .pose = pose_as<AlignProblem>};
}

}  // namespace triptych::align
