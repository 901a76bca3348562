#include "algorithms/ct/scan/flat_field.hpp"

#include <fmt/format.h>

#include <cmath>
#include <optional>

#include "algorithms/ct/scan/on_device.hpp"
#include "algorithms/ct/scan/scan_values.hpp"
#include "algorithms/element_check.hpp"
#include "backends/device.hpp"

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
  for (std::size_t first = 0; first < values.size(); first += mean.size()) {
    for (std::size_t i = 0; i < mean.size(); ++i)
      mean[i] += values[first + i] / static_cast<double>(images);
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

// A row with no live pixel gets a transmission of 1.
void to_transmissions(std::span<float> view, const FlatField& field) {
#pragma omp simd
  for (std::size_t pixel = 0; pixel < view.size(); ++pixel)
    view[pixel] = transmission_of(view[pixel], field.dark[pixel], field.beam[pixel]);
  for (const auto& [pixel, left, right] : field.dead) view[pixel] = (view[left] + view[right]) / 2;
}

// Interpolates isolated zero counts, from failed or photon-starved pixels. Returns their number.
std::int64_t fill_lone_blanks(std::span<float> row) {
  std::int64_t filled = 0;
  for (std::size_t i = 1; i + 1 < row.size(); ++i) {
    if (row[i] > 0 || row[i - 1] <= 0 || row[i + 1] <= 0) continue;
    row[i] = (row[i - 1] + row[i + 1]) / 2;
    ++filled;
  }
  return filled;
}

struct Tally {
  Repairs repairs;
  float min_share = 1;  // the smallest positive transmission

  void add(const Tally& other) {
    repairs.filled += other.repairs.filled;
    repairs.clamped += other.repairs.clamped;
    min_share = std::min(min_share, other.min_share);
  }
};

float smallest_of(std::span<const float> row) {
  float smallest = INFINITY;
  const std::int64_t count = std::ssize(row);
#pragma omp simd reduction(min : smallest) simdlen(16)
  for (std::int64_t i = 0; i < count; ++i) smallest = row[i] < smallest ? row[i] : smallest;
  return smallest;
}

// Most rows have no blank, and need only their smallest value.
Tally repair_row(std::span<float> row) {
  if (const float smallest = smallest_of(row); smallest > 0) return {.min_share = smallest};
  Tally tally{.repairs = {.filled = fill_lone_blanks(row)}};
  for (const float value : row) {
    if (value > 0) tally.min_share = std::min(tally.min_share, value);
    if (value == 0) ++tally.repairs.clamped;
  }
  return tally;
}

// A transmission of zero gives infinity. Stored runs know their scan by a fingerprint of these
// values, so their rounding must not change.
Tally calibrate_view(std::span<float> view, const FlatField& field) {
  to_transmissions(view, field);
  Tally tally;
  for (std::size_t first = 0; first < view.size(); first += field.columns) {
    const std::span<float> row = view.subspan(first, field.columns);
    tally.add(repair_row(row));
    for (float& value : row) value = -std::log(value);
  }
  return tally;
}

Tally calibrate_views(std::span<float> views, const FlatField& field) {
  const std::size_t pixels = field.beam.size();
  Tally all;
#pragma omp parallel for schedule(dynamic)
  for (std::size_t first = 0; first < views.size(); first += pixels) {
    const Tally own = calibrate_view(views.subspan(first, pixels), field);
#pragma omp critical(calibrated_view)
    all.add(own);
  }
  return all;
}

// Zero transmissions are raised to the whole scan's smallest positive one.
void clamp_opaque(std::span<float> integrals, const Tally& of_scan) {
  if (of_scan.repairs.clamped == 0) return;
  const float greatest = -std::log(of_scan.min_share);
#pragma omp parallel for
  for (float& value : integrals) value = std::min(value, greatest);
}

}  // namespace

FlatField flat_field_of(const Extent& detector, const Settings& given, const Inputs& files) {
  FlatField field{.columns = detector.x, .dark = mean_field("dark", detector, given, files)};
  field.beam = open_beam(detector, field.dark, given, files);
  field.dead = find_dead(field.beam, detector.x);
  return field;
}

Repairs to_line_integrals(ArrayView<float> counts, const FlatField& field) {
  if constexpr (kBuiltWithCuda) {
    if (counts.memory() == Memory::cuda) return to_line_integrals_on_device(counts, field);
  }
  const Tally tally = calibrate_views(counts, field);
  clamp_opaque(counts, tally);
  return tally.repairs;
}

Repairs to_line_integrals(Sequence& counts, const FlatField& field,
                          const std::function<void(std::span<const float>)>& on_counts) {
  Tally tally;
  read_in_parts(counts, 0, counts.layout.item_count(), [&](std::span<float> views) {
    on_counts(views);
    tally.add(calibrate_views(views, field));
    clamp_opaque(views, tally);
    counts.peak = std::max(counts.peak, largest_magnitude(views));
  });

  counts.read = [read = counts.read, field, tally](std::int64_t first_view,
                                                   std::span<float> views) {
    read(first_view, views);
    calibrate_views(views, field);
    clamp_opaque(views, tally);
  };
  return tally.repairs;
}

}  // namespace triptych::ct
