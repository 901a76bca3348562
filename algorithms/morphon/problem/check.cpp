#include "algorithms/morphon/problem/check.hpp"

#include "algorithms/morphon/problem/quality.hpp"
#include "algorithms/morphon/problem/synthetic.hpp"
#include "algorithms/morphon/reference.hpp"

namespace triptych::morphon {
namespace {

constexpr int kComparableIterations = 3;
constexpr std::int64_t kComparablePixels = 1 << 15;
// The least distance from the image's edge, in pixels: several times float32's error in such a
// field.
constexpr double kMinMargin = 1e-5;

// The field comes in one piece.
class FieldCheck final : public Check {
 public:
  FieldCheck(const Task& task, const Inputs& inputs, Expected expected)
      : task_(task), scorer_(task, inputs), expected_(std::move(expected)) {}

  void inspect(const std::string& /*output*/, std::int64_t /*offset*/,
               std::span<const float> values) override {
    if (!std::ranges::all_of(values, [](float value) { return std::isfinite(value); })) return;
    const FieldView field = task_.view(values);
    seen_ = scorer_.assess(field);
    seen_.fault = why_unmatched(task_, values);
    for (std::int64_t i = 0; expected_ != nullptr && i < field.size.count(); ++i) {
      seen_.error = std::max(seen_.error, length(field[i] - (*expected_)[i]));
    }
  }

  Assessment conclude() override { return std::exchange(seen_, {.error = INFINITY}); }

 private:
  Task task_;
  Scorer scorer_;
  Expected expected_;
  Assessment seen_{.error = INFINITY};
};

// A size that has two levels if the task has several, and more than one tile along each axis.
const char* stand_in_size(const Options& options) {
  if (options.dimensions() == 2) return "70x45";
  return options.levels > 1 ? "33x31x31" : "35x11x9";
}

// Limits the spacing's ratios. Along much longer pixels the field hardly moves, so it would always
// land on the image's edge.
Vec3d limited_spacing(Vec3d spacing) {
  const double most = 8 * smallest(spacing);
  return {std::min(spacing.x, most), std::min(spacing.y, most), std::min(spacing.z, most)};
}

}  // namespace

Expected expected_field(const Task& task) {
  const Options& options = task.options;
  if (!task.synthetic || options.iterations > kComparableIterations ||
      options.size.count() > kComparablePixels)
    return nullptr;
  const Outcome outcome = reference_outcome(options, synthetic_fixed(task).values(),
                                            synthetic_moving(task).values(), synthetic_masks(task));
  return outcome.min_edge_distance < kMinMargin ? nullptr
                                                : std::make_shared<Image<Vec3d>>(outcome.field);
}

std::pair<Task, Expected> stand_in_for(const Task& task) {
  Settings settings =
      task.settings
          .only({"method", "levels", "field", "tensor-sigma", "equations-sigma", "field-sigma"})
          .with({{"size", stand_in_size(task.options)}, {"iterations", "2"}});
  for (int seed = 1; seed <= 100; ++seed) {
    settings.set("seed", std::to_string(seed));
    Task small = resolve(settings, {});
    small.options.spacing = limited_spacing(task.options.spacing);
    small.options.masked = task.options.masked;
    small.options.levels = std::min(small.options.levels, small.options.most_levels());
    if (Expected expected = expected_field(small)) return {std::move(small), std::move(expected)};
  }
  throw failure("no small problem with these settings can be compared with the reference");
}

std::unique_ptr<Check> make_check(const Task& task, const Inputs& inputs, Expected expected) {
  return std::make_unique<FieldCheck>(task, inputs, std::move(expected));
}

}  // namespace triptych::morphon
