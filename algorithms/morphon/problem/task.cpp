#include "algorithms/morphon/problem/task.hpp"

#include <fmt/core.h>

#include <cmath>
#include <numbers>

#include "algorithms/morphon/morphon.hpp"
#include "algorithms/morphon/problem/synthetic.hpp"
#include "backends/support/text.hpp"

namespace triptych::morphon {
namespace {

using Type = Parameter::Type;

Parameter sigma_parameter(const std::string& name, const std::string& what, double fallback) {
  return {.name = name + "-sigma",
          .help = "The σ of the Gaussian that smooths " + what,
          .unit = "pixels",
          .fallback = format_number(fallback),
          .range = {kMinSigma, kMaxSigma}};
}

std::vector<Parameter> method_parameters() {
  const Options usual;
  return {
      {.name = "method",
       .type = Type::choice,
       .help = "The slides' filters and weights, or shorter filters without the weights [slides "
               "for images, compact for volumes]",
       .choices = {"slides", "compact"}},
      {.name = "levels",
       .type = Type::integer,
       .help = "The most levels of the pyramid [down to sides of 16]",
       .range = {1, 32}},
      {.name = "iterations",
       .type = Type::integer,
       .help = "Iterations on each level",
       .fallback = std::to_string(usual.iterations),
       .range = {1, kMaxIterations},
       .cost_is_linear = true},
      {.name = "field",
       .type = Type::choice,
       .help = "Whether the field has each level's size, or stays at full size as in the slides",
       .fallback = "level",
       .choices = {"level", "full"}},
      sigma_parameter("tensor", "the slides' structure tensor", usual.tensor_sigma),
      sigma_parameter("equations", "each update's equations", usual.equations_sigma),
      sigma_parameter("field", "the field", usual.field_sigma)};
}

std::string size_text(const Extent& size) {
  return size.z > 1 ? to_string(size) : fmt::format("{}x{}", size.x, size.y);
}

void take_grids(const Settings& given, const Inputs& files, Task& task) {
  if (!given.has(kFixed) || !given.has(kMoving)) {
    throw bad_input("give both `fixed` and `moving`, or neither for a synthetic problem");
  }
  if (given.has("warp")) throw bad_input("`warp` is for a synthetic problem");
  const auto [fixed, to_moving] = grids_of(given, files);
  if (given.has("size") && given.extent("size") != fixed.extent()) {
    throw bad_input(fmt::format("{}: its size is {}; leave out `size`", given.text(kFixed),
                                size_text(fixed.extent())));
  }
  task.layout = fixed;
  task.to_moving = to_moving;
}

Layout layout_of_size(const Extent& size) {
  const Extent sides = size_to_register({.shape = {size.z, size.y, size.x}});
  if (sides.z > 1) return {.shape = {sides.z, sides.y, sides.x}};
  return {.shape = {sides.y, sides.x}};
}

Options options_of(const Settings& settings, const Layout& grid) {
  Options options{.size = size_to_register(grid),
                  .iterations = static_cast<int>(settings.integer("iterations")),
                  .full_field = settings.text("field") == "full",
                  .tensor_sigma = settings.number("tensor-sigma"),
                  .equations_sigma = settings.number("equations-sigma"),
                  .field_sigma = settings.number("field-sigma"),
                  .spacing = spacing_to_register(grid)};
  if (settings.has("method"))
    options.method = settings.text("method") == "slides" ? Method::slides : Method::compact;
  options.levels = options.most_levels();
  if (settings.has("levels"))
    options.levels = std::min(options.levels, static_cast<int>(settings.integer("levels")));
  require_valid(options);
  return options;
}

Surround surround_of(const Settings& settings) {
  if (!settings.has("surround")) return Surround::unknown;
  return settings.text("surround") == "padding" ? Surround::padding : Surround::background;
}

std::string pose_finding(const Similarity& pose, const Options& options) {
  return fmt::format(
      "The moving image is first aligned roughly: it is turned by {:.0f}°, shifted by {:.1f} "
      "pixels, and {:.2f} times as large.",
      length(pose.turn) * 180 / std::numbers::pi, length(pose.shift / options.spacing), pose.zoom);
}

void take_pair(Task& task, const Inputs& files) {
  const Extent size = task.layout.extent();
  const auto taken_by = [&](const GridMap& map, std::vector<std::string>& findings) {
    return std::make_shared<Pair>(
        prepare_pair(files, size, task.to_moving, map, surround_of(task.settings), findings));
  };
  task.files = taken_by(task.to_moving, task.findings);
  task.options.masked = task.files->masks != nullptr;
  task.pose = find_pose(*task.files, task.options);
  if (!task.pose) return;
  std::vector<std::string> repeated;
  task.posed =
      taken_by(chained(task.pose->in_pixels(task.options), task.to_moving, size), repeated);
  task.options.masked = task.posed->masks != nullptr;
  task.findings.push_back(pose_finding(*task.pose, task.options));
}

}  // namespace

std::vector<Parameter> parameters() {
  std::vector<Parameter> all{
      {.name = kFixed, .type = Type::file, .help = "The image or volume that stays as it is"},
      {.name = kMoving, .type = Type::file, .help = "The one to lay onto it"},
      {.name = kTruth, .type = Type::file, .help = "A known field, to score the result against"},
      {.name = "surround",
       .type = Type::choice,
       .help = "What a constant around the images is, if not to be judged from its outline",
       .choices = {"padding", "background"}},
      {.name = "unlike",
       .type = Type::toggle,
       .help = "Saves the field even if the images do not match under it"}};
  all.push_back({.name = "size",
                 .type = Type::extent,
                 .help = "The synthetic images, or with three sides volumes",
                 .unit = "pixels",
                 .fallback = "512",
                 .range = {1, kMaxSide},
                 .dimensions = 2,
                 .takes_depth = true});
  all.push_back(
      {.name = "warp",
       .help = "The most pixels that the synthetic warp moves by [a 128th of the width, or 2]",
       .range = {0, kMaxSide}});
  std::ranges::move(method_parameters(), std::back_inserter(all));
  all.push_back(seed_parameter());
  return all;
}

std::vector<InputSpec> inputs() {
  return {{.name = kFixed,
           .synthesized_from = {"size", "seed", "warp"},
           .heeds_geometry = true,
           .takes_nan = true},
          {.name = kMoving,
           .synthesized_from = {"size", "seed"},
           .heeds_geometry = true,
           .takes_nan = true},
          {.name = kTruth, .heeds_geometry = true}};
}

std::shared_ptr<const Pair> Task::pair(const Inputs& inputs) const {
  if (files != nullptr) return files;
  Pair pair{inputs.arrays.at(kFixed), inputs.arrays.at(kMoving)};
  if (options.masked) {
    const Layout both{.shape = {2, options.size.count()}};
    pair.masks = std::make_shared<Array>(both, synthetic_masks(*this));
  }
  return std::make_shared<Pair>(pair);
}

void prepare_files(Task& task, const Inputs& files) {
  take_pair(task, files);
  for (const auto& [input, image] :
       {std::pair{kFixed, task.files->fixed}, {kMoving, task.files->moving}}) {
    if (is_constant(image->view()))
      task.warnings.push_back(task.settings.text(input) + ": it is blank, so the field is 0");
  }
  task.grey_range = grey_range_of(files.view(kMoving));
}

Task resolve(const Settings& given, const Inputs& files) {
  Task task{.settings = defaults_of(parameters()).with(given),
            .synthetic = !given.has(kFixed) && !given.has(kMoving)};
  if (task.synthetic && given.has(kTruth)) throw bad_input("`truth` needs `fixed` and `moving`");
  if (task.synthetic) {
    task.layout = layout_of_size(task.settings.extent("size"));
    task.to_moving.size = task.layout.extent();
  } else {
    take_grids(given, files, task);
  }
  const Extent size = size_to_register(task.layout);
  task.options = options_of(task.settings, task.layout);
  task.settings.set("size", size_text(task.layout.extent()));
  task.settings.set("levels", std::to_string(task.options.levels));
  const bool compact = task.options.method == Method::compact;
  task.settings.set("method", compact ? "compact" : "slides");
  if (compact && task.options.tensor_sigma != Options{}.tensor_sigma)
    task.warnings.emplace_back("`tensor-sigma` has no effect without `method=slides`");
  if (!task.synthetic) prepare_files(task, files);
  if (task.synthetic && !given.has("warp")) {
    task.settings.set("warp", format_number(std::max(2.0, static_cast<double>(size.x) / 128)));
  }
  return task;
}

}  // namespace triptych::morphon
