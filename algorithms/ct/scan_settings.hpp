// The parameters that describe a volume and a scan, and the geometry that they amount to.
#pragma once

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
};

// `volume` is the layout of the user's file, or null. Settings that contradict each other, or a
// file, are `bad_input`.
Geometry resolve_geometry(const Settings& given, const Inputs& files, const Layout* volume);

}  // namespace triptych::ct
