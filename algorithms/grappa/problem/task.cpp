#include "algorithms/grappa/problem/task.hpp"

#include <fmt/core.h>

#include "algorithms/element_check.hpp"
#include "algorithms/grappa/patterns.hpp"
#include "algorithms/grappa/problem/choose.hpp"
#include "algorithms/grappa/problem/consistency.hpp"
#include "algorithms/grappa/problem/synthetic.hpp"
#include "backends/support/text.hpp"

namespace triptych::grappa {
namespace {

using Type = Parameter::Type;

// In the order of `Balance`.
std::vector<std::string> balance_names() {
  return {"none", "amplitude", "power"};
}

Balance balance_named(const std::string& name) {
  const std::vector<std::string> names = balance_names();
  return static_cast<Balance>(std::ranges::find(names, name) - names.begin());
}

std::string balance_of(const Options& options) {
  return balance_names()[static_cast<int>(options.balance)];
}

std::vector<Parameter> synthetic_parameters() {
  return {{.name = "size",
           .type = Type::extent,
           .help = "The synthetic k-space, kx by ky",
           .fallback = "256",
           .range = {2, kMaxSide},
           .dimensions = 2},
          {.name = "coils",
           .type = Type::integer,
           .help = "How many receive it",
           .fallback = "8",
           .range = {2, kMaxCoils}},
          {.name = "slice-count",
           .type = Type::integer,
           .help = "How many slices it has",
           .fallback = "1",
           .range = {1, 4096}},
          {.name = "acceleration",
           .type = Type::integer,
           .help = "R: one of so many of its lines is acquired",
           .fallback = "4",
           .range = {2, kMaxAcceleration}},
          {.name = "axis",
           .type = Type::choice,
           .help = "Along which it is undersampled",
           .fallback = "y",
           .choices = {"y", "x"}},
          {.name = "calibration-lines",
           .type = Type::integer,
           .help = "How many in its middle are all acquired",
           .fallback = "24",
           .range = {2, kMaxSide}}};
}

Extent slice_size(const Layout& layout) {
  const Layout numbers = layout.without_vectors();
  if (numbers.shape.size() >= 3) return numbers.extent();
  throw bad_input("k-space has the axes [coil][ky][kx], and this has shape " +
                  format_shape(numbers.shape));
}

// Detects axes in the order that pygrappa uses.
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
void refuse_empty_coils(const Inputs& files, const Task& task) {
  const Extent size = task.options.size;
  const std::int64_t floats = 2 * size.x * size.y;
  int empty = 0;
  for (std::int64_t coil = 0; coil < size.z; ++coil) {
    if (largest_magnitude(files.values(kKspace).subspan(coil * floats, floats)) == 0) ++empty;
  }
  if (4 * empty <= size.z) return;
  throw bad_input(fmt::format(
      "{} of its {} coils are empty; its axes must be [coil][ky][kx], with dead coils left out",
      empty, size.z));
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
    throw bad_input(
        fmt::format("at {}x{} it is longer than the k-space along an axis; are kx and ky swapped? "
                    "If not, crop it",
                    size.x, size.y));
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
    throw bad_input(fmt::format("{}: `truth` is the same k-space fully sampled, of shape {}",
                                given.text(kTruth),
                                format_shape(task.layout.without_vectors().shape)));
  }
  if (std::ranges::count_if(task.layout.bart_axes, [](int axis) { return axis < 3; }) == 3) {
    throw bad_input(
        given.text(kKspace) +
        ": it has three spatial dimensions, and this GRAPPA takes slices; make them with "
        "`bart fft -i` along a fully sampled one if it is still k-space, and move them to "
        "dimension 13 with `bart transpose`");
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

// Among lines at random places, some are neighbours by chance.
void require_central_block(const Kspace& kspace, const Sampling& sampling) {
  const std::vector<double> powers = kspace.line_powers();
  const auto strongest = static_cast<int>(std::ranges::max_element(powers) - powers.begin());
  if (sampling.block.lines.has(strongest)) return;
  throw bad_input(fmt::format(
      "it has no calibration block around the centre of k-space, at line {} (from 0); give one "
      "with `calibration`",
      strongest));
}

void add_slice(const Sampling& sampling, const std::string& name, Task& task) {
  Options& options = task.options;
  options.most_acceleration = std::max(options.most_acceleration, sampling.widest_distance());
  require_valid(options);
  static_cast<void>(find_patterns(options, sampling));
  task.samplings.push_back(sampling);
  if (sampling.acceleration == 1)
    add_once(task.warnings, name + ": a slice has no gap between its lines, so nothing is filled");
  if (sampling.acceleration <= options.size.z) return;
  const std::string cause =
      fmt::format("{} coils cannot unfold R = {}", options.size.z, sampling.acceleration);
  if (!task.synthetic) throw bad_input(cause);
  add_once(task.warnings, name + ": " + cause);
}

void add_file_slice(const Inputs& files, std::int64_t slice, Task& task) {
  const Sampling sampling = sampling_of(task, files, slice);
  add_slice(sampling, task.settings.text(kKspace), task);
  if (!sampling.is_even && !task.options.calibration)
    require_central_block(task.kspace_of(files, slice), sampling);
  if (!task.options.calibration || sampling.acceleration == 1) return;
  within("with " + task.settings.text(kCalibration), [&] {
    require_consistent_calibration(
        {task.kspace_of(files, slice), task.calibration_of(files, slice), sampling});
  });
}

std::string kernel_of(const Options& options) {
  return fmt::format("{}x{}", options.kernel.x, options.kernel.y);
}

void report_choice(const Choice& choice, OpenChoices freedom, Task& task) {
  std::vector<std::string> chosen;
  if (freedom.kernel) chosen.push_back("a kernel of " + kernel_of(choice.options));
  if (freedom.regularization)
    chosen.push_back("a regularization of " + format_number(choice.options.regularization));
  task.findings.push_back(
      fmt::format("Cross-validation on the calibration block chose {}.", join(chosen, " and ")));
  if (freedom.balance)
    task.findings.push_back(fmt::format("It also chose `balance={}`.", balance_of(choice.options)));
  if (freedom.regularization && !choice.is_worth_filling()) {
    task.findings.emplace_back(
        "The gaps stay nearly empty, as too little of what they lack can be told from noise.");
  }
}

// A given regularization has one meaning only if the balance is fixed too.
void choose_missing_settings(const Settings& given, const Inputs& files, Task& task) {
  const OpenChoices freedom{.kernel = !given.has("kernel"),
                            .balance = !given.has("balance") && !given.has("regularization"),
                            .regularization = !given.has("regularization")};
  std::vector<ScanSlice> scan;
  for (std::int64_t slice = 0; slice < task.slices(); ++slice) {
    if (task.samplings[slice].acceleration == 1) continue;
    scan.push_back(
        {task.kspace_of(files, slice), task.calibration_of(files, slice), task.samplings[slice]});
  }
  if (!scan.empty() && (freedom.kernel || freedom.regularization)) {
    const Choice choice = choose_settings(task.options, freedom, scan);
    task.options = choice.options;
    report_choice(choice, freedom, task);
  }
  const Settings used{{"kernel", kernel_of(task.options)},
                      {"balance", balance_of(task.options)},
                      {"regularization", format_number(task.options.regularization)}};
  task.settings = task.settings.with(parse_settings(parameters(), used));
}

void report_uneven_lines(Task& task) {
  const Sampling& first = task.samplings.front();
  if (first.is_even) return;
  std::int64_t empty = std::ranges::count_if(
      first.kept, [&](const Range& kept) { return kept.count() < first.readout.count(); });
  for (const Pattern& pattern : find_patterns(task.options, first)) {
    if (pattern.points.has(first.readout.first))
      empty -= std::ssize(pattern.gaps) * pattern.stencil.target_lines;
  }
  task.findings.push_back(
      fmt::format("The lines are unevenly spaced, about {} apart.", first.acceleration));
  if (empty == 0) return;
  task.findings.push_back(
      fmt::format("Too far from any acquired line, and left empty: {}.", counted(empty, "line")));
}

// The settings describe the first slice.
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
  if (!given.has("kernel")) task.options.kernel = kSmallestKernel;
  if (!given.has("weights")) task.settings.set("weights", "pattern");
  take_layouts(given, files, task);
  const std::string& name = given.text(kKspace);
  within(name, [&] {
    require_valid(task.options);
    refuse_empty_coils(files, task);
  });
  const std::int64_t slices = slice_count(task.layout);
  for (std::int64_t slice = 0; slice < slices; ++slice) {
    within(slices == 1 ? name : fmt::format("{}, slice {} (from 0)", name, slice),
           [&] { add_file_slice(files, slice, task); });
  }
  report_sampling(given, task);
  choose_missing_settings(given, files, task);
  report_uneven_lines(task);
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

Kspace Task::kspace_of(const Inputs& inputs, std::int64_t slice) const {
  return {host_slice_of(inputs, kKspace, slice), options.size, samplings[slice].axis};
}

Kspace Task::calibration_of(const Inputs& inputs, std::int64_t slice) const {
  if (!options.calibration) return kspace_of(inputs, slice);
  return {host_slice_of(inputs, kCalibration, slice), *options.calibration, samplings[slice].axis};
}

ArrayView<const float> slice_of(const Inputs& inputs, const std::string& input,
                                std::int64_t slice) {
  if (!inputs.arrays.contains(input)) return {};
  const std::int64_t slices = slice_count(inputs.layout(input));
  const std::int64_t floats = inputs.layout(input).count() / slices;
  return inputs.view(input).subspan(slice % slices * floats, floats);
}

std::span<const float> host_slice_of(const Inputs& inputs, const std::string& input,
                                     std::int64_t slice) {
  const std::int64_t slices = slice_count(inputs.layout(input));
  const std::int64_t floats = inputs.layout(input).count() / slices;
  return inputs.values(input).subspan(slice % slices * floats, floats);
}

std::vector<Mask> masks_of(const Task& task, const Inputs& inputs) {
  std::vector<Mask> masks;
  for (std::int64_t slice = 0; slice < task.slices(); ++slice)
    masks.push_back(mask_of(slice_of(inputs, kKspace, slice), task.options.size));
  return masks;
}

std::vector<Parameter> parameters() {
  const Options usual;
  std::vector<Parameter> all{
      {.name = kKspace,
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
       .help = "Readout points by acquired lines; for a file, chosen from it unless given",
       .fallback = "5x4",
       .range = {1, kMaxKernelSide},
       .dimensions = 2},
      {.name = "regularization",
       .help = "Tikhonov's, as a share of the sources' mean power; likewise",
       .fallback = format_number(usual.regularization),
       .range = {kMinRegularization, kMaxRegularization}},
      {.name = "balance",
       .type = Type::choice,
       .help = "What each fit's squared residual is divided by [none, or chosen with the "
               "regularization]",
       .choices = balance_names()},
      {.name = "weights",
       .type = Type::choice,
       .help = "A set for each pattern of neighbours, or one for all gaps [pattern, or lattice if "
               "synthetic]",
       .choices = {"pattern", "lattice"}}};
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
  const bool on_lattice =
      given.has("weights") ? given.text("weights") == "lattice" : task.synthetic;
  if (on_lattice) task.options.weights = Weights::lattice;
  if (given.has("balance")) task.options.balance = balance_named(given.text("balance"));
  require_valid_kernel(task.options.kernel);
  if (!task.synthetic) {
    resolve_files(given, files, task);
    task.masks = masks_of(task, files);
  } else if (given.has(kCalibration) || given.has(kTruth)) {
    throw bad_input("`calibration` and `truth` need `kspace`");
  } else {
    resolve_synthetic(task);
  }
  return task;
}

}  // namespace triptych::grappa
