#include "algorithms/align/problem/synthetic.hpp"

#include <numeric>

#include "algorithms/align/problem/specimen.hpp"
#include "algorithms/random.hpp"

namespace triptych::align {
namespace {

// Each use has its own stream of random numbers.
enum class Use : std::uint8_t { specimen, reference, mirror, shift, turn, noise };

std::uint64_t seed_for(Use use, const Task& task) {
  return random_bits(task.seed, static_cast<std::uint64_t>(use));
}

std::unique_ptr<Specimen> specimen_of(const Task& task) {
  return task.map ? make_map(task.map)
                  : make_blobs(task.search.image, seed_for(Use::specimen, task));
}

double variance_of(std::span<const float> image) {
  const auto count = static_cast<double>(image.size());
  const double mean = std::accumulate(image.begin(), image.end(), 0.0) / count;
  double squares = 0;
  for (const double value : image) squares += (value - mean) * (value - mean);
  return squares / count;
}

// By Box and Muller's method.
void add_noise(std::span<float> image, double snr, std::uint64_t seed) {
  const double deviation = std::sqrt(variance_of(image) / snr);
  for (std::size_t i = 0; i < image.size() && deviation > 0; ++i) {
    image[i] += static_cast<float>(deviation * random_normal(seed, i));
  }
}

template <class Draw>
Array make_stack(const Task& task, std::int64_t images, const Draw& draw) {
  Array stack(task.stack_of(images));
  const std::int64_t pixels = task.search.image.count();
#pragma omp parallel for
  for (std::int64_t image = 0; image < images; ++image) {
    draw(image, stack.values().subspan(image * pixels, pixels));
  }
  return stack;
}

}  // namespace

Match true_match(const Task& task, std::int64_t particle) {
  const auto choose = [&](Use use, std::int64_t count) {
    return random_index(seed_for(use, task), particle, count);
  };
  const Search& search = task.search;
  const bool mirror = search.mirror && choose(Use::mirror, 2) == 1;
  const Point centre = search.centre(static_cast<int>(choose(Use::shift, search.shift_count())));
  const double turn = 360 * random_fraction(seed_for(Use::turn, task), particle);
  return {choose(Use::reference, task.references), Pose::of_rings(mirror, centre, turn)};
}

Array synthetic_references(const Task& task) {
  const std::unique_ptr<Specimen> specimen = specimen_of(task);
  const std::vector<View> views = spiral_views(task.settings);
  return make_stack(task, task.references, [&](std::int64_t reference, std::span<float> image) {
    specimen->project(views[reference], {}, task.search.image, image);
  });
}

Array synthetic_particles(const Task& task) {
  const std::unique_ptr<Specimen> specimen = specimen_of(task);
  const std::vector<View> views = spiral_views(task.settings);
  return make_stack(task, task.particles, [&](std::int64_t particle, std::span<float> image) {
    const Match truth = true_match(task, particle);
    specimen->project(views[truth.reference], truth.pose, task.search.image, image);
    add_noise(image, task.snr, random_bits(seed_for(Use::noise, task), particle));
  });
}

}  // namespace triptych::align
