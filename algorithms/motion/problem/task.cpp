#include "algorithms/motion/problem/task.hpp"

#include <fmt/core.h>

#include "algorithms/element_check.hpp"
#include "algorithms/motion/motion.hpp"
#include "algorithms/motion/problem/noise.hpp"
#include "algorithms/motion/problem/synthetic.hpp"
#include "backends/support/text.hpp"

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
    throw bad_input(fmt::format(
        "a sequence has the axes [t][y][x], and shape {} seems to have colour last; make it grey",
        format_shape(shape)));
  }
  if (shape.size() == 3) task.layout.shape.front() = frames;
}

// Only types of more than 16 bits can be too large.
void check_value_range(const Inputs& files, Task& task) {
  const std::string& type = task.layout.integer_type;
  const bool in_integers = task.options.is_integer();
  if (in_integers && type.empty())
    throw bad_input("`arithmetic=int` needs a file of integers, and this has floats");
  if (!type.ends_with("32") && !type.ends_with("64")) return;
  std::vector<float> scratch;
  float largest = 0;
  for (std::int64_t frame = 0; frame < task.frames; ++frame)
    largest = std::max(largest, largest_magnitude(files.images(kFrames, frame, 1, scratch)));
  if (in_integers && largest > kLargestInteger) {
    throw bad_input(fmt::format(
        "it reaches {:.0f}, and past {:.0f} the sums of `arithmetic=int` overflow; use float",
        largest, kLargestInteger));
  }
  if (largest < 0x1p24F) return;
  task.warnings.push_back(task.settings.text(kFrames) +
                          ": its integers have more than the 24 bits that float32 keeps");
}

std::optional<double> noise_of(const Inputs& files, const Task& task) {
  const auto read = [&](std::int64_t index, std::vector<float>& scratch) {
    return files.images(kFrames, index, 1, scratch);
  };
  return estimate_noise(read, task.frames, task.options.size);
}

void take_noise(const Inputs& files, Task& task) {
  const std::string name = task.settings.text(kFrames);
  const std::optional<double> seen = noise_of(files, task);
  if (!seen) {
    throw bad_input(name +
                    ": with no second frame that differs, its noise cannot be told from its "
                    "detail; give the deviation as `noise`");
  }
  const std::string estimate = format_number(parse_number(fmt::format("{:.3g}", *seen)));
  task.settings.set("noise", estimate);
  if (*seen > 0) {
    task.findings.push_back(fmt::format("The frames' noise has a deviation of {}.", estimate));
  } else {
    task.warnings.push_back(
        name + ": it shows no noise, so nothing is filtered; `noise` gives the deviation");
  }
}

// A given `noise` that is far off the estimate is most likely in other units, such as 0 to 1 for a
// file of 16 bits.
void compare_noise(const Settings& given, const Inputs& files, Task& task) {
  const double noise = given.number("noise");
  if (noise == 0) return;
  const double seen = noise_of(files, task).value_or(0);
  if (seen == 0 || (noise > seen / 10 && noise < seen * 10)) return;
  task.warnings.push_back(fmt::format(
      "`noise` is {}, but that of {} looks more like {:.3g}; it is in the file's own units",
      given.text("noise"), given.text(kFrames), seen));
}

}  // namespace

std::vector<Parameter> parameters() {
  return {{.name = kFrames,
           .type = Type::file,
           .help = "A sequence [t][y][x], in place of a synthetic one"},
          {.name = "size",
           .type = Type::extent,
           .help = "The synthetic frames",
           .unit = "pixels",
           .fallback = "960",
           .range = {1, kMaxSide},
           .dimensions = 2},
          {.name = "frame-count",
           .type = Type::integer,
           .help = "How many synthetic frames, or how many of a file's to take in place of all",
           .fallback = "16",
           .range = {1, 1e6},
           .cost_is_linear = true},
          {.name = "noise",
           .help = "Standard deviation, in the frames' units; 0 filters nothing "
                   "[estimated, or 5 % of white]",
           .range = {0, kMaxNoise}},
          {.name = "arithmetic",
           .type = Type::choice,
           .help = "The pyramid's arithmetic; int takes files of integers",
           .fallback = "float",
           .choices = {"int", "float"}},
          seed_parameter()};
}

std::vector<InputSpec> inputs() {
  return {{.name = kFrames,
           .kind = InputSpec::Kind::sequence,
           .synthesized_from = {"size", "frame-count", "noise", "arithmetic", "seed"}}};
}

bool Task::skips_frame(std::int64_t index, ArrayView<const float> frame) const {
  return index > 0 && !synthetic && options.noise != 0 && is_constant(frame);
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
    within(given.text(kFrames), [&] { check_value_range(files, task); });
    if (given.has("noise")) {
      compare_noise(given, files, task);
    } else {
      take_noise(files, task);
    }
  }
  task.options.noise = task.settings.number("noise");
  require_valid(task.options);
  if (task.synthetic && task.options.is_integer() && task.options.noise > kLargestInteger / 16) {
    throw bad_input(fmt::format("under `arithmetic=int`, synthetic `noise` is at most {:.0f}",
                                kLargestInteger / 16));
  }
  return task;
}

}  // namespace triptych::motion
