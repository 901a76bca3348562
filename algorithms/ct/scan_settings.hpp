// The parameters that describe a volume and a scan, and the geometry that they amount to.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "algorithms/algorithm.hpp"
#include "algorithms/ct/geometry.hpp"

namespace triptych::ct {

std::vector<Parameter> geometry_parameters();
// The angles and vectors files.
std::vector<InputSpec> geometry_inputs();

struct Geometry {
  Grid grid;
  Scan scan;
  Settings settings;  // those that apply, with defaults and derived values filled in
  std::vector<std::string> warnings;
  std::vector<std::string> findings;
};

Beam beam_of(const Settings& settings);
// Throws `bad_input` beyond the limit.
void require_few_enough_views(std::int64_t views);

// The views' angles by the input `angles` or `vectors`, or nothing if neither is given.
std::vector<double> listed_degrees(const Settings& given, const Inputs& files);

// Whether a file's spacing is a measurement, and not absent or a writer's placeholder.
bool has_real_spacing(std::span<const double> spacing);
std::string why_no_spacing(std::span<const double> spacing);

// `volume` is the layout of the user's file, or null. Settings that contradict each other, or a
// file, are `bad_input`.
Geometry resolve_geometry(const Settings& given, const Inputs& files, const Layout* volume);

}  // namespace triptych::ct
