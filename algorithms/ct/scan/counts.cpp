#include "algorithms/ct/scan/counts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "algorithms/ct/geometry.hpp"
#include "algorithms/ct/scan/on_device.hpp"
#include "algorithms/ct/scan/sinogram.hpp"
#include "backends/device.hpp"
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

// The nearest live pixel of the same row, in the direction of `step`.
std::optional<std::int64_t> find_live(std::span<const double> beam, std::int64_t columns,
                                      std::int64_t pixel, int step) {
  const std::int64_t row = pixel - pixel % columns;
  for (; pixel >= row && pixel < row + columns; pixel += step) {
    if (beam[pixel] > 0) return pixel;
  }
  return std::nullopt;
}

std::vector<DeadPixel> find_dead(std::span<const double> beam, std::int64_t columns) {
  std::vector<DeadPixel> dead;
  for (std::int64_t pixel = 0; pixel < std::ssize(beam); ++pixel) {
    if (beam[pixel] > 0) continue;
    const std::optional<std::int64_t> left = find_live(beam, columns, pixel, -1);
    const std::optional<std::int64_t> right = find_live(beam, columns, pixel, 1);
    dead.push_back(
        {pixel, left.value_or(right.value_or(pixel)), right.value_or(left.value_or(pixel))});
  }
  return dead;
}

// A row with no live pixel gets a transmission of 1.
void to_transmissions(std::span<float> view, const FlatField& field) {
  for (std::size_t pixel = 0; pixel < view.size(); ++pixel)
    view[pixel] = transmission_of(view[pixel], field.dark[pixel], field.beam[pixel]);
  for (const auto& [pixel, left, right] : field.dead) view[pixel] = (view[left] + view[right]) / 2;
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
std::int64_t take_logarithms(std::span<float> scan) {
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

Repairs to_line_integrals(ArrayView<float> counts, const FlatField& field) {
  if constexpr (kBuiltWithCuda) {
    if (counts.memory() == Memory::cuda) return to_line_integrals_on_device(counts, field);
  }
  const std::span<float> scan = counts;
  const std::int64_t pixels = std::ssize(field.beam);
#pragma omp parallel for
  for (std::int64_t first = 0; first < std::ssize(scan); first += pixels)
    to_transmissions(scan.subspan(first, pixels), field);
  const std::int64_t filled = fill_lone_blanks(scan, field.columns);
  return {filled, take_logarithms(scan)};
}

// The mean values in the outer sixteenths of the rows, and in their middle half.
struct Brightness {
  double darker_side = 0;
  double brighter_side = 0;
  double middle = 0;
};

// A sample of all views' rows is averaged in bands, which are then worked on side by side.
Brightness brightness_of(ArrayView<const float> scan, std::int64_t columns) {
  constexpr std::int64_t kMaxRows = 4093;  // A prime, so that they are not the same in every view.
  constexpr std::int64_t kMaxBands = 32;
  const Extent all_rows{columns, std::ssize(scan) / columns};
  const Bands bands = in_bands(evenly_spread(all_rows.y, kMaxRows), kMaxBands);
  const std::vector<float> means = mean_rows(scan, all_rows, bands);
  const auto mean_of = [&](std::int64_t first, std::int64_t count) {
    const auto part = std::span(means).subspan(first * bands.size(), count * bands.size());
    return std::accumulate(part.begin(), part.end(), 0.0) / static_cast<double>(part.size());
  };
  const std::int64_t side = ceil_div(columns, 16);
  const std::int64_t quarter = (columns + 1) / 4;
  const auto [darker, brighter] = std::minmax({mean_of(0, side), mean_of(columns - side, side)});
  return {darker, brighter, mean_of(quarter, columns - 2 * quarter)};
}

bool is_positive(std::span<const float> scan, std::int64_t columns) {
  constexpr std::int64_t kMaxRows = 16384;
  const auto row_is_positive = [&](std::int64_t row) {
    return std::ranges::min(scan.subspan(row * columns, columns)) > 0;
  };
  return std::ranges::all_of(evenly_spread(std::ssize(scan) / columns, kMaxRows), row_is_positive);
}

// Line integrals are 0 beside the object, or if it is cut off are greatest in the middle. On a
// shifted detector one side is near 0 in counts too, and the other side's level tells them apart.
bool looks_like_counts(const Brightness& scan, const Array& array, std::int64_t columns) {
  constexpr double kOpaque = 30;  // No detector measures e⁻³⁰ of its beam.
  const double air = scan.brighter_side;
  if (scan.darker_side <= 0.03 * air) {
    return (air > kOpaque || std::abs(air - 1) < 0.02) && is_positive(array.values(), columns);
  }
  return scan.middle < 1.02 * air || (scan.darker_side > kOpaque && scan.middle < 1.25 * air);
}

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
  const Brightness brightness = brightness_of(scan.view(), detector.x);
  if (brightness.middle < 3 * std::min(brightness.darker_side, -0.003)) {
    throw bad_input(given.text("scan") +
                    ": it is mostly negative, and line integrals are −ln of the transmission. "
                    "Negate it, or give `air=0` if it is right");
  }
  if (!looks_like_counts(brightness, scan, detector.x)) return;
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
  FlatField field{.columns = detector.x, .dark = mean_field("dark", detector, given, files)};
  field.beam = open_beam(detector, field.dark, given, files);
  field.dead = find_dead(field.beam, detector.x);
  const auto [filled, clamped] = to_line_integrals(scan.view(), field);
  if (clamped == scan.layout().count()) {
    throw bad_input(given.text("scan") + ": none of its counts is above the dark level");
  }
  std::vector<float> scratch;
  const auto first_view = on_host(scan.view().first(field.beam.size()), scratch);
  if (std::accumulate(first_view.begin(), first_view.end(), 0.0) <
      -0.5 * static_cast<double>(first_view.size())) {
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
  if (!field.dead.empty()) {
    warnings.push_back(counted(field.dead.size(), "dead pixel") +
                       " in the flat field, filled in from either side");
  }
  return warnings;
}

}  // namespace triptych::ct
