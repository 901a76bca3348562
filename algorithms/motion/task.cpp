#include "algorithms/motion/task.hpp"

#include <fmt/core.h>

#include "algorithms/element_check.hpp"
#include "algorithms/motion/motion.hpp"
#include "algorithms/motion/noise.hpp"
#include "algorithms/motion/synthetic.hpp"
#include "algorithms/text.hpp"

namespace triptych::motion {
namespace {

using Type = Parameter::Type;

void take_layout(const Settings& given, const Inputs& files, Task& task) {
  task.layout = files.layout(kFrames);
  const std::vector<std::int64_t>& shape = task.layout.shape;
  if (shape.size() != 2 && shape.size() != 3) {
    throw bad_input("a sequence has the axes [t][y][x], and this has shape " + format_shape(shape));
  }
  const Extent extent = task.layout.extent();
  const Settings own{{"size", fmt::format("{}x{}", extent.x, extent.y)},
                     {"frame-count", std::to_string(extent.z)}};
  for (const auto& [name, value] : own.values()) {
    if (given.has(name) && given.text(name) != value)
      throw bad_input(fmt::format("its {0} is {1}; leave out --{0}", name, value));
  }
  task.settings = task.settings.with(own);
  if (files.integer_types.contains(kFrames))
    task.layout.integer_type = files.integer_types.at(kFrames);
  if (shape.size() == 3 && extent.x <= 4 && extent.z > extent.x) {
    task.warnings.push_back(fmt::format(
        "{}: its shape {} is taken as [t][y][x]; if the last axis is colour, make it grey first",
        given.text(kFrames), format_shape(shape)));
  }
}

void require_integers(const Task& task, const Inputs& files) {
  const std::string& type = task.layout.integer_type;
  if (type.empty())
    throw bad_input("--arithmetic int needs a file of integers, and this has floats");
  if (type.ends_with('8') || type.ends_with("16")) return;
  std::vector<float> room;
  for (std::int64_t frame = 0; frame < task.frames; ++frame) {
    const float largest = largest_magnitude(files.images(kFrames, frame, 1, room));
    if (largest <= kLargestInteger) continue;
    throw bad_input(fmt::format(
        "frame {} reaches {:.0f}, and past {:.0f} the sums of --arithmetic int overflow; use float",
        frame + 1, largest, kLargestInteger));
  }
}

// One that is far off is most likely in other units, such as 0 to 1 for a file of 16 bits.
void settle_noise(const Settings& given, const Inputs& files, Task& task) {
  std::vector<float> room;
  const double seen =
      estimate_noise(files.images(kFrames, task.frames / 2, 1, room), task.options.size);
  const std::string estimate = fmt::format("{:.3g}", seen);
  if (!given.has("noise")) {
    task.settings.set("noise", format_number(parse_number(estimate)));
    if (seen == 0) {
      task.warnings.push_back(
          given.text(kFrames) +
          ": it shows no noise, so nothing is filtered; --noise gives the deviation");
    }
    return;
  }
  const double noise = given.number("noise");
  if (noise == 0 || seen == 0 || (noise > seen / 10 && noise < seen * 10)) return;
  task.warnings.push_back(
      fmt::format("--noise is {}, but that of {} looks more like {}; it is in the file's own units",
                  given.text("noise"), given.text(kFrames), estimate));
}

}  // namespace

std::vector<Parameter> parameters() {
  return {
      {.name = kFrames,
       .type = Type::file,
       .help = "A sequence [t][y][x], in place of a synthetic one"},
      {.name = "size",
       .type = Type::extent,
       .help = "The synthetic frames",
       .unit = "pixels",
       .fallback = "960",
       .range = {1, kLongestSide},
       .dimensions = 2},
      {.name = "frame-count",
       .type = Type::integer,
       .help = "How many synthetic frames",
       .fallback = "16",
       .range = {1, 1e6},
       .cost_is_linear = true},
      {.name = "noise",
       .help =
           "Its deviation, in the frames' units; 0 filters nothing [estimated, or 5 % of white]",
       .range = {0, kMostNoise}},
      {.name = "arithmetic",
       .type = Type::choice,
       .help = "Of the pyramid; int takes files of integers",
       .fallback = "float",
       .choices = {"int", "float"}},
      seed_parameter()};
}

std::vector<InputSpec> inputs() {
  return {{.name = kFrames,
           .kind = InputSpec::Kind::sequence,
           .synthesized_from = {"size", "frame-count", "noise", "arithmetic", "seed"}}};
}

Task resolve(const Settings& given, const Inputs& files) {
  Task task{.settings = defaults_of(parameters()).with(given), .synthetic = !given.has(kFrames)};
  if (!task.synthetic) within(given.text(kFrames), [&] { take_layout(given, files, task); });
  task.frames = task.settings.integer("frame-count");
  task.options.size = task.settings.extent("size");
  if (task.settings.text("arithmetic") == "int") task.options.arithmetic = Arithmetic::integer;

  if (task.synthetic) {
    task.layout = {.shape = {task.frames, task.options.size.y, task.options.size.x},
                   .is_stack = true};
    if (!given.has("noise"))
      task.settings.set("noise", format_number(0.05 * white_of(task.options)));
  } else {
    if (task.options.is_integer())
      within(given.text(kFrames), [&] { require_integers(task, files); });
    settle_noise(given, files, task);
  }
  task.options.noise = task.settings.number("noise");
  require_valid(task.options);
  if (task.synthetic && task.options.is_integer() && task.options.noise > kLargestInteger / 16) {
    throw bad_input(fmt::format("under --arithmetic int, synthetic --noise is at most {:.0f}",
                                kLargestInteger / 16));
  }
  return task;
}

}  // namespace triptych::motion
