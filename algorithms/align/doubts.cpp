#include "algorithms/align/doubts.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "algorithms/text.hpp"

namespace triptych::align {
namespace {

// Each is empty where there is no doubt.

// The middles of particles are much alike, and so match with high scores and wrong references.
std::string few_rings(const Search& search) {
  if (4 * search.rings >= std::min(search.image.x, search.image.y)) return "";
  return fmt::format(
      "these shifts leave room for only {}, so that just the middle of each "
      "particle is compared",
      counted(search.rings, "ring"));
}

std::string a_map(const Layout& layout, const std::string& path) {
  const Extent sides = layout.extent();
  if (layout.is_stack || sides.z != sides.x || sides.z != sides.y) return "";
  return path + ": it looks like a 3D map; its slices are taken, and it is not projected";
}

// Programs write 1 where they do not know.
std::string unlike_pixels(double particles, double references) {
  const auto is_known = [](double size) { return size > 0 && size != 1; };
  if (!is_known(particles) || !is_known(references) || std::abs(references / particles - 1) <= 0.01)
    return "";
  return fmt::format(
      "the particles' pixels measure {:.4g}, and the references' {:.4g}; nothing is "
      "rescaled",
      particles, references);
}

std::string a_blank(std::span<const float> references, std::int64_t pixels) {
  for (std::int64_t first = 0; first < std::ssize(references); first += pixels) {
    const auto image = references.subspan(first, pixels);
    if (std::ranges::adjacent_find(image, std::not_equal_to()) != image.end()) continue;
    return fmt::format("reference {} is blank, and any such scores 0", first / pixels);
  }
  return "";
}

}  // namespace

std::vector<std::string> doubts_about(const Task& task, const Settings& given,
                                      const Inputs& files) {
  std::vector<std::string> doubts;
  if (!task.synthetic) {
    doubts = {a_map(files.layout(kParticles), given.text(kParticles)),
              a_map(files.layout(kReferences), given.text(kReferences)),
              unlike_pixels(task.pixel_size, files.layout(kReferences).pixel_size()),
              a_blank(files.values(kReferences), task.search.image.count())};
  }
  if (!given.has("rings")) doubts.push_back(few_rings(task.search));
  std::erase(doubts, "");
  return doubts;
}

}  // namespace triptych::align
