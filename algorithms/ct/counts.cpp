#include "algorithms/ct/counts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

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

// A pixel that is no brighter in the flat field than in the dark. It takes the mean of the nearest
// live ones on either side, of which a row's end has only one.
struct DeadPixel {
  std::int64_t pixel;
  std::vector<std::int64_t> neighbours;
};

std::vector<DeadPixel> find_dead(std::span<const double> beam, std::int64_t columns) {
  std::vector<DeadPixel> dead;
  for (std::int64_t pixel = 0; pixel < std::ssize(beam); ++pixel) {
    if (beam[pixel] > 0) continue;
    dead.push_back({pixel});
    const std::int64_t row = pixel - pixel % columns;
    for (const int step : {-1, 1}) {
      std::int64_t other = pixel;
      while (other >= row && other < row + columns && beam[other] <= 0) other += step;
      if (other >= row && other < row + columns) dead.back().neighbours.push_back(other);
    }
  }
  return dead;
}

// A row that is all dead lets everything through.
void to_transmissions(std::span<float> view, std::span<const double> beam,
                      std::span<const double> dark, const std::vector<DeadPixel>& dead) {
  constexpr double kMost = std::numeric_limits<float>::max() / 2;
  for (std::size_t pixel = 0; pixel < view.size(); ++pixel) {
    const double share = beam[pixel] > 0 ? (view[pixel] - dark[pixel]) / beam[pixel] : 1;
    view[pixel] = static_cast<float>(std::clamp(share, 0.0, kMost));
  }
  for (const auto& [pixel, neighbours] : dead) {
    if (!neighbours.empty()) view[pixel] = (view[neighbours.front()] + view[neighbours.back()]) / 2;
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
  const std::vector<double> dark = mean_field("dark", detector, given, files);
  std::vector<double> beam = mean_field("flat", detector, given, files);
  std::ranges::transform(beam, dark, beam.begin(), std::minus{});
  if (2 * std::ranges::count_if(beam, [](double counts) { return counts <= 0; }) >
      std::ssize(beam)) {
    throw bad_input(given.text("flat") + ": most of --flat is no brighter than the dark level");
  }
  const std::vector<DeadPixel> dead = find_dead(beam, detector.x);
#pragma omp parallel for
  for (std::int64_t view = 0; view < scan.layout().item_count(); ++view) {
    to_transmissions(scan.values().subspan(view * beam.size(), beam.size()), beam, dark, dead);
  }
  const std::int64_t clamped = to_line_integrals(scan.values());
  if (clamped == scan.layout().count()) {
    throw bad_input(given.text("scan") + ": none of its counts is above the dark level");
  }

  std::vector<std::string> warnings;
  if (clamped > 0)
    warnings.push_back(counted(clamped, "count") + " at or below the dark level, clamped");
  if (!dead.empty()) {
    warnings.push_back(counted(dead.size(), "dead pixel") +
                       " in the flat field, filled in from either side");
  }
  const std::span<const float> first_view = scan.values().first(beam.size());
  if (std::accumulate(first_view.begin(), first_view.end(), 0.0) <
      -0.5 * static_cast<double>(beam.size())) {
    warnings.emplace_back("it is much brighter than --flat; is that the right file?");
  }
  return warnings;
}

}  // namespace triptych::ct
