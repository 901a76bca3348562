#include "algorithms/grappa/problem/sites.hpp"

#include <algorithm>

namespace triptych::grappa {
namespace {

Site site_at(const Kspace& kspace, const std::vector<int>& nearest_lines, Place place) {
  double squares = 0;
  for (std::int64_t coil = 0; coil < kspace.size.z; ++coil) {
    for (const int line : nearest_lines)
      squares += std::norm(kspace(coil, place.line + line, place.point));
  }
  return {place, squares / static_cast<double>(nearest_lines.size())};
}

}  // namespace

std::vector<Site> sorted_sites(const Kspace& kspace, const Stencil& stencil,
                               const std::vector<int>& lines, Range points) {
  const std::vector<int> nearest_lines = stencil.nearest_lines();
  std::vector<Site> sites;
  for (const int line : lines) {
    for (int point = points.first; point < points.end; ++point) {
      const Site site = site_at(kspace, nearest_lines, {line, point});
      if (site.power > 0) sites.push_back(site);
    }
  }
  std::ranges::stable_sort(sites, {}, &Site::power);
  return sites;
}

std::vector<Site> fit_sites(const Kspace& calibration, const Block& block, const Stencil& stencil) {
  const auto& [lines, points] = block;
  const Range spanned = stencil.spanned_lines();
  std::vector<int> fit_lines;
  for (int line = lines.first - spanned.first; line + spanned.end <= lines.end; ++line)
    fit_lines.push_back(line);
  const Range fit_points{points.first - stencil.source_points.first,
                         points.end - stencil.source_points.end + 1};
  return sorted_sites(calibration, stencil, fit_lines, fit_points);
}

}  // namespace triptych::grappa
