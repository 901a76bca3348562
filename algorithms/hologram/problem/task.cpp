#include "algorithms/hologram/problem/task.hpp"

#include <fmt/core.h>

#include <numbers>

#include "algorithms/hologram/problem/traps.hpp"

namespace triptych::hologram {
namespace {

using Type = Parameter::Type;
using Warnings = std::vector<std::string>;

constexpr Parameter::Range kLength{1e-6, 1e9};

Warnings scale_beam(Array& beam, const Settings& given, const Inputs& /*files*/) {
  const auto [least, most] = std::ranges::minmax(beam.values());
  if (least < 0 || most == 0) {
    throw bad_input(
        fmt::format("{}: a beam's amplitudes are 0 or more, and not all 0; these run "
                    "from {} to {}",
                    given.text("beam"), least, most));
  }
  for (float& amplitude : beam.values()) amplitude /= most;
  return {};
}

// An unwrapped phase would cost float32 its precision.
Warnings wrap_radians(Array& correction, const Settings& /*given*/, const Inputs& /*files*/) {
  const auto is_whole = [](float value) { return value == std::round(value); };
  const std::span<float> values = correction.values();
  const bool like_grey = std::ranges::max(values) > kTurn && std::ranges::all_of(values, is_whole);
  for (float& value : values) value = static_cast<float>(std::fmod(value, 2 * std::numbers::pi));
  if (!like_grey) return {};
  return {"its values are read as radians; grey levels must be stored as uint8 or uint16"};
}

void refuse_together(const Settings& given, const std::string& one, const std::string& other) {
  if (!given.has(one) || !given.has(other)) return;
  throw bad_input(fmt::format("`{}` and `{}` exclude each other", one, other));
}

// The given settings, plus the defaults that apply.
Settings applicable(const Settings& given) {
  for (const char* pattern : {"lattice", "spacing", "count", "frame-count"}) {
    refuse_together(given, "traps", pattern);
  }
  refuse_together(given, "count", "lattice");
  refuse_together(given, "count", "spacing");
  refuse_together(given, "beam", "waist");

  Settings settings = defaults_of(parameters()).with(given);
  if (given.has("traps")) settings.erase("frame-count");
  if (given.has("traps") || given.has("count")) {
    settings.erase("lattice");
    settings.erase("spacing");
  }
  if (settings.text("method") == "sr") {
    for (const char* name : {"iterations", "fix-phase-after", "start"}) settings.erase(name);
  }
  return settings;
}

// A Gaussian whose intensity falls to 1 / e² at the waist.
std::shared_ptr<const Array> gaussian_beam(const Optics& optics, double waist) {
  const Raster raster{static_cast<int>(optics.slm.x), static_cast<int>(optics.slm.y)};
  if (waist < optics.pitch) throw bad_input("`waist` is in µm, and this is less than one pixel");
  Array beam({.shape = {raster.rows, raster.columns}});
  for (int pixel = 0; pixel < raster.count(); ++pixel) {
    const double radius =
        std::hypot(raster.u(pixel % raster.columns), raster.v(pixel / raster.columns));
    beam.values()[pixel] =
        static_cast<float>(std::exp(-std::pow(radius * optics.pitch / waist, 2)));
  }
  return std::make_shared<Array>(std::move(beam));
}

Optics optics_of(const Settings& settings, const Inputs& files) {
  Optics optics{.slm = settings.extent("slm"),
                .pitch = settings.number("pitch"),
                .wavelength = settings.number("wavelength"),
                .focal_length = settings.number("focal-length")};
  if (settings.has("beam")) optics.beam = files.arrays.at("beam");
  if (settings.has("waist")) optics.beam = gaussian_beam(optics, settings.number("waist"));
  if (settings.has("correction")) optics.correction = files.arrays.at("correction");
  return optics;
}

Warnings warnings_about_units(const Optics& optics) {
  Warnings warnings;
  if (optics.wavelength < 0.1 || optics.wavelength > 20) {
    warnings.emplace_back("`wavelength` is in µm, where green light has 0.532");
  }
  if (optics.focal_length < 1000)
    warnings.emplace_back("`focal-length` is in µm, and this is under 1 mm");
  return warnings;
}

void require_few_enough(std::int64_t traps) {
  if (traps <= kMaxTraps) return;
  throw bad_input(
      fmt::format("a hologram has at most {} traps, and this has {}", kMaxTraps, traps));
}

std::vector<Traps> frames_of(const Task& task, const Inputs& files) {
  const Settings& settings = task.settings;
  if (settings.has("traps")) return frames_in_file(task, files);
  if (settings.has("lattice")) require_few_enough(settings.extent("lattice").count());
  const Traps pattern = settings.has("count")
                            ? scattered(task.optics, settings.integer("count"), task.seed)
                            : lattice(settings.extent("lattice"), settings.number("spacing"));
  std::vector<Traps> frames;
  for (int frame = 0; frame < settings.integer("frame-count"); ++frame) {
    frames.push_back(turned(pattern, frame));
  }
  return frames;
}

}  // namespace

std::int64_t max_traps_of(const std::vector<Traps>& frames) {
  return std::ssize(*std::ranges::max_element(frames, {}, &Traps::size));
}

std::vector<Traps> frames_in_file(const Task& task, const Inputs& files) {
  std::vector<Traps> frames =
      within(task.settings.text("traps"), [&] { return frames_in(*files.tables.at("traps")); });
  require_few_enough(max_traps_of(frames));
  within(task.settings.text("traps"), [&] {
    for (const Traps& traps : frames) require_near(task.optics, traps);
  });
  return frames;
}

Warnings warnings_about_frames(const Task& task) {
  for (std::size_t frame = 0; frame < task.frames.size(); ++frame) {
    Warnings warnings = warnings_about(task.optics, task.lit_share, task.frames[frame]);
    for (std::string& warning : warnings) {
      if (task.frames.size() > 1) warning = fmt::format("in hologram {}, {}", frame, warning);
    }
    if (!warnings.empty()) return warnings;
  }
  return {};
}

Drives Task::start_of(std::size_t frame, std::span<const Phasor> last) const {
  if (frame == 0 || !warm) return random_drives(frames[frame], seed);
  return carry_over(frames[frame - 1], last, frames[frame], seed);
}

std::vector<Parameter> parameters() {
  // clang-format off
  return {
      {.name = "traps", .type = Type::file,
       .help = "A table with the columns x and y, and optionally z, power and frame"},
      {.name = "lattice", .type = Type::extent, .help = "Without a table: traps on a lattice",
       .fallback = "10", .range = {1, kMaxTraps}, .dimensions = 2},
      {.name = "spacing", .help = "The distance between the lattice's traps",
       .unit = "µm", .fallback = "3", .range = kLength},
      {.name = "count", .type = Type::integer, .help = "Or this many traps at random places",
       .range = {1, kMaxTraps}},
      {.name = "frame-count", .type = Type::integer,
       .help = "Holograms of the pattern, each rotated by one more degree",
       .fallback = "1", .range = {1, 10000}},
      {.name = "slm", .type = Type::extent, .help = "The modulator, if no image gives its size",
       .unit = "pixels", .fallback = "768", .range = {1, 16384}, .dimensions = 2},
      {.name = "pitch", .help = "The modulator's pixel pitch", .unit = "µm",
       .fallback = "19", .range = kLength},
      {.name = "wavelength", .help = "The laser's wavelength", .unit = "µm", .fallback = "0.532",
       .range = kLength},
      {.name = "focal-length", .help = "The focal length between modulator and traps",
       .unit = "µm", .fallback = "5200", .range = kLength},
      {.name = "method", .type = Type::choice,
       .help = "Random superposition, or weighted Gerchberg-Saxton from there",
       .fallback = "gsw", .choices = {"sr", "gsw"}},
      {.name = "iterations", .type = Type::integer, .help = "GSW iterations for each hologram",
       .fallback = "30", .range = {1, 1e6}, .cost_is_linear = true},
      {.name = "fix-phase-after", .type = Type::integer,
       .help = "Keeps the traps' phases as this iteration leaves them", .range = {1, 1e6}},
      {.name = "start", .type = Type::choice,
       .help = "Whether GSW goes on from the last frame's weights and phases",
       .fallback = "warm", .choices = {"warm", "cold"}},
      {.name = "beam", .type = Type::file, .help = "An image of the beam's amplitude"},
      {.name = "waist", .help = "Or a Gaussian beam's radius at 1/e² of its intensity, in µm",
       .range = kLength},
      {.name = "correction", .type = Type::file,
       .help = "An image of phases to add: radians, or 8 or 16 bits over 2π"},
      {.name = "lut", .type = Type::file,
       .help = "For an image file or a monitor: a table of phase and grey"},
      seed_parameter()};
  // clang-format on
}

InputSpec traps_input() {
  return {.name = "traps", .kind = InputSpec::Kind::table, .columns = trap_columns()};
}

std::vector<InputSpec> inputs() {
  return {traps_input(),
          {.name = "lut", .kind = InputSpec::Kind::table, .columns = LookUpTable::columns()},
          {.name = "beam", .calibrate = scale_beam},
          {.name = "correction", .full_scale = 2 * std::numbers::pi, .calibrate = wrap_radians}};
}

Task resolve(const Settings& given, const Inputs& files) {
  const Settings sized = sized_by({"beam", "correction"}, "slm", given, files);
  if (sized.has("slm") && sized.has("traps") && !sized.has("pitch")) {
    throw bad_input(
        "give `pitch`, the modulator's pixel in µm, which decides where the traps land");
  }
  Task task{.settings = applicable(sized)};
  const Settings& settings = task.settings;
  task.optics = optics_of(settings, files);
  task.lit_share = lit_share(task.optics);
  task.seed = settings.integer("seed");
  task.frames = frames_of(task, files);

  if (settings.has("iterations")) task.recipe.iterations = settings.integer("iterations");
  if (settings.has("fix-phase-after"))
    task.recipe.fix_phase_after = settings.integer("fix-phase-after");
  task.warm = settings.has("start") && settings.text("start") == "warm";
  if (settings.has("lut")) {
    task.lut = within(settings.text("lut"), [&] { return LookUpTable(*files.tables.at("lut")); });
  }
  task.warnings = warnings_about_units(task.optics);
  std::ranges::move(warnings_about_frames(task), std::back_inserter(task.warnings));
  if (settings.has("traps") && files.tables.at("traps")->names.empty()) {
    task.warnings.push_back(
        settings.text("traps") +
        ": no header names its columns, so they are read as x, y, z and power, in µm");
  }
  return task;
}

}  // namespace triptych::hologram
