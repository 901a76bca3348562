#include "algorithms/ct/counts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "algorithms/text.hpp"
#include "backends/error.hpp"

namespace triptych::ct {
namespace {

// Zeros for a field that is not given.
std::vector<double> mean_field(const std::string& name, const Extent& detector,
                               const Settings& given, const Inputs& files) {
  std::vector<double> mean(detector.count());
  if (!files.arrays.contains(name)) return mean;
  const Layout& layout = files.arrays.at(name)->layout();
  if (layout.extent().x != detector.x || (detector.y > 1 && layout.extent().y != detector.y)) {
    throw bad_input(fmt::format("{}: --{} has shape {}, but the scan's images have shape {}",
                                given.text(name), name, format_shape(layout.shape),
                                format_shape({detector.y, detector.x})));
  }
  const std::span<const float> values = files.values(name);
  const std::int64_t images = layout.count() / detector.count();
  for (std::size_t i = 0; i < values.size(); ++i) {
    mean[i % mean.size()] += values[i] / static_cast<double>(images);
  }
  return mean;
}

// A pixel that is no brighter in the flat field than in the dark is dead, and lets all through.
void to_transmissions(std::span<float> scan, std::span<const double> flat,
                      std::span<const double> dark) {
  constexpr double kMost = std::numeric_limits<float>::max();
#pragma omp parallel for
  for (std::size_t first = 0; first < scan.size(); first += flat.size()) {
    for (std::size_t pixel = 0; pixel < flat.size(); ++pixel) {
      const double beam = flat[pixel] - dark[pixel];
      const double share = beam > 0 ? (scan[first + pixel] - dark[pixel]) / beam : 1;
      scan[first + pixel] = static_cast<float>(std::clamp(share, 0.0, kMost));
    }
  }
}

// Where nothing came through, the least that did anywhere stands in. Returns how often.
std::int64_t to_line_integrals(std::span<float> scan) {
  float least = 1;
  std::int64_t clamped = 0;
#pragma omp parallel for reduction(min : least) reduction(+ : clamped)
  for (const float share : scan) {
    least = share > 0 ? std::min(least, share) : least;
    clamped += share > 0 ? 0 : 1;
  }
#pragma omp parallel for
  for (float& value : scan) value = -std::log(std::max(value, least));
  return clamped;
}

// Beside the object, line integrals are at their least and counts at their greatest.
bool looks_like_counts(std::span<const float> scan, const Extent& detector) {
  double sides = 0;
  double middle = 0;
  for (std::size_t row = 0; row < scan.size(); row += detector.x) {
    sides += (scan[row] + scan[row + detector.x - 1]) / 2;
    middle += scan[row + detector.x / 2];
  }
  return middle > 0 && sides > 1.05 * middle;
}

}  // namespace

Extent detector_of(const Layout& scan, const std::string& path) {
  if (scan.shape.size() == 2) return {scan.shape[1], 1};
  if (scan.shape.size() == 3) return {scan.shape[2], scan.shape[1]};
  throw bad_input(fmt::format("{}: a scan has the axes [view][v][u] or [view][u], not shape {}",
                              path, format_shape(scan.shape)));
}

std::vector<std::string> calibrate_scan(Array& scan, const Settings& given, const Inputs& files) {
  const Extent detector = detector_of(scan.layout(), given.text("scan"));
  if (!given.has("flat")) {
    if (given.has("dark")) throw bad_input("--dark needs --flat, the counts with no object");
    if (!looks_like_counts(scan.values(), detector)) return {};
    return {"it is brighter at its sides than in its middle, as raw counts are; those need --flat"};
  }
  const std::vector<double> flat = mean_field("flat", detector, given, files);
  const std::vector<double> dark = mean_field("dark", detector, given, files);
  std::size_t dead = 0;
  for (std::size_t pixel = 0; pixel < flat.size(); ++pixel)
    dead += flat[pixel] > dark[pixel] ? 0 : 1;
  if (2 * dead > flat.size()) {
    throw bad_input(given.text("flat") + ": most of --flat is no brighter than the dark level");
  }
  to_transmissions(scan.values(), flat, dark);
  const std::int64_t clamped = to_line_integrals(scan.values());
  if (clamped == scan.layout().count()) {
    throw bad_input(given.text("scan") + ": none of its counts is above the dark level");
  }

  std::vector<std::string> warnings;
  if (clamped > 0) {
    warnings.push_back(counted(clamped, "count") + " at or below the dark level, clamped");
  }
  if (dead > 0) {
    warnings.push_back(counted(dead, "dead pixel") + " in the flat field, taken as empty");
  }
  return warnings;
}

}  // namespace triptych::ct
