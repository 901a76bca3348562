#include "algorithms/ct/scan/counts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "algorithms/ct/geometry.hpp"
#include "algorithms/ct/scan/flat_field.hpp"
#include "algorithms/ct/scan/lost_views.hpp"
#include "algorithms/ct/scan/sinogram.hpp"
#include "algorithms/element_check.hpp"
#include "backends/device.hpp"
#include "backends/error.hpp"
#include "backends/support/text.hpp"

namespace triptych::ct {
namespace {

// The mean values in the outer sixteenths of the rows, and in their middle half.
struct Brightness {
  double darker_side = 0;
  double brighter_side = 0;
  double middle = 0;
};

// A sample of the views' rows is averaged in bands, which are then worked on side by side.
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

// Some views from all around the scan, to judge it by.
Array sample_of(const Sequence& scan) {
  const std::int64_t most = std::min<std::int64_t>(scan.images_per_read(), 61);
  const std::vector<std::int64_t> views = evenly_spread(scan.layout.item_count(), most);
  const std::int64_t pixels = scan.layout.item_size();
  Array sample({.shape = {std::ssize(views), pixels}});
  for (std::size_t i = 0; i < views.size(); ++i)
    scan.read(views[i], sample.values().subspan(i * pixels, pixels));
  return sample;
}

void require_plausible(const Repairs& repairs, const Layout& scan,
                       std::span<const float> first_view, const Settings& given) {
  if (repairs.clamped == scan.count()) {
    throw bad_input(given.text("scan") + ": none of its counts is above the dark level");
  }
  if (std::accumulate(first_view.begin(), first_view.end(), 0.0) <
      -0.5 * static_cast<double>(first_view.size())) {
    throw bad_input(fmt::format("{}: it is much brighter than `{}`, the counts with no object",
                                given.text("scan"), given.has("flat") ? "flat" : "air"));
  }
}

std::vector<std::string> warnings_about(const Repairs& repairs, const FlatField& field) {
  const auto [filled, clamped] = repairs;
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

}  // namespace

Extent detector_of(const Layout& scan, const std::string& path) {
  if (scan.shape.size() == 2) return {scan.shape[1], 1};
  if (scan.shape.size() == 3) return {scan.shape[2], scan.shape[1]};
  throw bad_input(fmt::format("{}: a scan has the axes [view][v][u] or [view][u], not shape {}",
                              path, format_shape(scan.shape)));
}

bool is_given_as_counts(const Settings& given) {
  if (given.has("flat") && given.has("air")) throw bad_input("give `flat` or `air`, and not both");
  return given.has("flat") || (given.has("air") && given.number("air") != 0);
}

std::vector<std::string> calibrate_scan(Array& scan, const Settings& given, const Inputs& files) {
  const Extent detector = detector_of(scan.layout(), given.text("scan"));
  if (!is_given_as_counts(given)) {
    require_line_integrals(scan, detector, given);
    return {};
  }
  const FlatField field = flat_field_of(detector, given, files);
  require_no_lost_views(signal_of_views(scan.view(), field), given, files);
  const Repairs repairs = to_line_integrals(scan.view(), field);
  std::vector<float> scratch;
  require_plausible(repairs, scan.layout(), on_host(scan.view().first(detector.count()), scratch),
                    given);
  return warnings_about(repairs, field);
}

std::vector<std::string> calibrate_scan_in_file(Sequence& scan, const Settings& given,
                                                const Inputs& files) {
  const Extent detector = detector_of(scan.layout, given.text("scan"));
  if (!is_given_as_counts(given)) {
    require_line_integrals(sample_of(scan), detector, given);
    // Reading the views also checks that they are finite.
    read_in_parts(scan, 0, scan.layout.item_count(), [&](std::span<const float> views) {
      scan.peak = std::max(scan.peak, largest_magnitude(views));
    });
    return {};
  }
  const FlatField field = flat_field_of(detector, given, files);
  std::vector<double> signals;
  const Repairs repairs = to_line_integrals(scan, field, [&](std::span<const float> counts) {
    std::ranges::copy(signal_of_views(counts, field), std::back_inserter(signals));
  });
  require_no_lost_views(signals, given, files);
  std::vector<float> first_view(detector.count());
  scan.read(0, first_view);
  require_plausible(repairs, scan.layout, first_view, given);
  return warnings_about(repairs, field);
}

}  // namespace triptych::ct
