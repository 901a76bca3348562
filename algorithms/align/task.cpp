#include "algorithms/align/task.hpp"

#include <fmt/core.h>

#include "algorithms/align/align.hpp"
#include "algorithms/align/doubts.hpp"
#include "algorithms/text.hpp"

namespace triptych::align {
namespace {

using Type = Parameter::Type;

// A table of float32 counts so far.
constexpr std::int64_t kMostParticles = 1 << 24;

std::vector<Parameter> search_parameters() {
  return {{.name = "shifts",
           .type = Type::integer,
           .help = "Tries a grid of N by N centres around the middle of each particle",
           .fallback = "7",
           .range = {1, kMostShifts}},
          {.name = "shift-step",
           .help = "The pixels from one of those centres to the next",
           .fallback = "1",
           .range = {0.01, kLongestSide}},
          {.name = "rings",
           .type = Type::integer,
           .help = "The outer ring's radius in pixels [the most that stay inside the image]",
           .range = {1, kMostRings}},
          {.name = "ring-samples",
           .type = Type::integer,
           .help = "On each ring, and so the angles that are tried",
           .fallback = "256",
           .range = {kFewestSamples, kMostSamples}},
          {.name = "mirror",
           .type = Type::toggle,
           .help = "Whether a particle may also match a reference's mirror image",
           .fallback = "true"}};
}

std::vector<Parameter> synthetic_parameters() {
  Parameter size = image_size_parameter("64");
  size.help = "The synthetic images";
  size.range = {3, kLongestSide};
  return {size,
          {.name = "particle-count",
           .type = Type::integer,
           .help = "Synthetic particles",
           .fallback = "64",
           .range = {1, kMostParticles},
           .cost_is_linear = true},
          {.name = "reference-count",
           .type = Type::integer,
           .help = "Synthetic references, seen from all over a hemisphere",
           .fallback = "83",
           .range = {1, kMostReferences}},
          {.name = "snr",
           .help = "A synthetic particle's variance over that of its white noise",
           .fallback = "0.1",
           .range = {1e-6, 1e12},
           .words = {"inf"}},
          {.name = "map",
           .type = Type::file,
           .help = "A 3D density to make the synthetic images from, in place of a cloud of blobs"}};
}

std::string sides_of(const Layout& layout) {
  return fmt::format("{}x{}", layout.extent().x, layout.extent().y);
}

// Sets what a file says, unless that gainsays what was given.
void take(const std::string& name, const std::string& value, const std::string& path,
          Settings& given) {
  if (given.has(name) && given.text(name) != value) {
    throw bad_input(fmt::format("{}: its {} is {}, and cannot be changed to {}", path, name, value,
                                given.text(name)));
  }
  given.set(name, value);
}

// Of the axes before y and x, all but one may have length 1.
int count_images(const Layout& layout, const std::string& path, std::int64_t most) {
  const Extent image{layout.extent().x, layout.extent().y};
  const std::int64_t count = layout.count() / image.count();
  const bool one_axis =
      layout.shape.size() > 1 && (count == layout.extent().z || count == layout.shape.front());
  if (!one_axis) {
    throw bad_input(fmt::format("{}: a stack has the axes [image][y][x], and this has shape {}",
                                path, format_shape(layout.shape)));
  }
  if (count > most || !image.fits_in({kLongestSide, kLongestSide})) {
    throw bad_input(fmt::format("{}: it has shape {}, and the most is ({}, {}, {})", path,
                                format_shape(layout.shape), most, kLongestSide, kLongestSide));
  }
  return static_cast<int>(count);
}

Settings with_stacks(Settings given, const Inputs& files) {
  if (given.has("map") || given.has("snr")) {
    throw bad_input(
        "--map and --snr are for synthetic particles; yours need --references, as 2D images");
  }
  if (!given.has(kParticles) || !given.has(kReferences)) {
    throw bad_input("give both --particles and --references, or neither for a synthetic problem");
  }
  const std::string particles = given.text(kParticles);
  const std::string references = given.text(kReferences);
  const int particle_count = count_images(files.layout(kParticles), particles, kMostParticles);
  const int reference_count = count_images(files.layout(kReferences), references, kMostReferences);
  const std::string size = sides_of(files.layout(kParticles));
  if (size != sides_of(files.layout(kReferences))) {
    throw bad_input(fmt::format("{} has images of {}, and {} of {}; they must be of one size",
                                particles, size, references, sides_of(files.layout(kReferences))));
  }
  take("size", size, particles, given);
  take("particle-count", std::to_string(particle_count), particles, given);
  take("reference-count", std::to_string(reference_count), references, given);
  return given;
}

Settings with_map(Settings given, const Inputs& files) {
  if (!given.has("map")) return given;
  const Layout& layout = files.layout("map");
  if (layout.shape.size() != 3) {
    throw bad_input(fmt::format("{}: a map has the axes [z][y][x], and this has shape {}",
                                given.text("map"), format_shape(layout.shape)));
  }
  if (!given.has("size")) given.set("size", sides_of(layout));
  return given;
}

Search search_of(const Settings& settings) {
  Search search{.image = settings.extent("size"),
                .shifts = static_cast<int>(settings.integer("shifts")),
                .shift_step = settings.number("shift-step"),
                .ring_samples = static_cast<int>(settings.integer("ring-samples")),
                .mirror = settings.is_on("mirror")};
  const int most = search.most_rings();
  search.rings = settings.has("rings") ? static_cast<int>(settings.integer("rings"))
                                       : std::clamp(most, 1, kMostRings);
  if (search.rings <= most) return search;
  throw bad_input(fmt::format(
      "with --shifts {} and --shift-step {}, images of {} have room for {}; give fewer {}",
      search.shifts, settings.text("shift-step"), settings.text("size"), counted(most, "ring"),
      most == 0 ? "--shifts" : "--rings or --shifts"));
}

}  // namespace

Layout Task::stack_of(std::int64_t images) const {
  Layout layout{.shape = {images, search.image.y, search.image.x}, .is_stack = true};
  if (pixel_size > 0) layout.spacing.assign(3, pixel_size);
  return layout;
}

std::vector<Parameter> parameters() {
  std::vector<Parameter> all{
      {.name = kParticles, .type = Type::file, .help = "A stack of images to align, such as .mrcs"},
      {.name = kReferences, .type = Type::file, .help = "A stack of images to match them to"}};
  std::ranges::move(search_parameters(), std::back_inserter(all));
  std::ranges::move(synthetic_parameters(), std::back_inserter(all));
  all.push_back(seed_parameter());
  return all;
}

std::vector<InputSpec> inputs() {
  return {{.name = "map"},
          {.name = kReferences, .synthesized_from = {"size", "reference-count", "map", "seed"}},
          {.name = kParticles,
           .kind = InputSpec::Kind::sequence,
           .synthesized_from = {"size", "reference-count", "map", "seed", "particle-count", "snr",
                                "shifts", "shift-step", "mirror"}}};
}

Task resolve(const Settings& given, const Inputs& files) {
  const bool synthetic = !given.has(kParticles) && !given.has(kReferences);
  const Settings settings =
      defaults_of(parameters())
          .with(synthetic ? with_map(given, files) : with_stacks(given, files));
  Task task{.settings = settings,
            .search = search_of(settings),
            .particles = settings.integer("particle-count"),
            .references = static_cast<int>(settings.integer("reference-count")),
            .seed = static_cast<std::uint64_t>(settings.integer("seed")),
            .synthetic = synthetic};
  task.settings.set("rings", std::to_string(task.search.rings));
  if (synthetic) {
    task.snr = settings.text("snr") == "inf" ? INFINITY : settings.number("snr");
    if (settings.has("map")) task.map = files.arrays.at("map");
    if (task.map) task.pixel_size = task.map->layout().pixel_size();
  } else {
    task.settings.erase("snr");
    task.pixel_size = files.layout(kParticles).pixel_size();
  }
  task.warnings = doubts_about(task, given, files);
  return task;
}

}  // namespace triptych::align
