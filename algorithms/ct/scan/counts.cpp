#include "algorithms/ct/scan/counts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "algorithms/ct/geometry.hpp"
#include "backends/error.hpp"
#include "backends/support/text.hpp"

namespace triptych::ct {
namespace {

// Zeros for a field that is not given.
std::vector<double> mean_field(const std::string& name, const Extent& detector,
                               const Settings& given, const Inputs& files) {
  std::vector<double> mean(detector.count());
  if (!files.arrays.contains(name)) return mean;
  const Layout& layout = files.arrays.at(name)->layout();
  if (layout.extent().x != detector.x || (detector.y > 1 && layout.extent().y != detector.y)) {
    throw bad_input(fmt::format("{}: `{}` has shape {}, but the scan's images have shape {}",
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

// A row with no live pixel gets a transmission of 1.
void to_transmissions(std::span<float> view, std::span<const double> beam,
                      std::span<const double> dark, const std::vector<DeadPixel>& dead) {
  constexpr double kMaxTransmission = std::numeric_limits<float>::max() / 2;
  for (std::size_t pixel = 0; pixel < view.size(); ++pixel) {
    const double share = beam[pixel] > 0 ? (view[pixel] - dark[pixel]) / beam[pixel] : 1;
    view[pixel] = static_cast<float>(std::clamp(share, 0.0, kMaxTransmission));
  }
  for (const auto& [pixel, neighbours] : dead) {
    if (!neighbours.empty()) view[pixel] = (view[neighbours.front()] + view[neighbours.back()]) / 2;
  }
}

// Interpolates isolated zero counts, from failed or photon-starved pixels. Returns their number.
std::int64_t fill_lone_blanks(std::span<float> scan, std::int64_t columns) {
  std::int64_t filled = 0;
#pragma omp parallel for reduction(+ : filled)
  for (std::int64_t first = 0; first < std::ssize(scan); first += columns) {
    for (std::int64_t i = first + 1; i < first + columns - 1; ++i) {
      if (scan[i] > 0 || scan[i - 1] <= 0 || scan[i + 1] <= 0) continue;
      scan[i] = (scan[i - 1] + scan[i + 1]) / 2;
      ++filled;
    }
  }
  return filled;
}

// Zero transmissions are raised to the scan's smallest positive one. Returns their number.
std::int64_t to_line_integrals(std::span<float> scan) {
  float min_share = 1;
  std::int64_t clamped = 0;
#pragma omp parallel for reduction(min : min_share) reduction(+ : clamped)
  for (const float share : scan) {
    min_share = share > 0 ? std::min(min_share, share) : min_share;
    clamped += share > 0 ? 0 : 1;
  }
#pragma omp parallel for
  for (float& value : scan) value = -std::log(std::max(value, min_share));
  return clamped;
}

// The mean values in the outer sixteenths of the rows, and in their middle half.
struct Brightness {
  double darker_side = 0;
  double brighter_side = 0;
  double middle = 0;
  bool is_positive = true;  // throughout
};

Brightness brightness_of(std::span<const float> scan, std::int64_t columns) {
  constexpr std::int64_t kMaxRows = 16384;
  const std::vector<std::int64_t> rows = evenly_spread(std::ssize(scan) / columns, kMaxRows);
  Brightness brightness;
  const auto mean_of = [&](std::int64_t first, std::int64_t count) {
    double sum = 0;
    for (const std::int64_t row : rows) {
      for (const float value : scan.subspan(row * columns + first, count)) {
        sum += value;
        brightness.is_positive &= value > 0;
      }
    }
    return sum / static_cast<double>(count * std::ssize(rows));
  };
  const std::int64_t side = ceil_div(columns, 16);
  const std::int64_t quarter = (columns + 1) / 4;
  const auto [darker, brighter] = std::minmax({mean_of(0, side), mean_of(columns - side, side)});
  brightness.darker_side = darker;
  brightness.brighter_side = brighter;
  brightness.middle = mean_of(quarter, columns - 2 * quarter);
  return brightness;
}

// Line integrals are 0 beside the object, or if it is cut off are greatest in the middle. On a
// shifted detector one side is near 0 in counts too, and the other side's level tells them apart.
bool looks_like_counts(const Brightness& scan) {
  constexpr double kOpaque = 30;  // No detector measures e⁻³⁰ of its beam.
  const double air = scan.brighter_side;
  if (scan.darker_side <= 0.03 * air) {
    return scan.is_positive && (air > kOpaque || std::abs(air - 1) < 0.02);
  }
  return scan.middle < 1.02 * air || (scan.darker_side > kOpaque && scan.middle < 1.25 * air);
}

// What each pixel counts with no object, above the dark level.
std::vector<double> open_beam(const Extent& detector, std::span<const double> dark,
                              const Settings& given, const Inputs& files) {
  const std::string name = given.has("flat") ? "flat" : "air";
  std::vector<double> beam = given.has("flat")
                                 ? mean_field("flat", detector, given, files)
                                 : std::vector<double>(detector.count(), given.number("air"));
  std::ranges::transform(beam, dark, beam.begin(), std::minus{});
  if (2 * std::ranges::count_if(beam, [](double counts) { return counts <= 0; }) >
      std::ssize(beam)) {
    throw bad_input(
        fmt::format("{}: most of `{}` is no brighter than the dark level", given.text(name), name));
  }
  return beam;
}

void require_line_integrals(const Array& scan, const Extent& detector, const Settings& given) {
  if (given.has("dark")) throw bad_input("`dark` needs `flat`, the counts with no object");
  if (given.has("air") || detector.x < 3) return;
  const Brightness brightness = brightness_of(scan.values(), detector.x);
  if (brightness.middle < 3 * std::min(brightness.darker_side, -0.003)) {
    throw bad_input(given.text("scan") +
                    ": it is mostly negative, and line integrals are −ln of the transmission. "
                    "Negate it, or give `air=0` if it is right");
  }
  if (!looks_like_counts(brightness)) return;
  throw bad_input(given.text("scan") +
                  ": it is bright at its sides, as counts are and line integrals are not. Give "
                  "`flat`, or else the level with no object: `air=1` for transmissions, the count "
                  "for counts, or `air=0` for line integrals");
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
  if (given.has("flat") && given.has("air")) throw bad_input("give `flat` or `air`, and not both");
  if (!given.has("flat") && (!given.has("air") || given.number("air") == 0)) {
    require_line_integrals(scan, detector, given);
    return {};
  }
  const std::vector<double> dark = mean_field("dark", detector, given, files);
  const std::vector<double> beam = open_beam(detector, dark, given, files);
  const std::vector<DeadPixel> dead = find_dead(beam, detector.x);
#pragma omp parallel for
  for (std::int64_t view = 0; view < scan.layout().item_count(); ++view) {
    to_transmissions(scan.values().subspan(view * beam.size(), beam.size()), beam, dark, dead);
  }
  const std::int64_t filled = fill_lone_blanks(scan.values(), detector.x);
  const std::int64_t clamped = to_line_integrals(scan.values());
  if (clamped == scan.layout().count()) {
    throw bad_input(given.text("scan") + ": none of its counts is above the dark level");
  }
  const std::span<const float> first_view = scan.values().first(beam.size());
  if (std::accumulate(first_view.begin(), first_view.end(), 0.0) <
      -0.5 * static_cast<double>(beam.size())) {
    throw bad_input(fmt::format("{}: it is much brighter than `{}`, the counts with no object",
                                given.text("scan"), given.has("flat") ? "flat" : "air"));
  }

  std::vector<std::string> warnings;
  if (clamped > 0)
    warnings.push_back(counted(clamped, "count") + " at or below the dark level, clamped");
  if (filled > 0) {
    warnings.push_back(counted(filled, "lone count") +
                       " at or below the dark level, filled in from either side");
  }
  if (!dead.empty()) {
    warnings.push_back(counted(dead.size(), "dead pixel") +
                       " in the flat field, filled in from either side");
  }
  return warnings;
}

}  // namespace triptych::ct
