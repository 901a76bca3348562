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
  const std::int64_t frames =
      given.has("frame-count") ? std::min(given.integer("frame-count"), extent.z) : extent.z;
  const Settings own{{"size", fmt::format("{}x{}", extent.x, extent.y)},
                     {"frame-count", std::to_string(frames)}};
  require_as_found(given, own);
  task.settings = task.settings.with(own);
  if (files.integer_types.contains(kFrames))
    task.layout.integer_type = files.integer_types.at(kFrames);
  if (shape.size() == 3 && extent.x <= 4 && extent.z > extent.x) {
    task.warnings.push_back(fmt::format(
        "{}: its shape {} is taken as [t][y][x]; if the last axis is colour, make it grey first",
        given.text(kFrames), format_shape(shape)));
  }
  if (shape.size() == 3) task.layout.shape.front() = frames;
}

// Only types of more than 16 bits can be too large.
void look_at_range(const Inputs& files, Task& task) {
  const std::string& type = task.layout.integer_type;
  const bool in_integers = task.options.is_integer();
  if (in_integers && type.empty())
    throw bad_input("--arithmetic int needs a file of integers, and this has floats");
  if (!type.ends_with("32") && !type.ends_with("64")) return;
  std::vector<float> room;
  float largest = 0;
  for (std::int64_t frame = 0; frame < task.frames; ++frame)
    largest = std::max(largest, largest_magnitude(files.images(kFrames, frame, 1, room)));
  if (in_integers && largest > kLargestInteger) {
    throw bad_input(fmt::format(
        "it reaches {:.0f}, and past {:.0f} the sums of --arithmetic int overflow; use float",
        largest, kLargestInteger));
  }
  if (largest < 0x1p24F) return;
  task.warnings.push_back(task.settings.text(kFrames) +
                          ": its integers have more than the 24 bits that float32 keeps");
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
       .help = "How many synthetic frames, or how many of a file's to take in place of all",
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
    within(given.text(kFrames), [&] { look_at_range(files, task); });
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
