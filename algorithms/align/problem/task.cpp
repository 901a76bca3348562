#include "algorithms/align/problem/task.hpp"

#include <fmt/core.h>

#include "algorithms/align/align.hpp"
#include "algorithms/align/problem/choices.hpp"
#include "algorithms/align/problem/ctf.hpp"
#include "algorithms/align/problem/projections.hpp"
#include "algorithms/align/problem/relion.hpp"
#include "algorithms/align/problem/resize.hpp"
#include "algorithms/align/problem/stacks.hpp"
#include "backends/support/text.hpp"

namespace triptych::align {
namespace {

using Type = Parameter::Type;

// The table stores particle numbers as float32, which is exact up to here.
constexpr std::int64_t kMaxParticles = 1 << 24;
// On a hemisphere this many views lie 7.5° apart, the sampling that RELION starts a refinement
// with.
constexpr int kMapViews = 367;

std::vector<Parameter> search_parameters() {
  return {{.name = "shifts",
           .type = Type::integer,
           .help = "Tries a grid of N by N centres in each particle; for yours, chosen from them",
           .fallback = "7",
           .range = {1, kMaxShifts}},
          {.name = "shift-step",
           .help = "The pixels between neighbouring centres of the grid",
           .fallback = "1",
           .range = {0.01, kMaxSide}},
          {.name = "rings",
           .type = Type::integer,
           .help = "The outer ring's radius in pixels [nearly half the image]",
           .range = {1, kMaxRings}},
          {.name = "ring-samples",
           .type = Type::integer,
           .help = "Samples on each ring, and so the angles that are tried",
           .fallback = "256",
           .range = {kMinSamples, kMaxSamples}},
          {.name = "mirror",
           .type = Type::toggle,
           .help = "Whether a particle may also match a reference's mirror image",
           .fallback = "true"}};
}

std::vector<Parameter> fit_parameters() {
  return {{.name = "contrast",
           .type = Type::choice,
           .help = "Your particles' contrast, relative to the references [chosen from them]",
           .choices = {kSameContrast, kOppositeContrast}},
          {.name = "reference-scale",
           .help = "The pixel size of the references or the map, over that of your particles "
                   "[from the files]",
           .range = {1 / kMaxReferenceScale, kMaxReferenceScale}},
          {.name = "phase-flip",
           .type = Type::toggle,
           .help = "Whether to undo the signs of the CTFs that a STAR file gives your particles "
                   "[chosen from them]"}};
}

std::vector<Parameter> synthetic_parameters() {
  Parameter size = image_size_parameter("64");
  size.help = "The synthetic images";
  size.range = {3, kMaxSide};
  return {size,
          {.name = "particle-count",
           .type = Type::integer,
           .help = "Synthetic particles",
           .fallback = "64",
           .range = {1, kMaxParticles},
           .cost_is_linear = true},
          {.name = "reference-count",
           .type = Type::integer,
           .help = "Views from all over a hemisphere; for your particles and a map, 367",
           .fallback = "83",
           .range = {1, kMaxReferences}},
          {.name = "snr",
           .help = "A synthetic particle's variance over that of its white noise",
           .fallback = "0.1",
           .range = {1e-6, 1e12},
           .words = {"inf"}},
          {.name = "map",
           .type = Type::file,
           .help = "A 3D density to project the references from, and any synthetic particles"}};
}

std::string sides_of(const Layout& layout) {
  return fmt::format("{}x{}", layout.extent().x, layout.extent().y);
}

// Sets a value that was found in a file. Throws `bad_input` if a different one was given.
void take(const std::string& name, const std::string& value, const std::string& path,
          Settings& given) {
  if (given.has(name) && given.text(name) != value) {
    throw bad_input(fmt::format("{}: its {} is {}, and cannot be changed to {}", path, name, value,
                                given.text(name)));
  }
  given.set(name, value);
}

// `given`, with the count of the images in that input's file.
Settings with_count(Settings given, const Inputs& files, const std::string& input,
                    const std::string& name, std::int64_t most) {
  const std::string path = given.text(input);
  const std::int64_t count = within(path, [&] { return count_images(files, input, most); });
  take(name, std::to_string(count), path, given);
  return given;
}

void require_map(const Layout& layout, const std::string& path) {
  const Extent sides = layout.extent();
  if (layout.shape.size() != 3) {
    throw bad_input(fmt::format("{}: a map has the axes [z][y][x], and this has shape {}", path,
                                format_shape(layout.shape)));
  }
  if (layout.is_stack && sides.z != sides.x) {
    throw bad_input(path + ": it is a stack of images, and no map; give it as `references`");
  }
}

Settings with_stacks(Settings given, const Inputs& files) {
  if (given.has("snr")) throw bad_input("`snr` is for synthetic particles");
  if (!given.has(kParticles) || given.has(kReferences) == given.has("map")) {
    throw bad_input("give both `particles` and either `references` or `map`");
  }
  if (given.has("phase-flip") && given.is_on("phase-flip") && !has_ctfs(files)) {
    throw bad_input("`phase-flip` needs a STAR file with the particles' defocus and pixel size");
  }
  given = with_count(given, files, kParticles, "particle-count", kMaxParticles);
  take("size", sides_of(files.layout(kParticles)), given.text(kParticles), given);
  if (given.has(kReferences)) {
    return with_count(given, files, kReferences, "reference-count", kMaxReferences);
  }
  require_map(files.layout("map"), given.text("map"));
  const int hemispheres = given.has("mirror") && !given.is_on("mirror") ? 2 : 1;
  return Settings{{"reference-count", std::to_string(hemispheres * kMapViews)}}.with(given);
}

// The search, with its number of rings still unset.
Search grid_of(const Settings& settings) {
  return {.image = settings.extent("size"),
          .shifts = static_cast<int>(settings.integer("shifts")),
          .shift_step = settings.number("shift-step"),
          .ring_samples = static_cast<int>(settings.integer("ring-samples")),
          .mirror = settings.is_on("mirror")};
}

int rings_in(const Settings& settings, int fallback) {
  if (settings.has("rings")) return static_cast<int>(settings.integer("rings"));
  return std::clamp(fallback, 1, kMaxRings);
}

Search search_within_image(const Settings& settings) {
  Search search = grid_of(settings);
  const int most = search.max_rings();
  search.rings = rings_in(settings, most);
  if (search.rings <= most) return search;
  throw bad_input(fmt::format(
      "with `shifts={}` and `shift-step={}`, images of {} have room for {}; give fewer {}",
      search.shifts, settings.text("shift-step"), settings.text("size"), counted(most, "ring"),
      most == 0 ? "`shifts`" : "`rings` or `shifts`"));
}

// The rings cover the whole particle however wide the grid is, since the middles of particles are
// much alike.
Search search_with_margin(const Settings& settings) {
  Search search = grid_of(settings);
  const std::string& size = settings.text("size");
  if (search.max_rings() == 0) {
    throw bad_input(
        fmt::format("the grid reaches the edge of images of {}; give fewer `shifts`", size));
  }
  search.rings = rings_in(settings, std::max(search.max_rings(), particle_radius(search.image)));
  const int most = Search{.image = search.image, .shifts = 1}.max_rings();
  if (search.rings <= most) return search.with_margin();
  throw bad_input(fmt::format("images of {} have room for {}; give fewer `rings`", size,
                              counted(most, "ring")));
}

Task task_of(Settings settings, const Search& search) {
  settings.set("rings", std::to_string(search.rings));
  return {.settings = settings,
          .size = settings.extent("size"),
          .search = search,
          .particles = settings.integer("particle-count"),
          .references = static_cast<int>(settings.integer("reference-count")),
          .seed = static_cast<std::uint64_t>(settings.integer("seed"))};
}

Task synthetic_task(Settings given, const Inputs& files) {
  for (const std::string& name : names_of(fit_parameters())) {
    if (given.has(name)) throw bad_input(fmt::format("`{}` is for your own `particles`", name));
  }
  if (given.has("map")) {
    require_map(files.layout("map"), given.text("map"));
    if (!given.has("size")) given.set("size", sides_of(files.layout("map")));
  }
  const Settings settings = defaults_of(parameters()).with(given);
  Task task = task_of(settings, search_within_image(settings));
  task.synthetic = true;
  task.snr = settings.text("snr") == "inf" ? INFINITY : settings.number("snr");
  if (settings.has("map")) task.map = files.arrays.at("map");
  if (task.map) task.pixel_size = task.map->layout().pixel_size();
  return task;
}

std::shared_ptr<const Array> given_references(const Settings& settings, const Inputs& files) {
  if (settings.has(kReferences)) return files.arrays.at(kReferences);
  return within(settings.text("map"), [&] {
    return std::make_shared<Array>(projections_of(*files.arrays.at("map"), spiral_views(settings)));
  });
}

Task task_of_files(const Settings& given, const Inputs& files) {
  Settings settings = defaults_of(parameters()).with(given);
  settings.erase("snr");
  const std::shared_ptr<const Array> references = given_references(settings, files);
  const std::vector<std::string> warnings = blank_reference_warnings(*references);
  const Choices choices = choose_settings(given, files, *references);
  settings = settings.with(choices.settings);

  Task task = task_of(settings, search_with_margin(settings));
  task.pixel_size = files.layout(kParticles).pixel_size();
  task.flips_phases = settings.has("phase-flip") && settings.is_on("phase-flip");
  task.warnings = warnings;
  task.findings = choices.findings;
  const float sign = settings.text("contrast") == kOppositeContrast ? -1 : 1;
  task.fitted_references = std::make_shared<Array>(
      resized(*references, settings.number("reference-scale"), task.search.image, sign));
  return task;
}

}  // namespace

Layout Task::stack_of(std::int64_t images) const {
  Layout layout{.shape = {images, size.y, size.x}, .is_stack = true};
  if (pixel_size > 0) layout.spacing.assign(3, pixel_size);
  return layout;
}

std::shared_ptr<const Array> Task::references_in(const Inputs& inputs) const {
  return synthetic ? inputs.arrays.at(kReferences) : fitted_references;
}

ArrayView<const float> Task::corrected(ArrayView<const float> images, std::int64_t first,
                                       const Inputs& inputs, std::vector<float>& scratch) const {
  if (!flips_phases) return images;
  scratch = phase_flipped(on_host(images, scratch), first, inputs);
  return scratch;
}

ArrayView<const float> Task::padded(ArrayView<const float> images,
                                    std::vector<float>& scratch) const {
  if (search.image == size) return images;
  scratch = wrapped_around(images, size, search.image);
  return scratch;
}

std::vector<Parameter> parameters() {
  std::vector<Parameter> all{
      {.name = kParticles,
       .type = Type::file,
       .help = "The images to align, such as .mrcs or .star"},
      {.name = kReferences, .type = Type::file, .help = "The images to match them to"}};
  std::ranges::move(search_parameters(), std::back_inserter(all));
  std::ranges::move(fit_parameters(), std::back_inserter(all));
  std::ranges::move(synthetic_parameters(), std::back_inserter(all));
  all.push_back(seed_parameter());
  return all;
}

std::vector<InputSpec> inputs() {
  return {{.name = "map"},
          {.name = kReferences,
           .synthesized_from = {"size", "reference-count", "map", "seed"},
           .columns = reference_columns()},
          {.name = kParticles,
           .kind = InputSpec::Kind::sequence,
           .synthesized_from = {"size", "reference-count", "map", "seed", "particle-count", "snr",
                                "shifts", "shift-step", "mirror"},
           .columns = particle_columns()}};
}

Task resolve(const Settings& given, const Inputs& files) {
  if (!given.has(kParticles) && !given.has(kReferences)) return synthetic_task(given, files);
  return task_of_files(with_stacks(given, files), files);
}

}  // namespace triptych::align
