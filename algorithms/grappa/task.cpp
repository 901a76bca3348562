#include "algorithms/grappa/task.hpp"

#include <fmt/core.h>

#include "algorithms/element_check.hpp"
#include "algorithms/grappa/synthetic.hpp"
#include "algorithms/text.hpp"

namespace triptych::grappa {
namespace {

using Type = Parameter::Type;

std::vector<Parameter> synthetic_parameters() {
  return {{.name = "size",
           .type = Type::extent,
           .help = "The synthetic k-space, kx by ky",
           .fallback = "256",
           .range = {2, kLongestSide},
           .dimensions = 2},
          {.name = "coils",
           .type = Type::integer,
           .help = "How many receive it",
           .fallback = "8",
           .range = {2, kMostCoils}},
          {.name = "slice-count",
           .type = Type::integer,
           .help = "How many slices it has",
           .fallback = "1",
           .range = {1, 4096}},
          {.name = "acceleration",
           .type = Type::integer,
           .help = "R: one of so many of its lines is acquired",
           .fallback = "4",
           .range = {2, kMostAcceleration}},
          {.name = "axis",
           .type = Type::choice,
           .help = "Along which it is undersampled",
           .fallback = "y",
           .choices = {"y", "x"}},
          {.name = "calibration-lines",
           .type = Type::integer,
           .help = "How many in its middle are all acquired",
           .fallback = "24",
           .range = {2, kLongestSide}}};
}

Extent slice_size(const Layout& layout) {
  const Layout numbers = layout.without_vectors();
  if (numbers.shape.size() >= 3) return numbers.extent();
  throw bad_input("k-space has the axes [coil][ky][kx], and this has shape " +
                  format_shape(numbers.shape));
}

// As pygrappa has them.
void refuse_coils_last(const Layout& layout) {
  constexpr std::int64_t kLongestCoilAxis = 64;
  const Extent size = slice_size(layout);
  if (!layout.bart_axes.empty() || size.x > kLongestCoilAxis || size.x >= size.y ||
      2 * size.x > size.z)
    return;
  throw bad_input(
      fmt::format("k-space has the axes [coil][ky][kx], and shape {} seems to have its coils last; "
                  "numpy.moveaxis(k, -1, -3) mends that",
                  format_shape(layout.without_vectors().shape)));
}

// Lines that were not acquired look like dead coils, if the axes are in another order.
void doubt_coils(const Inputs& files, Task& task) {
  const Extent size = task.options.size;
  const std::int64_t floats = 2 * size.x * size.y;
  int empty = 0;
  for (std::int64_t coil = 0; coil < size.z; ++coil) {
    if (largest_magnitude(files.values(kKspace).subspan(coil * floats, floats)) == 0) ++empty;
  }
  if (4 * empty <= size.z) return;
  task.warnings.push_back(
      fmt::format("{}: {} of its {} coils are empty; are its axes [coil][ky][kx]?",
                  task.settings.text(kKspace), empty, size.z));
}

std::int64_t slice_count(const Layout& layout) {
  return layout.count() / 2 / layout.without_vectors().extent().count();
}

void take_calibration(const Inputs& files, Task& task) {
  const Layout& layout = files.layout(kCalibration);
  const Extent size = slice_size(layout);
  task.options.calibration = size;
  if (size.z != task.options.size.z) refuse_coils_last(layout);
  if (size.y > task.options.size.y || size.x > task.options.size.x) {
    task.warnings.push_back(fmt::format(
        "{}: at {}x{} it is longer than the k-space along an axis; are kx and ky swapped?",
        task.settings.text(kCalibration), size.x, size.y));
  }
  if (slice_count(layout) == 1 || slice_count(layout) == slice_count(task.layout)) return;
  throw bad_input(fmt::format("it has {} slices, and the k-space {}", slice_count(layout),
                              slice_count(task.layout)));
}

void take_layouts(const Settings& given, const Inputs& files, Task& task) {
  task.layout = files.layout(kKspace);
  within(given.text(kKspace), [&] { refuse_coils_last(task.layout); });
  task.options.size = slice_size(task.layout);
  if (given.has(kCalibration))
    within(given.text(kCalibration), [&] { take_calibration(files, task); });
  if (given.has(kTruth) && files.layout(kTruth).shape != task.layout.shape) {
    throw bad_input(fmt::format("{}: --truth is the same k-space fully sampled, of shape {}",
                                given.text(kTruth),
                                format_shape(task.layout.without_vectors().shape)));
  }
  if (std::ranges::count_if(task.layout.bart_axes, [](int axis) { return axis < 3; }) == 3) {
    task.warnings.push_back(given.text(kKspace) +
                            ": it has three spatial dimensions, and BART's dimension 2 is taken as "
                            "slices, with no FFT along it");
  }
}

Sampling sampling_of(const Task& task, const Inputs& files, std::int64_t slice) {
  const Options& options = task.options;
  Sampling sampling = find_sampling(mask_of(slice_of(files, kKspace, slice), options.size));
  if (options.calibration) {
    const Mask mask = mask_of(slice_of(files, kCalibration, slice), *options.calibration);
    sampling.block = within("with " + task.settings.text(kCalibration),
                            [&] { return find_block(mask, sampling.axis); });
  }
  return sampling;
}

void add_slice(const Sampling& sampling, const std::string& name, Task& task) {
  task.options.most_acceleration = std::max(task.options.most_acceleration, sampling.acceleration);
  require_valid(task.options);
  const Plan plan = make_plan(task.options, sampling);
  task.samplings.push_back(sampling);
  if (plan.acceleration == 1) {
    add_once(task.warnings, name + ": a slice has no gap between its lines, so nothing is filled");
  } else if (plan.acceleration > plan.coils) {
    add_once(task.warnings,
             fmt::format("{}: {} coils cannot unfold R = {}", name, plan.coils, plan.acceleration));
  } else if (plan.fits() < plan.sources()) {
    add_once(task.warnings, fmt::format("{}: the calibration block gives only {} for {} weights; a "
                                        "smaller --kernel may do better",
                                        name, counted(plan.fits(), "equation"), plan.sources()));
  }
}

// The settings tell of the first slice.
void report_sampling(const Settings& given, Task& task) {
  const Extent size = task.options.size;
  const Sampling& first = task.samplings.front();
  const Settings found{{"size", fmt::format("{}x{}", size.x, size.y)},
                       {"coils", std::to_string(size.z)},
                       {"slice-count", std::to_string(task.slices())},
                       {"acceleration", std::to_string(first.acceleration)},
                       {"axis", first.axis == Axis::y ? "y" : "x"},
                       {"calibration-lines", std::to_string(first.block.lines.count())}};
  within(given.text(kKspace), [&] { require_as_found(given, found); });
  task.settings = task.settings.with(found);
}

void resolve_files(const Settings& given, const Inputs& files, Task& task) {
  take_layouts(given, files, task);
  const std::string& name = given.text(kKspace);
  within(name, [&] { require_valid(task.options); });
  const std::int64_t slices = slice_count(task.layout);
  for (std::int64_t slice = 0; slice < slices; ++slice) {
    within(slices == 1 ? name : fmt::format("{}, slice {} (from 0)", name, slice),
           [&] { add_slice(sampling_of(task, files, slice), name, task); });
  }
  doubt_coils(files, task);
  report_sampling(given, task);
}

void resolve_synthetic(Task& task) {
  Extent& size = task.options.size;
  size = task.settings.extent("size");
  size.z = task.settings.integer("coils");
  const std::int64_t slices = task.settings.integer("slice-count");
  Layout numbers{.shape = {size.z, size.y, size.x}};
  if (slices > 1) numbers.shape.insert(numbers.shape.begin(), slices);
  task.layout = numbers.with_vectors(2, Vectors::complex);
  require_valid(task.options);
  for (std::int64_t slice = 0; slice < slices; ++slice) {
    add_slice(find_sampling(synthetic_mask(task, slice)), "the synthetic k-space", task);
  }
}

}  // namespace

Layout Task::image_layout() const {
  Layout image = layout.without_vectors();
  image.shape.erase(image.shape.end() - 3);
  if (!image.bart_axes.empty()) image.bart_axes.erase(image.bart_axes.end() - 3);
  return image;
}

std::span<const float> slice_of(const Inputs& inputs, const std::string& input,
                                std::int64_t slice) {
  if (!inputs.arrays.contains(input)) return {};
  const std::int64_t slices = slice_count(inputs.layout(input));
  const std::int64_t floats = inputs.layout(input).count() / slices;
  return inputs.values(input).subspan(slice % slices * floats, floats);
}

std::vector<Parameter> parameters() {
  const Options usual;
  std::vector<Parameter> all{{.name = kKspace,
                              .type = Type::file,
                              .help = "Complex [coil][ky][kx], with 0 for what was not acquired"},
                             {.name = kCalibration,
                              .type = Type::file,
                              .help = "A separate, fully sampled block [the k-space's own]"},
                             {.name = kTruth,
                              .type = Type::file,
                              .help = "The same k-space fully sampled, to score the image against"},
                             {.name = "kernel",
                              .type = Type::extent,
                              .help = "Readout points by acquired lines",
                              .fallback = "5x4",
                              .range = {1, 32},
                              .dimensions = 2},
                             {.name = "regularization",
                              .help = "Tikhonov's, as a share of the sources' mean power",
                              .fallback = format_number(usual.regularization),
                              .range = {kLeastRegularization, 1e3}}};
  std::ranges::move(synthetic_parameters(), std::back_inserter(all));
  all.push_back(seed_parameter());
  return all;
}

std::vector<InputSpec> inputs() {
  std::vector<std::string> recipe = names_of(synthetic_parameters());
  recipe.emplace_back("seed");
  return {{.name = kKspace, .synthesized_from = recipe, .is_complex = true},
          {.name = kCalibration, .is_complex = true},
          {.name = kTruth, .is_complex = true}};
}

Task resolve(const Settings& given, const Inputs& files) {
  Task task{.settings = defaults_of(parameters()).with(given), .synthetic = !given.has(kKspace)};
  task.options = {.kernel = task.settings.extent("kernel"),
                  .regularization = task.settings.number("regularization"),
                  .most_acceleration = 2};
  require_valid_kernel(task.options.kernel);
  if (!task.synthetic) {
    resolve_files(given, files, task);
  } else if (given.has(kCalibration) || given.has(kTruth)) {
    throw bad_input("--calibration and --truth need --kspace");
  } else {
    resolve_synthetic(task);
  }
  return task;
}

}  // namespace triptych::grappa
